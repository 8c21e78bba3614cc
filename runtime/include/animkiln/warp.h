#pragma once

#include <animkiln/math.h>
#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

#include <array>
#include <optional>

// Bending root motion, and the pose with it, to fit the game.
namespace animkiln {

/// Where a window of root motion is to end. Lengths are metres.
struct WarpTarget {
  Name window{};  ///< Of a clip that plays below the layers, or is about to.
  Vec3 point{};   ///< In the world or, with an entity, in that entity's space.
  Entity entity{};
  /// The turn about +Y to end with, in radians and in the same space. Without it, the clip's own.
  std::optional<float> heading{};
};

/// Bends root motion while the window is open, so that the entity is on the target as it closes.
/// The warp then ends, as it does if its clip is cut short or the target's entity goes. To move the
/// target, call it again. Fails if the entity has no model, or a number is not finite.
ANIMKILN_API Result<> warp_to(World& world, Entity entity, const WarpTarget& target);
/// Does nothing if there is no warp.
ANIMKILN_API void cancel_warp(World& world, Entity entity);

/// Fits a gait's root motion and legs to the velocity that the game wants.
struct StrideWarp {
  Name pelvis{};
  std::array<std::array<Name, 3>, 2> legs{};  ///< Hip, knee and ankle, below the pelvis.
  /// The parameters for the wanted velocity along the world's X and Z, in m/s.
  std::array<Name, 2> velocity{};
  /// With one, the hips turn by up to 60 degrees toward the velocity, and the joints from there to
  /// this one turn back.
  Name chest{};
  bool scales_stride = true;  ///< From half to one and a half times its own length.
};

/// Starts it, or changes the settings. Fails if the model lacks a joint, or they are no chain.
ANIMKILN_API Result<> warp_stride(World& world, Entity entity, const StrideWarp& warp);
/// Does nothing if its stride is not warped.
ANIMKILN_API void stop_warping_stride(World& world, Entity entity);

}  // namespace animkiln
