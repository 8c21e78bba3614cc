// A journey is built from its path: footsteps are laid along that, and the body rides over them.
#include <algorithm>
#include <cmath>
#include <memory>

#include "motions.h"

namespace hero {
namespace {

using namespace animkiln;

constexpr float tick = 1.0F / 120;

/// Speed in m/s, and heading in degrees.
using Plan = std::function<Vec2(float time)>;

Quat yawed(float heading) { return from_axis_angle({0, 1, 0}, radians(heading)); }

/// From 0 at a walk to 1 at a run.
float haste(float speed) { return curve(speed, {{1.5F, 0}, {3.4F, 1}}); }

class Journey {
 public:
  Journey(float duration, Plan plan) : plan_(std::move(plan)) {
    path_.emplace_back();
    while (time_of(path_.size()) < duration + 2) {
      const auto [speed, heading] = plan_(time_of(path_.size()) - tick / 2);
      path_.push_back(path_.back() + rotate(yawed(heading), {0, 0, speed * tick}));
    }
    lay_steps(duration);
    for (std::size_t i = 0; i < path_.size(); ++i) ceilings_.push_back(highest_hips(time_of(i)));
  }

  Posture posture(float time) const {
    Posture posture = free_posture(time);
    // The mean of the lowest ceilings nearby is smooth, and below each.
    constexpr std::ptrdiff_t radius = 6;
    float sum = 0;
    for (std::ptrdiff_t i = -radius; i <= radius; ++i) {
      float lowest = posture.shift.y;
      for (std::ptrdiff_t j = -radius; j <= radius; ++j)
        lowest = std::min(lowest,
                          ceilings_[std::max<std::ptrdiff_t>(std::lround(time / tick) + i + j, 0)]);
      sum += lowest;
    }
    posture.shift.y = sum / (2 * radius + 1);
    return posture;
  }

 private:
  struct Step {
    float lift_time = -1, land_time = -1;
    Vec3 spot;  ///< In the world.
    float yaw = 0;
  };

  static float time_of(std::size_t index) { return static_cast<float>(index) * tick; }
  Vec3 place(float time) const { return path_[std::lround(time / tick)]; }

  /// The step that puts a foot under him as he is at `under`.
  Step step_to(int side, float lift_time, float land_time, float under) const {
    const auto [speed, heading] = plan_(under);
    const Vec3 beside{sides[side].sign * curve(speed, {{0, 0.11F}, {3.6F, 0.07F}}), 0, 0};
    return {lift_time, land_time, place(under) + rotate(yawed(heading), beside),
            heading + sides[side].sign * 6};
  }

  void lay_steps(float duration) {
    for (const int side : {left, right}) steps_[side] = {step_to(side, -1, -1, 0)};
    int side = left;
    for (float time = 0; time < duration; side = 1 - side) {
      const float pace = haste(plan_(time + 0.25F).x);
      const float period = lerp(0.96F, 0.68F, pace), stance = lerp(0.6F, 0.31F, pace) * period;
      const float lands = time + period - stance;
      const Step next = step_to(side, time, lands, lands + 0.38F * stance);
      const Step& last = steps_[side].back();
      const bool is_needed =
          distance(next.spot, last.spot) > 0.04F || std::abs(next.yaw - last.yaw) > 5;
      if (is_needed && time >= last.land_time) {
        steps_[side].push_back(next);
        time += period / 2;
      } else {
        time += 2 * tick;
      }
    }
  }

  Foot foot(int side, float time) const {
    const std::vector<Step>& steps = steps_[side];
    const auto next = std::ranges::upper_bound(steps, time, {}, &Step::land_time);
    const Step& from = *(next - 1);
    const Step to = next != steps.end() ? *next : Step{1e3F, 1e3F + 1, from.spot, from.yaw};
    const float stride = std::min(distance(from.spot, to.spot) / 1.2F, 1.0F);
    const float last_stride =
        next - steps.begin() < 2 ? 0 : std::min(distance(from.spot, (next - 2)->spot) / 1.2F, 1.0F);
    const float swung = (time - to.lift_time) / (to.land_time - to.lift_time);
    const float along =
        curve(swung, {{0, 0}, {0.14F, 0.08F}, {0.5F, 0.51F}, {0.86F, 0.93F}, {1, 1}});
    const auto [speed, heading] = plan_(time);

    Foot foot{.spot = rotate(yawed(-heading), lerp(from.spot, to.spot, along) - place(time)),
              .yaw = lerp(from.yaw, to.yaw, along) - heading};
    foot.lift = lerp(0.05F, 0.24F, haste(speed)) *
                curve(swung, {{0, 0}, {0.12F, 0.33F}, {0.38F, 1}, {0.8F, 0.45F}, {1, 0}});
    const float rise = std::min(0.5F * (to.lift_time - from.land_time), 0.3F);
    foot.pitch =
        swung > 0
            ? stride * curve(swung, {{0, 56}, {0.15F, 64}, {0.6F, 12}, {1, -14}})
            : curve(time - from.land_time, {{0, -14 * last_stride}, {0.4F * rise, 0}}) +
                  stride * curve(time - to.lift_time, {{-rise, 0}, {-0.4F * rise, 15}, {0, 56}});
    return foot;
  }

  Posture free_posture(float time) const {
    const auto [speed, heading] = plan_(time);
    const Vec2 change = (plan_(time + 0.3F) - plan_(time - 0.1F)) * (1 / 0.4F);
    const float pace = haste(speed);
    Posture posture{.travel = place(time),
                    .arms = {at_ease[right], at_ease[right]},
                    .feet = {foot(left, time), foot(right, time)},
                    .heading = heading};
    const float left_ahead =
        (posture.feet[left].spot.z - posture.feet[right].spot.z) / lerp(0.65F, 1.05F, pace);
    const float lean = 1 + 3 * speed + 3 * change.x;
    const float bank = -0.02F * speed * change.y;
    posture.shift = {0, lerp(-0.022F, -0.075F + 0.045F * left_ahead * left_ahead, pace), 0};
    posture.pelvis = {0.5F * lean, -6 * left_ahead, 0.4F * bank};
    posture.torso = {lean, 6 * left_ahead + 0.06F * change.y, bank};
    posture.gaze = {0.2F * lean, 0.2F * change.y, 0};
    posture.plume = 2.5F * speed;
    // Both arms move alike, so that a mirrored take holds the sword as the others do.
    for (const int side : {left, right}) {
      const float swing = lerp(20, 38, pace) * left_ahead * -0.8F * sides[side].sign;
      posture.arms[side].swing += swing - 6 * pace;
      posture.arms[side].elbow += 0.4F * swing + 55 * pace;
    }
    return posture;
  }

  /// The `shift` above which a planted foot is out of reach.
  float highest_hips(float time) const {
    constexpr float reach = 0.828F;
    const Posture posture = free_posture(time);
    float highest = 0;
    for (const int side : {left, right}) {
      const Vec3 span =
          ankle_of(sides[side], posture.feet[side]) - joints[sides[side].thigh].position;
      if (posture.feet[side].lift > 0) continue;
      highest = std::min(
          highest,
          span.y + std::sqrt(std::max(reach * reach - span.x * span.x - span.z * span.z, 0.0F)));
    }
    return highest;
  }

  Plan plan_;
  std::vector<Vec3> path_;  ///< For each tick, as are the ceilings.
  std::vector<float> ceilings_;
  std::array<std::vector<Step>, 2> steps_;
};

Motion journey(const char* name, float duration, Plan plan) {
  const auto made = std::make_shared<const Journey>(duration, std::move(plan));
  return {name, duration, [made](float time) { return made->posture(time); }};
}

// Each turns to the left alone, since a matcher mirrors them.
Vec2 stroll(float time) {
  return {curve(time, {{1.5F, 0},
                       {2.3F, 1.3F},
                       {8.2F, 1.3F},
                       {8.8F, 0.5F},
                       {9.5F, 1.3F},
                       {11, 1.3F},
                       {11.8F, 0}}),
          curve(time, {{4, 0}, {5, 90}, {6, 90}, {7, 135}, {8.1F, 135}, {9.5F, 315}})};
}

Vec2 setting_off(float time) {
  return {curve(time, {{0.8F, 0},
                       {1.7F, 1.3F},
                       {2.6F, 1.3F},
                       {3.4F, 0},
                       {4.8F, 0},
                       {5.8F, 1.3F},
                       {6.8F, 1.3F},
                       {7.6F, 0}}),
          curve(time, {{0.6F, 0},
                       {1.5F, 90},
                       {4.2F, 90},
                       {5.6F, 270},
                       {8.4F, 270},
                       {9.2F, 315},
                       {10, 315},
                       {11, 405}})};
}

Vec2 dash(float time) {
  return {curve(time, {{0.6F, 0},
                       {1.8F, 3.6F},
                       {7.6F, 3.6F},
                       {8.6F, 0.8F},
                       {9.8F, 3.6F},
                       {11, 3.6F},
                       {12.2F, 0}}),
          curve(time, {{3.5F, 0}, {4.7F, 90}, {5.7F, 90}, {6.7F, 130}, {7.9F, 130}, {9.3F, 310}})};
}

Vec2 jog(float time) {
  return {curve(time, {{0.4F, 0},
                       {1.2F, 1.3F},
                       {2, 1.3F},
                       {2.8F, 2.5F},
                       {6.6F, 2.5F},
                       {7.4F, 3.6F},
                       {8.2F, 3.6F},
                       {9.2F, 1.3F},
                       {10, 1.3F},
                       {10.8F, 0}}),
          curve(time, {{4.4F, 0}, {5.5F, 90}})};
}

}  // namespace

std::vector<Motion> journeys() {
  return {journey("roam_stroll", 13.5F, stroll), journey("roam_setting_off", 12.5F, setting_off),
          journey("roam_dash", 14, dash), journey("roam_jog", 12, jog)};
}

}  // namespace hero
