#include "runtime/src/particles/trajectory.h"

#include <algorithm>

namespace animkiln::detail {
namespace {

// A hop shorter than this, or than this share of the particle's age, ends its bouncing.
constexpr double shortest_hop = 0.005;
constexpr double shortest_hop_share = 1.0 / 4096;
// How finely a path that the velocity curve bends is searched for the ground.
constexpr int drift_search_steps = 64;

// After `time`, position has gained velocity * `carried` + gravity * `pulled`, and velocity is
// velocity * `kept` + gravity * `carried`.
struct DragFactors {
  double kept, carried, pulled;
};

DragFactors drag_factors(double drag, double time) {
  const double x = drag * time;
  if (x < 1e-4) return {1 - x, time * (1 - x / 2), time * time * (0.5 - x / 6)};
  const double lost = -std::expm1(-x);
  return {1 - lost, lost / drag, (time - lost / drag) / drag};
}

// What the velocity curve has added to the position, and adds to the velocity.
Kinematics drift_at(const SubEffect& sub_effect, double lifetime, double age) {
  if (sub_effect.drift.empty() || lifetime <= 0) return {};
  const auto [index, within] = life_point(age / lifetime);
  const DriftRow& row = sub_effect.drift[index];
  const Vec3 displacement =
      row.displacement + (row.velocity + row.change * (within / 2)) * (within / life_steps);
  return {displacement * static_cast<float>(lifetime), row.velocity + row.change * within};
}

struct Height {
  double above;
  double rising;
};

// The vertical part of a path, over the time since its launch.
class Fall {
 public:
  Fall(const SubEffect& sub_effect, const Trajectory& path)
      : sub_effect_(sub_effect), path_(path), lifetime_(sub_effect.lifetime(path.key)) {}

  // When it first goes below the ground, or `never`.
  double landing() const {
    const double left = lifetime_ - path_.launch_age;
    const int steps = sub_effect_.drift.empty() ? 1 : drift_search_steps;
    const double end = sub_effect_.drift.empty() ? std::min(left, lowest_point()) : left;
    for (int step = 1; step <= steps; ++step) {
      const double time = end * step / steps;
      if (at(time).above < 0) return crossing(end * (step - 1) / steps, time);
    }
    return never;
  }

 private:
  Height at(double time) const {
    const EffectSettings& desc = sub_effect_.desc;
    const auto [kept, carried, pulled] = drag_factors(desc.drag, time);
    const Kinematics drift = drift_at(sub_effect_, lifetime_, path_.launch_age + time);
    const double speed = path_.velocity.y;
    const double start = double{path_.origin.y} + drift.position.y - desc.ground->height;
    return {start + speed * carried + desc.gravity.y * pulled,
            speed * kept + desc.gravity.y * carried + drift.velocity.y};
  }

  // Where upward gravity turns a fall round. Any other path that goes below the ground stays there.
  double lowest_point() const {
    const EffectSettings& desc = sub_effect_.desc;
    if (desc.gravity.y <= 0) return never;
    const double undragged = std::max(-double{path_.velocity.y}, 0.0) / desc.gravity.y;
    return desc.drag > 0 ? std::log1p(desc.drag * undragged) / desc.drag : undragged;
  }

  // Newton's method, kept between a time above the ground and one below it.
  double crossing(double above, double below) const {
    double time = below;
    for (int round = 0; round < 100; ++round) {
      const Height height = at(time);
      (height.above < 0 ? below : above) = time;
      const double guess = height.rising < 0 ? time - height.above / height.rising : -1;
      const double next = guess >= above && guess <= below ? guess : (above + below) / 2;
      if (std::abs(next - time) < 1e-8) return next;
      time = next;
    }
    return time;
  }

  const SubEffect& sub_effect_;
  const Trajectory& path_;
  double lifetime_;
};

double death_of(const SubEffect& sub_effect, const Trajectory& path) {
  return path.birth + sub_effect.lifetime(path.key);
}

// `motion` has its velocity without the curve's. Gives how long it is until the next landing.
double set_path(const SubEffect& sub_effect, Trajectory& path, double age, Kinematics motion) {
  const std::optional<ParticleGround>& ground = sub_effect.desc.ground;
  if (ground) motion.position.y = std::max(motion.position.y, ground->height);
  path.launch_age = static_cast<float>(age);
  path.origin = motion.position;
  if (age > 0) path.origin -= drift_at(sub_effect, sub_effect.lifetime(path.key), age).position;
  path.velocity = motion.velocity;
  const double hop = ground ? Fall(sub_effect, path).landing() : never;
  path.due = std::min(path.birth + path.launch_age + hop, death_of(sub_effect, path));
  return hop;
}

// A particle at rest goes on falling in its formula, and whoever reads it holds it on the ground.
void bounce(const SubEffect& sub_effect, Trajectory& path) {
  const ParticleGround& ground = *sub_effect.desc.ground;
  const double age = path.due - path.birth;
  const Vec3 drift = drift_at(sub_effect, sub_effect.lifetime(path.key), age).velocity;
  const auto [position, velocity] = motion_at(sub_effect, path, path.due);
  const double fallen = path.due - path.birth - path.launch_age;
  const auto [kept, carried, pulled] = drag_factors(sub_effect.desc.drag, fallen);
  const auto falling =
      static_cast<float>(path.velocity.y * kept + sub_effect.desc.gravity.y * carried);

  Vec3 rebound = (velocity - drift) * (1 - ground.friction);
  rebound.y = std::abs(falling + drift.y) * ground.bounce - drift.y;
  const double hop =
      set_path(sub_effect, path, age, {{position.x, ground.height, position.z}, rebound});
  if (hop >= std::max(shortest_hop, age * shortest_hop_share)) return;
  path.velocity = ground.friction > 0 ? Vec3{} : Vec3{rebound.x, 0, rebound.z};
  path.velocity.y = -drift.y;
  path.due = death_of(sub_effect, path);
}

}  // namespace

Trajectory launch(const SubEffect& sub_effect, std::uint32_t key, double birth, Kinematics start) {
  Trajectory path{.key = key, .birth = birth};
  set_path(sub_effect, path, 0, start);
  return path;
}

bool fly_until(const SubEffect& sub_effect, Trajectory& path, double now) {
  const std::optional<ParticleGround>& ground = sub_effect.desc.ground;
  while (path.due <= now + time_epsilon) {
    if (!ground || ground->die || path.due >= death_of(sub_effect, path)) return false;
    const double landed = path.due;
    bounce(sub_effect, path);
    // On a clock too large to tell the hop's ends apart.
    if (!(path.due > landed)) path.due = death_of(sub_effect, path);
  }
  return true;
}

Kinematics motion_at(const SubEffect& sub_effect, const Trajectory& path, double time) {
  const EffectSettings& desc = sub_effect.desc;
  const double age = std::max(time - path.birth, 0.0);
  const auto [kept, carried, pulled] =
      drag_factors(desc.drag, std::max(age - path.launch_age, 0.0));
  const auto mix = [&](double of_velocity, double of_gravity) {
    return path.velocity * static_cast<float>(of_velocity) +
           desc.gravity * static_cast<float>(of_gravity);
  };
  const Kinematics drift = drift_at(sub_effect, sub_effect.lifetime(path.key), age);
  Kinematics motion{path.origin + mix(carried, pulled) + drift.position,
                    mix(kept, carried) + drift.velocity};
  if (desc.ground && motion.position.y < desc.ground->height) {
    motion.position.y = desc.ground->height;
    motion.velocity.y = 0;
  }
  return motion;
}

void relaunch(const SubEffect& old, const SubEffect& fresh, Trajectory& path, double now) {
  const double age = std::max(now - path.birth, 0.0);
  Kinematics motion = motion_at(old, path, now);
  motion.velocity -= drift_at(old, old.lifetime(path.key), age).velocity;
  set_path(fresh, path, age, motion);
}

}  // namespace animkiln::detail
