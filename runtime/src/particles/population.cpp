#include "runtime/src/particles/population.h"

namespace animkiln::detail {
namespace {

bool is_local(const Species& species) { return species.desc.space == ParticleSpace::local; }

// Scale stretches the shape and may mirror it, but speeds stay metres a second.
Kinematics start_of(const Species& species, std::uint32_t key, const Transform& source) {
  const auto [offset, direction] = sample_shape(species, key);
  const auto [slowest, fastest] = species.desc.speed;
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

Passage::Passage(const Transform& from, const Transform& to, double start, double length)
    : from_(from),
      to_(to),
      start_(start),
      length_(length),
      still_(from == to || length < time_epsilon) {
  if (!still_) velocity_ = (to.position - from.position) / static_cast<float>(length);
}

Transform Passage::at(double time) const {
  if (still_) return to_;
  const auto t = static_cast<float>(std::clamp((time - start_) / length_, 0.0, 1.0));
  return {from_.position + (to_.position - from_.position) * t,
          from_.rotation == to_.rotation ? to_.rotation : slerp(from_.rotation, to_.rotation, t),
          from_.scale + (to_.scale - from_.scale) * t};
}

// The last species goes first, so that each has made its room before deaths above fill it.
void Population::age() {
  for (std::size_t index = emitter_.cloud_count(); index-- > 0;) {
    const Species& species = emitter_.effect->species[index];
    Cloud& cloud = emitter_.cloud(index);
    const bool eventful = species.desc.ground || species.offspring > 0;
    cloud.for_each_due(now_ + time_epsilon, [&](std::size_t particle) {
      if (eventful) {
        Trajectory path = cloud.get(particle);
        if (fly_until(species, path, now_)) return cloud.set(particle, path);
        fire_offspring(index, path);
      }
      cloud.remove(particle);
    });
  }
}

bool Population::bear(std::uint32_t key, double time) {
  if (full(0)) return false;
  if (is_local(emitter_.effect->species.front())) {
    bear(0, key, time, {}, {});
  } else {
    bear(0, key, time, passage_.at(time), passage_.velocity());
  }
  return true;
}

void Population::bear(std::size_t index, std::uint32_t key, double time, const Transform& source,
                      Vec3 source_velocity) {
  const Species& species = emitter_.effect->species[index];
  Cloud& cloud = emitter_.cloud(index);
  Kinematics start = start_of(species, key, source);
  start.velocity += source_velocity * species.desc.inherit_velocity;
  Trajectory path = launch(species, key, time, start);
  ++cloud.spawned;
  if (fly_until(species, path, now_)) return cloud.add(species, path);
  fire_offspring(index, path);
}

// Offspring start where the particle died, turned as the emitter then was.
void Population::fire_offspring(std::size_t index, const Trajectory& dead) {
  const Species& parent = emitter_.effect->species[index];
  if (parent.offspring == 0) return;
  const Species& child = emitter_.effect->species[index + 1];
  if (dead.due + child.horizon < now_) return count_gone(index + 1, parent.offspring);

  const Transform pose = passage_.at(dead.due);
  Kinematics end = motion_at(parent, dead, dead.due);
  if (is_local(parent) != is_local(child)) {
    end = transformed(is_local(parent) ? to_matrix(pose) : inverse(to_matrix(pose)), end);
  }
  const Transform source{end.position, is_local(child) ? Quat{} : pose.rotation};
  const std::uint32_t stream = draw(dead.key, Draw::offspring) + scramble(child.desc.seed);
  std::uint32_t born = 0;
  for (; born < parent.offspring && offspring_left_ > 0 && !full(index + 1); ++born) {
    --offspring_left_;
    bear(index + 1, particle_key(stream, born), dead.due, source, end.velocity);
  }
  add_to(emitter_.cloud(index + 1).dropped, parent.offspring - born);
}

void Population::pass_over(std::size_t species, std::uint64_t count) {
  if (full(species)) return add_to(emitter_.cloud(species).dropped, count);
  count_gone(species, count);
}

void Population::count_gone(std::size_t species, std::uint64_t count) {
  for (; count > 0; count = product(count, emitter_.effect->species[species++].offspring)) {
    add_to(emitter_.cloud(species).spawned, count);
  }
}

}  // namespace animkiln::detail
