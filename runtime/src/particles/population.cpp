#include "runtime/src/particles/population.h"

namespace animkiln::detail {
namespace {

bool is_local(const SubEffect& sub_effect) { return sub_effect.desc.space == ParticleSpace::local; }

// Scale stretches the shape and may mirror it, but speeds stay metres a second.
Kinematics start_of(const SubEffect& sub_effect, std::uint32_t key, const Transform& source) {
  const auto [offset, direction] = sample_shape(sub_effect, key);
  const auto [slowest, fastest] = sub_effect.desc.speed;
  const float speed = slowest + (fastest - slowest) * unit(draw(key, Draw::speed));
  const Vec3 scale = source.scale;
  const Vec3 speeds{scale.x < 0 ? -speed : speed, scale.y < 0 ? -speed : speed,
                    scale.z < 0 ? -speed : speed};
  return {source.position + rotate(source.rotation, offset * scale),
          rotate(source.rotation, direction * speeds)};
}

Kinematics transformed(const Matrix& matrix, Kinematics motion) {
  return {transform_point(matrix, motion.position), transform_vector(matrix, motion.velocity)};
}

}  // namespace

EmitterMotion::EmitterMotion(const Transform& from, const Transform& to, double start,
                             double length)
    : from_(from),
      to_(to),
      start_(start),
      length_(length),
      still_(from == to || length < time_epsilon) {
  if (!still_) velocity_ = (to.position - from.position) / static_cast<float>(length);
}

Transform EmitterMotion::at(double time) const {
  if (still_) return to_;
  const auto t = static_cast<float>(std::clamp((time - start_) / length_, 0.0, 1.0));
  return {from_.position + (to_.position - from_.position) * t,
          from_.rotation == to_.rotation ? to_.rotation : slerp(from_.rotation, to_.rotation, t),
          from_.scale + (to_.scale - from_.scale) * t};
}

// The last sub-effect goes first, so that each has made its room before deaths above fill it.
void Population::age() {
  for (std::size_t index = emitter_.pool_count(); index-- > 0;) {
    const SubEffect& sub_effect = emitter_.effect->sub_effects[index];
    ParticlePool& pool = emitter_.pool(index);
    const bool eventful = sub_effect.desc.ground || sub_effect.offspring > 0;
    pool.for_each_due(now_ + time_epsilon, [&](std::size_t particle) {
      if (eventful) {
        Trajectory path = pool.get(particle);
        if (fly_until(sub_effect, path, now_)) return pool.set(particle, path);
        fire_offspring(index, path);
      }
      pool.remove(particle);
    });
  }
}

bool Population::spawn(std::uint32_t key, double time) {
  if (full(0)) return false;
  if (is_local(emitter_.effect->sub_effects.front())) {
    spawn(0, key, time, {}, {});
  } else {
    spawn(0, key, time, motion_.at(time), motion_.velocity());
  }
  return true;
}

void Population::spawn(std::size_t index, std::uint32_t key, double time, const Transform& source,
                       Vec3 source_velocity) {
  const SubEffect& sub_effect = emitter_.effect->sub_effects[index];
  ParticlePool& pool = emitter_.pool(index);
  Kinematics start = start_of(sub_effect, key, source);
  start.velocity += source_velocity * sub_effect.desc.inherit_velocity;
  Trajectory path = launch(sub_effect, key, time, start);
  ++pool.spawned;
  if (fly_until(sub_effect, path, now_)) return pool.add(sub_effect, path);
  fire_offspring(index, path);
}

// Offspring start where the particle died, turned as the emitter then was.
void Population::fire_offspring(std::size_t index, const Trajectory& dead) {
  const SubEffect& parent = emitter_.effect->sub_effects[index];
  if (parent.offspring == 0) return;
  const SubEffect& child = emitter_.effect->sub_effects[index + 1];
  if (dead.due + child.horizon < now_) return count_gone(index + 1, parent.offspring);

  const Transform pose = motion_.at(dead.due);
  Kinematics end = motion_at(parent, dead, dead.due);
  if (is_local(parent) != is_local(child)) {
    end = transformed(is_local(parent) ? to_matrix(pose) : inverse(to_matrix(pose)), end);
  }
  const Transform source{end.position, is_local(child) ? Quat{} : pose.rotation};
  const std::uint32_t stream = draw(dead.key, Draw::offspring) + scramble(child.desc.seed);
  std::uint32_t born = 0;
  for (; born < parent.offspring && offspring_left_ > 0 && !full(index + 1); ++born) {
    --offspring_left_;
    spawn(index + 1, particle_key(stream, born), dead.due, source, end.velocity);
  }
  add_to(emitter_.pool(index + 1).dropped, parent.offspring - born);
}

void Population::pass_over(std::size_t sub_effect, std::uint64_t count) {
  if (full(sub_effect)) return add_to(emitter_.pool(sub_effect).dropped, count);
  count_gone(sub_effect, count);
}

void Population::count_gone(std::size_t sub_effect, std::uint64_t count) {
  for (; count > 0; count = product(count, emitter_.effect->sub_effects[sub_effect++].offspring)) {
    add_to(emitter_.pool(sub_effect).spawned, count);
  }
}

}  // namespace animkiln::detail
