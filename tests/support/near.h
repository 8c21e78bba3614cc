#pragma once

#include <doctest/doctest.h>

#include <animkiln/math.h>
#include <animkiln/result.h>

#include <string>
#include <utility>

namespace animkiln {

inline doctest::String toString(const Vec3& v) {  // NOLINT(readability-identifier-naming)
  return ("[" + std::to_string(v.x) + ", " + std::to_string(v.y) + ", " + std::to_string(v.z) + "]")
      .c_str();
}

namespace test {

/// Compares within a tolerance and prints both sides: `CHECK(position == near(Vec3{1, 0, 0}))`.
template <class T>
struct Near {
  T value;
  float within;

  friend bool operator==(const T& got, const Near& want) {
    return approximately(got, want.value, want.within);
  }
  friend doctest::String toString(const Near& want) {  // NOLINT(readability-identifier-naming)
    using doctest::toString;
    return toString(want.value);
  }
};

template <class T>
Near<T> near(T value, float within = 1e-4F) {
  return {value, within};
}

/// The value of a result that the test needs; its error ends the test.
template <class T>
T must(Result<T> result) {
  REQUIRE_MESSAGE(result.ok(), doctest::String(result.error().message.c_str()));
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace test
}  // namespace animkiln
