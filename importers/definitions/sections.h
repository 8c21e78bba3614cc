#pragma once

#include <animkiln/bundle_builder.h>

#include <any>
#include <span>
#include <string_view>
#include <type_traits>

#include "importers/definitions/context.h"
#include "importers/definitions/field.h"

// A section turns each of its named entries into a description that the runtime can `encode`.
// To add one, write `<key>_section.cpp`:
//
//     GlowDesc read_glow(Context& context, const Field& entry) {
//       Object object(entry);
//       GlowDesc glow;
//       glow.radius = object.required("radius").real(1, positive);
//       glow.color = read_color(object["color"]);                             // values.h
//       glow.pulse = read_curve(context, object["pulse"], ValueType::scalar);  // curves.h
//       if (const Symbol* path = context.resolve("splines", object["path"])) glow.path =
//       path->name; return glow;
//     }
//
//     Section glows_section() { return make_section<read_glow>("glows", "glow"); }
//
// Then declare `glows_section` below, list it in `sections.cpp`, and describe its keys in
// `schemas/definitions.schema.json` and `docs/definitions.md`.
namespace animkiln::importers::definitions {

inline constexpr std::string_view models_key = "models";

struct Section {
  std::string_view key;   ///< In a file, such as "flipbooks".
  std::string_view noun;  ///< For one entry, such as "flipbook".
  bool playable = false;  ///< Its names are in the namespace that `play` looks in.
  /// Sections are read in the order listed, so this sees the descriptions of earlier ones.
  std::any (*read)(Context& context, const Field& entry) = nullptr;
  /// Optional. Runs on each valid entry once every section has been read.
  void (*check)(Context& context, const Symbol& symbol) = nullptr;
  EncodedAsset (*encode)(const std::any& desc) = nullptr;
};

struct SectionOptions {
  bool playable = false;
  void (*check)(Context& context, const Symbol& symbol) = nullptr;
};

/// `Read` is a `Desc (Context&, const Field& entry)`, and `entry.key()` is the entry's name. Its
/// result is encoded only if no file has an error, so it need not be valid after one.
template <auto Read>
Section make_section(std::string_view key, std::string_view noun, SectionOptions options = {}) {
  using Desc = std::invoke_result_t<decltype(Read), Context&, const Field&>;
  return {key,
          noun,
          options.playable,
          [](Context& context, const Field& entry) { return std::any(Read(context, entry)); },
          options.check,
          [](const std::any& desc) { return encode(std::any_cast<const Desc&>(desc)); }};
}

/// The models come first, and have no functions: `Definitions::model_requests` reads them.
std::span<const Section> sections();

Section curves_section();
Section clips_section();
Section flipbooks_section();
Section splines_section();
Section particles_section();
Section trails_section();
Section sequences_section();
Section scenes_section();
Section blends_section();
Section matchers_section();
Section controllers_section();

}  // namespace animkiln::importers::definitions
