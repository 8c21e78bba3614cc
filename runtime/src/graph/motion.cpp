#include "runtime/src/graph/motion.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace animkiln::detail {
namespace {

struct Turn {
  double sine = 0;
  double cosine = 1;
};

/// Taylor series within an eighth of a turn, where they are good to 1e-10.
Turn turn_by(double angle) {
  constexpr double quarter = std::numbers::pi / 2;
  constexpr double absurd = 1e15;
  if (angle == 0 || !(std::abs(angle) < absurd)) return {};
  const auto quarters = static_cast<std::int64_t>(angle / quarter + (angle > 0 ? 0.5 : -0.5));
  const double x = angle - static_cast<double>(quarters) * quarter;
  const double xx = x * x;
  double sine = 1;
  double cosine = 1;
  for (const double n : {10, 8, 6, 4, 2}) {
    sine = 1 - sine * xx * (1 / (n * (n + 1)));
    cosine = 1 - cosine * xx * (1 / (n * (n - 1)));
  }
  sine *= x;
  const Turn turn = (quarters & 1) == 0 ? Turn{sine, cosine} : Turn{cosine, -sine};
  return (quarters & 2) == 0 ? turn : Turn{-turn.sine, -turn.cosine};
}

Motion turned(Motion motion, float angle) {
  if (angle == 0) return motion;
  const Turn turn = turn_by(angle);
  return {static_cast<float>(turn.cosine * motion.x + turn.sine * motion.z),
          static_cast<float>(turn.cosine * motion.z - turn.sine * motion.x), motion.yaw};
}

/// The motion that leads from one to the other.
Motion between(Motion from, Motion to) {
  return turned({to.x - from.x, to.z - from.z, to.yaw - from.yaw}, -from.yaw);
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

Motion motion_at(const Clip& clip, double time) {
  const RootMotion motion = clip.root_motion(time);
  return {motion.translation.x, motion.translation.z, motion.yaw};
}

}  // namespace

Motion compose(Motion first, Motion second) {
  const Motion step = turned(second, first.yaw);
  return {first.x + step.x, first.z + step.z, first.yaw + step.yaw};
}

Motion swept_motion(const Clip& clip, const Timeline& timeline, const Sweep& sweep) {
  const auto within_clip = [&](double position) {
    return position >= 0 && position <= timeline.duration;
  };
  if (!timeline.repeats() || (within_clip(sweep.from) && within_clip(sweep.to))) {
    return between(motion_at(clip, sweep.from), motion_at(clip, sweep.to));
  }
  const double period = timeline.period();
  const double first = std::floor(sweep.from / period);
  const double last = std::floor(sweep.to / period);
  const Motion from = motion_at(clip, Clock{sweep.from - first * period}.time(timeline));
  const Motion to = motion_at(clip, Clock{sweep.to - last * period}.time(timeline));
  // A ping-pong's way back undoes its way out.
  if (timeline.loop == LoopMode::ping_pong) return between(from, to);
  return between(from, compose(repeated(motion_at(clip, timeline.duration), last - first), to));
}

void apply(Motion motion, Transform& transform) {
  transform.position += rotate(transform.rotation, transform.scale * Vec3{motion.x, 0, motion.z});
  if (motion.yaw == 0) return;
  // A mirrored character turns the other way.
  const bool mirrored = (transform.scale.x < 0) != (transform.scale.z < 0);
  const Turn half = turn_by(motion.yaw * (mirrored ? -0.5 : 0.5));
  const Quat turn{0, static_cast<float>(half.sine), 0, static_cast<float>(half.cosine)};
  transform.rotation = normalize(transform.rotation * turn);
}

}  // namespace animkiln::detail
