#pragma once

#include <animkiln/curve.h>

#include <cstddef>
#include <span>

namespace animkiln::schema {
struct Curve;
}

namespace animkiln::detail {

/// Within these, no ease or interpolation can overflow.
inline constexpr float max_curve_number = 1e30F;
inline constexpr double max_curve_time = 1e9;

/// Between two values of one type; rotations take the short arc.
Value mix_values(const Value& a, const Value& b, float t);

struct CurveAccess {
  static CurveView view(const schema::Curve& curve);

  /// One value for each time. Many at once overlap their searches and divisions.
  static void sample_each(const CurveView& curve, std::span<const double> times, ValueType as,
                          Value* values);
  static Value sample(const CurveView& curve, double time, ValueType as) {
    Value value;
    sample_each(curve, {&time, 1}, as, &value);
    return value;
  }

  template <class T>
  static void sample_straight(const CurveView& curve, std::span<const double> times, Value* values);
  static Value sample_any(const CurveView& curve, double time, ValueType as);
  static Value value(const CurveView& curve, std::size_t key, ValueType as);
  static Value sample_cubic(const CurveView& curve, std::size_t from, float t, ValueType as);
  /// The value of `key` that lies nearest to `beside`, its neighbour's: a rotation has two, and an
  /// angle that is reached by `Ease::clerp` has many.
  static Value value_near(const CurveView& curve, std::size_t key, std::size_t later_key,
                          const Value& beside);
};

}  // namespace animkiln::detail
