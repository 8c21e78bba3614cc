#include "runtime/src/warping/target_warp.h"

#include <algorithm>
#include <cmath>

namespace animkiln::detail {
namespace {

constexpr int travel_steps = 32;
constexpr double least_travel = 1e-4;

Motion swept(const WarpedStretch& stretch, double from, double to) {
  const Timeline& timeline = stretch.timeline;
  if (stretch.root->empty()) return {};
  if (!timeline.repeats()) {
    return stretch.root->swept(timeline, {std::clamp(from, 0.0, timeline.duration),
                                          std::clamp(to, 0.0, timeline.duration)});
  }
  const double laps = std::floor(from / timeline.period()) * timeline.period();
  return stretch.root->swept(timeline, {from - laps, to - laps});
}

/// Of the travel that the window has left at `from`, the share that is made by `to`. Without any,
/// it is that of the time.
double travel_share(const WarpedStretch& stretch, double from, double to) {
  const auto [name, start, end] = stretch.window;
  const double step = (end - start) / travel_steps;
  double made = 0;
  double left = 0;
  for (int i = 0; i < travel_steps; ++i) {
    const double begin = start + step * i;
    const Motion part = swept(stretch, begin, begin + step);
    const double travel = length({part.x, part.y, part.z});
    const auto after = [&](double time) { return 1 - std::clamp((time - begin) / step, 0.0, 1.0); };
    left += travel * after(from);
    made += travel * (after(from) - after(to));
  }
  return left > least_travel ? made / left : (to - from) / (end - from);
}

}  // namespace

Motion warp_motion(Motion motion, const WarpedStretch& stretch, Vec3 target,
                   std::optional<float> heading, float& turned) {
  const double end = stretch.window.end;
  const double from = std::max(stretch.from, stretch.window.start);
  const double to = std::min(stretch.to, end);
  const bool closes = to >= end - time_epsilon;
  const Motion after = swept(stretch, to, stretch.to);
  Motion inside = redirected(compose(motion, motion_between(after, {})), -turned);
  const Motion rest = redirected(swept(stretch, to, end), inside.yaw - turned);

  const auto share = closes ? 1.0F : static_cast<float>(travel_share(stretch, from, to));
  inside.x += (target.x - inside.x - rest.x) * share;
  inside.y += (target.y - inside.y - rest.y) * share;
  inside.z += (target.z - inside.z - rest.z) * share;
  if (heading) {
    const float turn = std::remainder(*heading - inside.yaw - rest.yaw, 2 * pi) *
                       (closes ? 1.0F : static_cast<float>((to - from) / (end - from)));
    inside.yaw += turn;
    turned += turn;
  }
  return compose(inside, after);
}

}  // namespace animkiln::detail
