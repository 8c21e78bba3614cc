#pragma once

#include <animkiln/math.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace animkiln {

enum class ValueType : std::uint32_t { scalar, vec2, vec3, quat, color };

/// The word for a type in definitions: "float", "vec2", "vec3", "quat" or "color".
ANIMKILN_API std::string_view type_name(ValueType type);

/// How many numbers a value of the type has.
constexpr std::size_t number_count(ValueType type) {
  return type == ValueType::color ? 4 : static_cast<std::size_t>(type) + 1;
}

/// What a baked curve gives and a property takes, where the type is known only at run time.
struct Value {
  std::array<float, 4> numbers{};  ///< Those that the type does not use are 0.
  ValueType type = ValueType::scalar;

  constexpr Value() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  constexpr Value(Number number) : numbers{static_cast<float>(number)} {}
  constexpr Value(Vec2 v) : numbers{v.x, v.y}, type(ValueType::vec2) {}
  constexpr Value(Vec3 v) : numbers{v.x, v.y, v.z}, type(ValueType::vec3) {}
  constexpr Value(Quat q) : numbers{q.x, q.y, q.z, q.w}, type(ValueType::quat) {}
  constexpr Value(Color c) : numbers{c.r, c.g, c.b, c.a}, type(ValueType::color) {}

  /// Its numbers as a `float`, `Vec2`, `Vec3`, `Quat` or `Color`, whatever its own type.
  template <class T>
  constexpr T as() const {
    if constexpr (std::is_same_v<T, float>) {
      return numbers[0];
    } else if constexpr (std::is_same_v<T, Vec2>) {
      return {numbers[0], numbers[1]};
    } else if constexpr (std::is_same_v<T, Vec3>) {
      return {numbers[0], numbers[1], numbers[2]};
    } else {
      static_assert(std::is_same_v<T, Quat> || std::is_same_v<T, Color>);
      return {numbers[0], numbers[1], numbers[2], numbers[3]};
    }
  }

  bool operator==(const Value&) const = default;
};

template <class T>
inline constexpr ValueType value_type_of = Value(T{}).type;

inline bool is_finite(const Value& value) { return is_finite(value.as<Color>()); }

}  // namespace animkiln
