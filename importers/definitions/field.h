#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "importers/definitions/json.h"
#include "importers/definitions/report.h"

// The one way to read definitions. A read never throws: it reports what is wrong and gives its
// fallback, so that one run finds every mistake. An absent field gives the fallback in silence.
namespace animkiln::importers::definitions {

/// The numbers that a field takes. By default, all with which `float` arithmetic stays finite.
struct Range {
  double min = -1e30;
  double max = 1e30;
  bool above_min = false;  ///< `min` itself is left out.
};
inline constexpr Range not_negative{.min = 0};
inline constexpr Range positive{.min = 0, .above_min = true};
inline constexpr Range zero_to_one{.min = 0, .max = 1};
/// A time or a duration.
inline constexpr Range seconds{.min = 0, .max = 1e9};

template <class T>
struct Word {
  std::string_view spelling;
  T value;
};

class Children;

/// A value in a file, or the lack of one. `null` counts as absent. Cheap to copy.
class Field {
 public:
  Field() = default;
  /// A file's outermost value.
  Field(const JsonTree& document, Report& report);

  explicit operator bool() const { return node_ != nullptr; }
  bool is_flag() const { return is(JsonNode::boolean); }
  bool is_number() const { return is(JsonNode::number); }
  bool is_text() const { return is(JsonNode::string); }
  bool is_list() const { return is(JsonNode::array); }
  bool is_object() const { return is(JsonNode::object); }
  /// How many items or members it has.
  std::size_t size() const { return is_list() || is_object() ? node_->extent.size : 0; }
  /// How many keys and values it is made of. A string counts once more for each 32 bytes.
  std::size_t bulk() const;

  bool flag(bool fallback = false) const;
  double number(double fallback = 0, Range range = {}) const;
  float real(float fallback = 0, Range range = {}) const;
  std::uint32_t whole(std::uint32_t fallback = 0, std::uint32_t min = 0,
                      std::uint32_t max = UINT32_MAX) const;
  std::string text(std::string_view fallback = {}) const;
  /// A string that is not empty.
  std::string name() const;
  /// A path, turned from one relative to its file into one as seen from the working folder.
  std::string path() const;

  /// Which of some fixed words it is, in any case and with any separator.
  std::optional<std::size_t> word_index(std::span<const std::string_view> words) const;
  /// `field.word({{"local", Space::local}, {"world", Space::world}}, Space::world)`.
  template <class T>
  T word(std::initializer_list<Word<T>> words, T fallback) const {
    std::vector<std::string_view> spellings;
    for (const Word<T>& word : words) spellings.push_back(word.spelling);
    const std::optional<std::size_t> index = word_index(spellings);
    return index ? words.begin()[*index].value : fallback;
  }

  /// The items of a list.
  Children items() const;
  /// The same, where a single value may stand for a list of one.
  Children one_or_more() const;
  /// The members of an object whose keys are the user's own names: see `key`.
  Children members() const;
  /// The member with a fixed key, without the checks of `Object`. Reports nothing.
  Field peek(std::string_view key) const;
  /// Its key, as written; an item's is its list's.
  std::string_view key() const { return key_ != nullptr ? document_->string(*key_) : ""; }
  /// Its key as a string field of its own, to look up as a name or to report at.
  Field key_field() const { return key_ != nullptr ? child(key_, key_) : *this; }

  /// An absent field's place is that of the object that lacks it.
  Place place() const;
  void error(std::string_view code, std::string message, std::string advice) const;
  void warning(std::string_view code, std::string message, std::string advice) const;
  /// Reports that it is not what is `wanted`, such as "a number or a list". Silent if absent.
  void wrong_type(std::string_view wanted) const;
  /// Reports that it names no `noun`, and offers the nearest of `known`.
  void unknown_name(std::string_view noun, std::span<const std::string_view> known) const;
  /// How many errors all files have had: compare it before and after a read to skip a check that
  /// would only repeat them.
  int error_count() const { return report_ != nullptr ? report_->error_count() : 0; }

 private:
  friend class Children;
  friend class Object;

  bool is(JsonNode::Kind kind) const { return node_ != nullptr && node_->kind == kind; }
  bool expect(JsonNode::Kind kind, std::string_view wanted) const;
  Field child(const JsonNode* key, const JsonNode* node) const;
  std::string label() const;

  const JsonTree* document_ = nullptr;
  Report* report_ = nullptr;
  const JsonNode* node_ = nullptr;
  const JsonNode* key_ = nullptr;
  const JsonNode* where_ = nullptr;
};

/// A list's items or an object's members, for a range `for`. Ends early once the report is full.
class Children {
 public:
  struct End {};

  Children begin() const { return *this; }
  static End end() { return {}; }
  Field operator*() const;
  Children& operator++();
  bool operator==(End) const { return at_ == end_ || parent_.report_->full(); }

 private:
  friend class Field;

  Field parent_;
  const JsonNode* at_ = nullptr;
  const JsonNode* end_ = nullptr;
  bool keyed_ = false;
};

/// An object with fixed keys, which match in any case and with any separator. When it goes out of
/// scope it reports the keys that nobody asked for, so ask for all that apply, even after an error.
/// Keys are kept by reference: pass literals.
class Object {
 public:
  /// An absent field reads as an object without keys, of which nothing is required.
  explicit Object(const Field& field);
  ~Object();
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  Field operator[](std::string_view key);
  Field required(std::string_view key);

  struct Choice {
    std::string_view key;  ///< As given to `one_of`; empty if the object has none of them.
    Field field;
  };
  /// Requires exactly one of the keys.
  Choice one_of(std::initializer_list<std::string_view> keys);
  /// Reports no unknown or missing keys: for when an error has hidden which ones apply.
  void ignore_rest() { ignore_rest_ = true; }

  const Field& field() const { return field_; }

 private:
  void report_keys() const;

  Field field_;
  std::vector<std::string_view> asked_;
  std::vector<std::vector<std::string_view>> missing_;
  bool ignore_rest_ = false;
};

/// Whether two fixed words differ at most in case and separators.
bool same_word(std::string_view a, std::string_view b);

}  // namespace animkiln::importers::definitions
