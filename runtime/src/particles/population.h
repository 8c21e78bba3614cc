#pragma once

#include <cstdint>

#include "runtime/src/particles/emitter.h"

namespace animkiln::detail {

/// An emitter's way through one update, on its own clock.
class EmitterMotion {
 public:
  EmitterMotion(const Transform& from, const Transform& to, double start, double length);

  Transform at(double time) const;
  double start() const { return start_; }
  double length() const { return length_; }
  float distance() const { return animkiln::distance(from_.position, to_.position); }
  Vec3 velocity() const { return velocity_; }

 private:
  const Transform& from_;
  const Transform& to_;
  double start_;
  double length_;
  Vec3 velocity_;
  bool still_;
};

/// Births, bounces and deaths during one update of an emitter whose clock is at the update's end.
/// Each happens at its own time, so a particle may live its whole life here, and have offspring.
class Population {
 public:
  Population(Emitter& emitter, const EmitterMotion& motion)
      : emitter_(emitter),
        motion_(motion),
        now_(emitter.state.clock),
        offspring_left_(emitter.effect->birth_limit) {}

  /// Bounces and removes the particles that were alive before. Call it first, to make room.
  void age();

  /// False, with nothing counted, if the pool is full.
  bool spawn(std::uint32_t key, double time);
  /// Births that were left out. They count as dropped if the pool is full, else as come and gone.
  void pass_over(std::uint64_t count) { pass_over(0, count); }
  /// Births so long ago that nothing is left of them.
  void count_gone(std::uint64_t count) { count_gone(0, count); }
  void drop(std::uint64_t count) { add_to(emitter_.own.dropped, count); }
  /// Births before this are gone.
  double horizon() const { return now_ - emitter_.effect->sub_effects.front().horizon; }

 private:
  static void add_to(std::uint64_t& total, std::uint64_t count) {
    total = std::min(total + std::min(count, most_births), most_births);
  }

  bool full(std::size_t sub_effect) const {
    return emitter_.pool(sub_effect).size() >=
           emitter_.effect->sub_effects[sub_effect].desc.max_particles;
  }
  void pass_over(std::size_t sub_effect, std::uint64_t count);
  void count_gone(std::size_t sub_effect, std::uint64_t count);
  void spawn(std::size_t sub_effect, std::uint32_t key, double time, const Transform& source,
             Vec3 source_velocity);
  void fire_offspring(std::size_t sub_effect, const Trajectory& dead);

  Emitter& emitter_;
  const EmitterMotion& motion_;
  double now_;
  std::uint64_t offspring_left_;
};

}  // namespace animkiln::detail
