#include "runtime/src/curve/sample.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/curve/eased.h"

namespace animkiln {
namespace detail {
namespace {

/// Four numbers with arithmetic, whatever they stand for.
Color numbers_of(const Value& value) { return value.as<Color>(); }

Value with_type(Color numbers, ValueType type) {
  Value value = numbers;
  value.type = type;
  return type == ValueType::quat ? Value(normalize(value.as<Quat>())) : value;
}

[[gnu::always_inline]] inline KeySpan find_keys_inline(std::span<const double> times, double time) {
  const double reached = time + time_epsilon;
  if (!(reached >= times.front())) return {};
  if (reached >= times.back()) return {times.size() - 1};
  // A search without branches: players at different times would defeat their prediction.
  std::size_t from = 0;
  for (std::size_t count = times.size() - 1; count > 1; count -= count / 2) {
    from += times[from + count / 2] <= reached ? count / 2 : 0;
  }
  const double t = std::max(time - times[from], 0.0) / (times[from + 1] - times[from]);
  return {from, static_cast<float>(t), true};
}

}  // namespace

KeySpan find_keys(std::span<const double> times, double time) {
  return find_keys_inline(times, time);
}

Value mix_values(const Value& a, const Value& b, float t) {
  if (a.type == ValueType::quat) return slerp(a.as<Quat>(), b.as<Quat>(), t);
  return with_type(lerp(numbers_of(a), numbers_of(b), t), a.type);
}

Value CurveAccess::value(const CurveView& curve, std::size_t key, ValueType as) {
  Value value;
  const std::size_t count = number_count(curve.type_);
  if (key < curve.times_.size()) {
    std::copy_n(curve.numbers_ + key * count, std::min(count, number_count(as)),
                value.numbers.begin());
  }
  return with_type(numbers_of(value), as);
}

Value CurveAccess::value_near(const CurveView& curve, std::size_t key, std::size_t later_key,
                              const Value& beside) {
  Value near = value(curve, key, beside.type);
  if (near.type == ValueType::quat) {
    if (dot(near.as<Quat>(), beside.as<Quat>()) >= 0) return near;
    for (float& number : near.numbers) number = -number;
  } else if (curve.turn_ > 0 && curve.eases_ != nullptr &&
             curve.eases_[later_key].kind == Ease::clerp) {
    for (std::size_t i = 0; i < near.numbers.size(); ++i) {
      near.numbers[i] =
          beside.numbers[i] + std::remainder(near.numbers[i] - beside.numbers[i], curve.turn_);
    }
  }
  return near;
}

// A Hermite segment with Catmull-Rom slopes. At an end, and at a jump, the slope is the segment's.
Value CurveAccess::sample_cubic(const CurveView& curve, std::size_t from, float t, ValueType as) {
  const std::span<const double> times = curve.times_;
  const std::size_t to = from + 1;
  const Value start = value(curve, from, as);
  const Value end = value_near(curve, to, to, start);
  const Color change = numbers_of(end) - numbers_of(start);
  const auto share = [&](std::size_t first, std::size_t last) {
    return static_cast<float>((times[to] - times[from]) / (times[last] - times[first]));
  };

  Color leaving = change;
  if (from > 0 && times[from - 1] < times[from]) {
    const Value before = value_near(curve, from - 1, from, start);
    leaving = (numbers_of(end) - numbers_of(before)) * share(from - 1, to);
  }
  Color arriving = change;
  if (to + 1 < times.size() && times[to] < times[to + 1]) {
    const Value after = value_near(curve, to + 1, to + 1, end);
    arriving = (numbers_of(after) - numbers_of(start)) * share(from, to + 1);
  }
  const Color bend = (leaving - change) * (1 - t) - (arriving - change) * t;
  return with_type(lerp(numbers_of(start), numbers_of(end), t) + bend * (t * (1 - t)), as);
}

Value CurveAccess::sample_any(const CurveView& curve, double time, ValueType as) {
  const KeySpan span = curve.times_.empty() ? KeySpan() : find_keys_inline(curve.times_, time);
  if (!span.between || curve.interpolation_ == Interpolation::step)
    return value(curve, span.from, as);

  const std::size_t to = span.from + 1;
  const float t = curve.eases_ != nullptr ? curve.eases_[to](span.t) : span.t;
  if (curve.interpolation_ == Interpolation::cubic) return sample_cubic(curve, span.from, t, as);
  const Value start = value(curve, span.from, as);
  return mix_values(start, value_near(curve, to, to, start), t);
}

/// Of a linear curve of `T` that has keys.
template <class T>
void CurveAccess::sample_straight(const CurveView& curve, std::span<const double> times,
                                  Value* values) {
  const std::span<const double> key_times = curve.times_;
  const T* keys = reinterpret_cast<const T*>(curve.numbers_);
  const Ease* eases = curve.eases_;
  for (const double time : times) {
    const auto [from, t, between] = find_keys_inline(key_times, time);
    if (!between) {
      *values++ = keys[from];
    } else if (eases == nullptr) {
      *values++ = lerp(keys[from], keys[from + 1], t);
    } else if (eases[from + 1].kind != Ease::clerp) {
      *values++ = lerp(keys[from], keys[from + 1], eased(eases[from + 1], t));
    } else {
      *values++ = sample_any(curve, time, curve.type_);
    }
  }
}

void CurveAccess::sample_each(const CurveView& curve, std::span<const double> times, ValueType as,
                              Value* values) {
  if (!curve.times_.empty() && curve.interpolation_ == Interpolation::linear && as == curve.type_) {
    if (as == ValueType::vec3) return sample_straight<Vec3>(curve, times, values);
    if (as == ValueType::scalar) return sample_straight<float>(curve, times, values);
    if (as == ValueType::vec2) return sample_straight<Vec2>(curve, times, values);
    if (as == ValueType::color) return sample_straight<Color>(curve, times, values);
  }
  for (const double time : times) *values++ = sample_any(curve, time, as);
}

}  // namespace detail

std::string_view type_name(ValueType type) {
  constexpr std::string_view names[] = {"float", "vec2", "vec3", "quat", "color"};
  return type <= ValueType::color ? names[static_cast<std::size_t>(type)] : "";
}

CurveKey CurveView::key(std::size_t index) const {
  if (index >= times_.size()) return {};
  return {times_[index], detail::CurveAccess::value(*this, index, type_),
          eases_ != nullptr ? eases_[index] : Ease()};
}

Value CurveView::sample(double time, ValueType as) const {
  return detail::CurveAccess::sample(*this, time, as);
}

}  // namespace animkiln
