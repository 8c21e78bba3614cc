#pragma once

#include <animkiln/curve.h>

#include <algorithm>
#include <cstddef>
#include <span>

namespace animkiln::schema {
struct Curve;
}

// Sampling a curve. The common case is inline, since players do little else.
namespace animkiln::detail {

/// Within these, no ease or interpolation can overflow.
inline constexpr float max_curve_number = 1e30F;
inline constexpr double max_curve_time = 1e9;

inline KeySpan find_keys_inline(std::span<const double> times, double time) {
  const double reached = time + time_epsilon;
  if (!(reached >= times.front())) return {};
  if (reached >= times.back()) return {times.size() - 1};
  // A search without branches: players at different moments would defeat their prediction.
  std::size_t from = 0;
  for (std::size_t count = times.size() - 1; count > 1; count -= count / 2) {
    from += times[from + count / 2] <= reached ? count / 2 : 0;
  }
  const double t = std::max(time - times[from], 0.0) / (times[from + 1] - times[from]);
  return {from, static_cast<float>(t), true};
}

/// Between two values of one type; rotations take the short arc.
Value mix_values(const Value& a, const Value& b, float t);

struct CurveAccess {
  static CurveView view(const schema::Curve& curve);

  /// Whether `sample_straight` may stand in for `sample`.
  static bool is_straight(const CurveView& curve, ValueType as) {
    return !curve.times_.empty() && curve.interpolation_ == Interpolation::linear &&
           as == curve.type_ && as != ValueType::quat;
  }

  template <class T>
  static Value sample_straight(const CurveView& curve, double time) {
    const KeySpan span = find_keys_inline(curve.times_, time);
    const T* values = reinterpret_cast<const T*>(curve.numbers_) + span.from;
    if (!span.between) return values[0];
    if (curve.eases_ == nullptr) return lerp(values[0], values[1], span.t);
    const Ease& ease = curve.eases_[span.from + 1];
    if (ease.kind == Ease::clerp) return sample_any(curve, time, curve.type_);
    return lerp(values[0], values[1], ease(span.t));
  }

  static Value sample(const CurveView& curve, double time, ValueType as) {
    if (!is_straight(curve, as)) return sample_any(curve, time, as);
    switch (as) {
      case ValueType::scalar:
        return sample_straight<float>(curve, time);
      case ValueType::vec2:
        return sample_straight<Vec2>(curve, time);
      case ValueType::vec3:
        return sample_straight<Vec3>(curve, time);
      default:
        return sample_straight<Color>(curve, time);
    }
  }

  static Value sample_any(const CurveView& curve, double time, ValueType as);
  static Value value(const CurveView& curve, std::size_t key, ValueType as);
  static Value sample_cubic(const CurveView& curve, std::size_t from, float t, ValueType as);
  /// The value of `key` that lies nearest to `beside`, its neighbour's: a rotation has two, and an
  /// angle that is reached by `Ease::clerp` has many.
  static Value value_near(const CurveView& curve, std::size_t key, std::size_t later_key,
                          const Value& beside);
};

}  // namespace animkiln::detail
