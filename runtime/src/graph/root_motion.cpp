#include "runtime/src/graph/root_motion.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/math/rounding.h"
#include "schemas/clip_generated.h"

namespace animkiln::detail {
namespace {

struct Turn {
  float sine = 0;
  float cosine = 1;
};

constexpr double quarter = std::numbers::pi / 2;

/// Taylor series, which within an eighth of a turn are as good as a float.
inline Turn small_turn(float x) {
  const float x2 = x * x;
  const float x4 = x2 * x2;
  return {
      x + x * x2 * ((-1.0F / 6 + x2 * (1.0F / 120)) + x4 * (-1.0F / 5040 + x2 * (1.0F / 362880))),
      1 + x2 * ((-1.0F / 2 + x2 * (1.0F / 24)) + x4 * (-1.0F / 720 + x2 * (1.0F / 40320)))};
}

Turn large_turn(float angle) {
  constexpr float absurd = 1e15F;
  if (!(std::abs(angle) < absurd)) return {};
  const auto quarters = static_cast<std::int64_t>(angle / quarter + (angle > 0 ? 0.5 : -0.5));
  const Turn rest = small_turn(static_cast<float>(angle - static_cast<double>(quarters) * quarter));
  const Turn turn = (quarters & 1) == 0 ? rest : Turn{rest.cosine, -rest.sine};
  return (quarters & 2) == 0 ? turn : Turn{-turn.sine, -turn.cosine};
}

inline Turn turn_by(float angle) {
  return std::abs(angle) < static_cast<float>(quarter / 2) ? small_turn(angle) : large_turn(angle);
}

inline Motion turned(Motion motion, float angle) {
  const Turn turn = turn_by(angle);
  return {turn.cosine * motion.x + turn.sine * motion.z, motion.y,
          turn.cosine * motion.z - turn.sine * motion.x, motion.yaw};
}

/// The motion that leads from one to the other.
inline Motion between(Motion from, Motion to) {
  return turned({to.x - from.x, to.y - from.y, to.z - from.z, to.yaw - from.yaw}, -from.yaw);
}

Motion repeated(Motion motion, double times) {
  if (times < 0) motion = between(motion, {});
  Motion total;
  for (auto left = static_cast<std::uint64_t>(std::min(std::abs(times), 1e18)); left > 0;
       left /= 2) {
    if (left % 2 == 1) total = compose(total, motion);
    motion = compose(motion, motion);
  }
  return total;
}

std::int16_t to_int16(double value) {
  return std::abs(value) <= 0x1p15 ? static_cast<std::int16_t>(std::min(value, 32767.0)) : 0;
}

/// 2^-16 of a float's last digit.
double remainder_unit(float value) {
  constexpr std::uint32_t exponent = 0x7F800000;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & exponent) * 0x1p-39;
}

void translate(float& coordinate, float step, std::int16_t& remainder) {
  if (step == 0) return;
  const double exact = double{coordinate} + step + remainder * remainder_unit(coordinate);
  coordinate = round_to_float(exact);
  const double unit = remainder_unit(coordinate);
  remainder = unit > 0 ? to_int16((exact - coordinate) / unit) : std::int16_t{0};
}

void turn_about_y(Quat& rotation, float angle, std::int16_t& remainder) {
  constexpr float unit = 0x1p-36F;
  const Turn half = turn_by((angle + static_cast<float>(remainder) * unit) / 2);
  // Normalising a rotation that needs none would round it again.
  const Quat q = std::abs(dot(rotation, rotation) - 1) < 0.5F ? rotation : normalize(rotation);
  const double sine = half.sine;
  const double cosine = half.cosine;
  const double x = q.x * cosine - q.z * sine;
  const double y = q.y * cosine + q.w * sine;
  const double z = q.z * cosine + q.x * sine;
  const double w = q.w * cosine - q.y * sine;
  const double scale = 1 / std::sqrt(x * x + y * y + z * z + w * w);
  rotation = {round_to_float(x * scale), round_to_float(y * scale), round_to_float(z * scale),
              round_to_float(w * scale)};
  // The y of (rounded)^-1 * (exact) is half of the angle that was lost.
  const double lost = rotation.w * y + rotation.x * z - rotation.y * w - rotation.z * x;
  remainder = to_int16(2 * lost * scale / unit);
}

}  // namespace

Motion compose(Motion first, Motion second) {
  const Motion step = turned(second, first.yaw);
  return {first.x + step.x, first.y + step.y, first.z + step.z, first.yaw + step.yaw};
}

Motion motion_between(Motion from, Motion to) { return between(from, to); }

Motion redirected(Motion motion, float angle) { return turned(motion, angle); }

RootTrack::RootTrack(const Clip& clip) {
  if (!clip.has_root_motion() || clip.duration() < time_epsilon) return;
  const auto& stored = root<schema::Clip>(clip);
  keys_ = array<GroundKey>(stored.root_motion());
  if (count(stored.root_heights()) > 0) heights_ = stored.root_heights()->data();
  keys_a_second_ = static_cast<double>(keys_.size() - 1) / clip.duration();
}

inline Motion RootTrack::key(std::size_t index) const {
  const GroundKey& ground = keys_[index];
  return {ground.x, heights_ != nullptr ? heights_[index] : 0, ground.z, ground.yaw};
}

inline Motion RootTrack::at(double time) const {
  const double position = time * keys_a_second_;
  const std::int64_t index =
      std::min(static_cast<std::int64_t>(position), static_cast<std::int64_t>(keys_.size()) - 2);
  const auto part = static_cast<float>(position - static_cast<double>(index));
  const Motion a = key(index);
  const Motion b = key(index + 1);
  return {lerp(a.x, b.x, part), lerp(a.y, b.y, part), lerp(a.z, b.z, part),
          lerp(a.yaw, b.yaw, part)};
}

Motion RootTrack::swept(const Timeline& timeline, const Sweep& sweep) const {
  if (std::min(sweep.from, sweep.to) < 0 || std::max(sweep.from, sweep.to) > timeline.duration) {
    return across_wraps(timeline, sweep);
  }
  return between(at(sweep.from), at(sweep.to));
}

Motion RootTrack::across_wraps(const Timeline& timeline, const Sweep& sweep) const {
  const double period = timeline.period();
  const double first = timeline.repeats() ? std::floor(sweep.from / period) : 0;
  const double last = timeline.repeats() ? std::floor(sweep.to / period) : 0;
  const Motion from = at(Clock{sweep.from - first * period}.time(timeline));
  const Motion to = at(Clock{sweep.to - last * period}.time(timeline));
  // A ping-pong's way back undoes its way out.
  if (timeline.loop == LoopMode::ping_pong) return between(from, to);
  return between(from, compose(repeated(key(keys_.size() - 1), last - first), to));
}

void apply(Motion motion, Transform& transform, MotionRemainder& remainder) {
  const Vec3 step =
      rotate(transform.rotation, transform.scale * Vec3{motion.x, motion.y, motion.z});
  translate(transform.position.x, step.x, remainder.position[0]);
  translate(transform.position.y, step.y, remainder.position[1]);
  translate(transform.position.z, step.z, remainder.position[2]);
  if (motion.yaw == 0) return;
  // A mirrored character turns the other way.
  const bool mirrored = (transform.scale.x < 0) != (transform.scale.z < 0);
  turn_about_y(transform.rotation, mirrored ? -motion.yaw : motion.yaw, remainder.yaw);
}

}  // namespace animkiln::detail
