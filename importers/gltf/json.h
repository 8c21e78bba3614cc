#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln::importers::gltf {

/// Parsed JSON, flat and in text order, so that its size is bounded by that of the text.
struct JsonTape {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  struct Range {
    std::uint32_t start;  ///< Of a string, in `strings`. For a container, the value after it.
    std::uint32_t count;
  };
  struct Value {
    Kind kind;
    std::uint32_t key;  ///< A member's name, in `strings`.
    union {
      double number;
      Range range;
    };
  };

  std::string file;
  std::deque<Value> values;
  std::string strings;
  /// Data URIs stay in the text. Their strings read `data:N`, for an index into these.
  std::vector<std::string_view> data_uris;
};

/// Throws a `Refusal`. The text must outlive the result.
JsonTape parse_json(std::string_view text, const std::string& file);

/// A value of a glTF file, or a member that it lacks. Asking for the wrong type, or for an absent
/// value without a fallback, throws a `Refusal` that gives the path, such as `nodes[2].scale`.
class Json {
 public:
  explicit Json(const JsonTape& tape) : tape_(&tape) {}

  /// Whether it is there, and not null.
  explicit operator bool() const { return absent_ == nullptr && value().kind != Kind::null; }
  bool is_array() const { return *this && value().kind == Kind::array; }
  bool is_string() const { return *this && value().kind == Kind::string; }
  bool is_number() const { return *this && value().kind == Kind::number; }

  /// `key` must outlive the result.
  Json operator[](const char* key) const;
  /// The same for `extras`, which may be anything.
  Json find(const char* key) const;
  /// An array's entries; none if it is absent.
  std::vector<Json> items() const;
  /// An object's values; none for anything else.
  std::vector<Json> members() const;
  /// The name of one of those.
  std::string_view key() const { return &tape_->strings[value().key]; }

  bool flag() const;  ///< False if absent.
  double number(double fallback) const;
  /// Fills `values` from an array of just that length, or leaves them if it is absent.
  void numbers(std::span<double> values) const;
  /// A whole number from 0 to 2^32 - 1.
  std::size_t size() const;
  std::size_t size(std::size_t fallback) const { return *this ? size() : fallback; }
  /// An index into a list of `count` entries.
  std::size_t index(std::size_t count) const;
  const Json& among(const std::vector<Json>& list) const { return list[index(list.size())]; }
  /// An absent or empty string gives the fallback.
  std::string_view text(std::string_view fallback = {}) const;

  std::string path() const;
  /// Refuses with `what` after the path.
  [[noreturn]] void fail(std::string_view code, std::string_view what) const;

 private:
  using Kind = JsonTape::Kind;

  Json(const JsonTape* tape, std::uint32_t at, const char* absent = nullptr)
      : tape_(tape), absent_(absent), at_(at) {}
  const JsonTape::Value& value() const { return tape_->values[at_]; }
  const JsonTape::Value& expect(Kind kind, std::string_view name) const;
  std::uint32_t after(std::uint32_t at) const;

  const JsonTape* tape_;
  const char* absent_ = nullptr;  ///< The key that the value at `at_` lacks.
  std::uint32_t at_ = 0;
};

}  // namespace animkiln::importers::gltf
