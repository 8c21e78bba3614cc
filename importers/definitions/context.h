#pragma once

#include <animkiln/bundle_builder.h>

#include <any>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "importers/definitions/field.h"
#include "importers/images/image_file.h"

namespace animkiln::source {
struct Clip;
struct Model;
}  // namespace animkiln::source

namespace animkiln::importers::definitions {

struct Section;

/// One named entry of a section.
struct Symbol {
  const Section* section = nullptr;
  std::string name;
  Field field;
  std::any desc;       ///< What its section's reader made of it; empty until then.
  bool valid = false;  ///< It has been read without an error.

  /// Null if it is of another kind, has not been read yet, or has an error.
  template <class Desc>
  const Desc* as() const {
    return valid ? std::any_cast<Desc>(&desc) : nullptr;
  }
};

/// What a name in the shared namespace stands for: a model's own clip, or else a flipbook, blend,
/// controller, sequence or property clip. Both are null if it is unknown.
struct Playable {
  const source::Clip* clip = nullptr;
  const Symbol* symbol = nullptr;

  explicit operator bool() const { return clip != nullptr || symbol != nullptr; }
};

/// What a section's reader can look up. Every name of every file is declared before any is read.
///
/// A look-up that takes a `Field` reads a name from it and reports an unknown one, with the
/// nearest. It gives nothing, in silence, for an absent field, a null model, or a name that an
/// earlier error may have hidden, so a reader goes on without checking.
class Context {
 public:
  /// `section` is a section's key, such as "splines".
  const Symbol* find(std::string_view section, std::string_view name) const;
  const Symbol* resolve(std::string_view section, const Field& name) const;

  /// `model` is that of the entity that is to play it, or null if it has none.
  Playable find_playable(std::string_view name, const source::Model* model) const;
  Playable resolve_playable(const Field& name, const source::Model* model) const;

  std::span<const source::Model> models() const;
  const source::Model* find_model(std::string_view name) const;
  const source::Model* resolve_model(const Field& name) const;
  /// The model that `object["model"]` names, or else the only one. Reports if there is no such one.
  const source::Model* model_for(Object& object) const;

  std::optional<std::size_t> resolve_joint(const source::Model* model, const Field& name) const;
  std::optional<std::size_t> resolve_mask(const source::Model* model, const Field& name) const;
  const source::Clip* resolve_clip(const source::Model* model, const Field& name) const;

  std::optional<std::size_t> resolve_morph(const source::Model* model, const Field& name) const;
  /// Gives the name, which some clip of the bake must have as a window, if the bake has any models.
  std::string resolve_window(const Field& name) const;

  /// Notes the image that a path names, and gives its name; empty for an absent field.
  std::string name_image(const Field& path);
  const std::map<std::string, Field>& images() const { return images_; }

  /// Every entry of every section, in the order declared.
  std::deque<Symbol>& symbols() { return symbols_; }
  const std::deque<Symbol>& symbols() const { return symbols_; }

  /// Reports a name that is taken.
  void declare(const Section& section, const Field& entry);
  /// Warns of each global name that one of their clips hides.
  void set_models(std::span<const source::Model> models);
  /// A file could not be read, so a name that seems unknown may be one of its own.
  void mark_incomplete() { incomplete_ = true; }
  /// Counts values that take far more memory than their text, before they are made. False, with
  /// an error, past the limit of the whole bake.
  bool expand(std::size_t values, const Field& cause);

 private:
  /// A namespace, and a name in it.
  using Key = std::pair<std::string_view, std::string_view>;

  const Symbol* find_in(std::string_view space, std::string_view name) const;
  bool lost_a_model() const;

  std::deque<Symbol> symbols_;
  std::map<Key, const Symbol*> by_name_;
  const source::Model* models_ = nullptr;
  std::size_t model_count_ = 0;
  std::map<std::pair<const source::Model*, std::string_view>, const source::Clip*> clips_;
  ImageNames image_names_;
  std::map<std::string, Field> images_;
  std::size_t expanded_values_ = 0;
  bool incomplete_ = false;
};

}  // namespace animkiln::importers::definitions
