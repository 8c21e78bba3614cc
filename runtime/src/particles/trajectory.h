#pragma once

#include <animkiln/math.h>

#include <cstdint>

#include "runtime/src/particles/effect.h"

namespace animkiln::detail {

/// All that is stored of a particle. Its path is known in closed form from its last launch, which
/// is its birth or a bounce, so nothing here changes in between and no error builds up.
struct Trajectory {
  Vec3 origin;    ///< At the launch, less what the velocity curve had added by then.
  Vec3 velocity;  ///< At the launch, without the velocity curve.
  std::uint32_t key = 0;
  float launch_age = 0;
  double birth = 0;  ///< On its emitter's clock.
  double due = 0;    ///< When it next lands or dies.
};

struct Kinematics {
  Vec3 position;
  Vec3 velocity;
};

/// Starts a particle's path at its birth.
Trajectory launch(const SubEffect& sub_effect, std::uint32_t key, double birth, Kinematics start);
/// Takes a particle through the bounces up to `now`. False if it has died, at `due`.
bool fly_until(const SubEffect& sub_effect, Trajectory& path, double now);
Kinematics motion_at(const SubEffect& sub_effect, const Trajectory& path, double time);
/// Goes on from where the particle is at `now`, under other settings.
void relaunch(const SubEffect& old, const SubEffect& fresh, Trajectory& path, double now);

}  // namespace animkiln::detail
