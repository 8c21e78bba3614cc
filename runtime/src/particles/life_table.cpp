#include "runtime/src/particles/life_table.h"

#include <animkiln/particle_effect.h>

namespace animkiln::detail {
namespace {

template <class T>
struct Piece {
  T start;
  T end;
};

// The end is found from just before it, so that a jump at the edge of a step stays a jump.
template <class T>
Piece<T> piece_of(const CurveView& curve, int step, T without_keys) {
  if (curve.key_count() == 0) return {without_keys, without_keys};
  const auto sample = [&](double place) {
    constexpr auto most = static_cast<float>(max_effect_number);
    Value value = curve.sample(place / life_steps);
    for (float& number : value.numbers)
      number = std::isnan(number) ? 0 : std::clamp(number, -most, most);
    return value.as<T>();
  };
  constexpr double inset = 2 * time_epsilon * life_steps;
  const T start = sample(step);
  return {start, start + (sample(step + 1 - inset) - start) * static_cast<float>(1 / (1 - inset))};
}

}  // namespace

Vector<LookRow> look_table(const LifeCurves& curves, float frames) {
  // The nudge keeps rounding from showing the frame before a whole number.
  const auto frame_of = [&](float value) {
    return std::clamp(value + 1e-4F, 0.0F, frames * 0.9999F);
  };
  Vector<LookRow> rows;
  rows.reserve(life_steps);
  for (int step = 0; step < life_steps; ++step) {
    const Piece<Color> color = piece_of(curves.color, step, Color{});
    const Piece<float> size = piece_of(curves.size, step, 1.0F);
    const Piece<float> frame = piece_of(curves.frame, step, 0.0F);
    rows.push_back({color.start, color.end - color.start, size.start, size.end - size.start,
                    frame_of(frame.start), frame_of(frame.end) - frame_of(frame.start)});
  }
  return rows;
}

Vector<DriftRow> drift_table(const CurveView& velocity) {
  Vector<DriftRow> rows(velocity.key_count() > 0 ? life_steps : 0);
  Vec3 displacement;
  int step = 0;
  for (DriftRow& row : rows) {
    const auto [start, end] = piece_of(velocity, step++, Vec3{});
    row = {.displacement = displacement, .velocity = start, .change = end - start};
    displacement += (start + end) * (0.5F / life_steps);
  }
  return rows;
}

}  // namespace animkiln::detail
