#pragma once

#include <animkiln/math.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace animkiln::cli {

/// Writes JSON as it goes, in the order given:
///
///     json.begin_object().field("name", name).key("joints").begin_array();
///     json.value(position).end_array().end_object().end_line();
///     print(json.take());
///
/// A number has the fewest digits that read back as the same value; one that is not finite is null.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);
  /// Ends a document; another may follow.
  JsonWriter& end_line();

  /// A value that is JSON already.
  JsonWriter& literal(std::string_view string);
  JsonWriter& null() { return literal("null"); }
  JsonWriter& value(bool flag) { return literal(flag ? "true" : "false"); }
  JsonWriter& value(float number);
  JsonWriter& value(double number);
  JsonWriter& value(std::integral auto number) { return literal(std::to_string(number)); }
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view string);
  JsonWriter& value(const char* string) { return value(std::string_view(string)); }
  JsonWriter& value(Vec2 v) { return array({v.x, v.y}); }
  JsonWriter& value(Vec3 v) { return array({v.x, v.y, v.z}); }
  JsonWriter& value(Quat q) { return array({q.x, q.y, q.z, q.w}); }
  JsonWriter& value(Color c) { return array({c.r, c.g, c.b, c.a}); }
  /// An object of `fields(transform)`.
  JsonWriter& value(const Transform& transform);

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }
  /// Adds `position`, `rotation` and `scale` to the open object.
  JsonWriter& fields(const Transform& transform);

  /// The JSON since the last call. A long document can be printed in pieces.
  std::string take();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& array(std::initializer_list<float> numbers);

  std::string json_;
  bool after_value_ = false;
};

}  // namespace animkiln::cli
