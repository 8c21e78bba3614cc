#pragma once

#include <animkiln/ease.h>
#include <animkiln/entity.h>
#include <animkiln/math.h>
#include <animkiln/playback.h>
#include <animkiln/result.h>
#include <animkiln/spline.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace animkiln {

class World;

/// With neither a source nor a target, the spline's points are in the space of the entity's parent.
/// With either, they are in a frame that has the source at z = 0 and the target at z = 1, with x
/// and y in metres. It is rebuilt in each update, so the follower homes. An entity that is
/// destroyed counts as standing where it was last seen.
struct FollowOptions {
  double duration = 1;  ///< In seconds; 0 jumps to the end.
  double delay = 0;     ///< In seconds. It passes once, also when looping.
  Ease ease{};          ///< One that overshoots goes on straight past the path's end.
  LoopMode loop = LoopMode::once;
  bool face = false;  ///< Turns the entity's +Z the way it travels, and its +Y to the normal.
  Entity source{};    ///< By default, where the follower is as it starts.
  Entity target{};    ///< By default, one metre along the source's +Z.
  /// For the spline's `random`. By default each follower gets one of its own.
  std::optional<std::uint64_t> seed{};
};

/// A follower as data, as scenes and sequences hold it. Its entities are named, so those in
/// `options` are not used.
struct FollowDesc {
  std::string spline{};
  FollowOptions options{};
  std::string source{};
  std::string target{};
};

/// Moves the entity along a spline, in place of any that it follows, and gives it a `Transform` if
/// it has none. It ends exactly on the last point, and reports `finished` under the spline's name.
/// Fails on a stale entity, source or target, or a time that is negative or not finite.
ANIMKILN_API Result<> follow(World& world, Entity entity, const Spline& spline,
                             const FollowOptions& options = {});

/// Leaves the entity where it is, and reports nothing.
ANIMKILN_API void stop_following(World& world, Entity entity);

/// From 0 to 1, before the ease. Nothing once the follower has finished or been stopped.
ANIMKILN_API std::optional<float> follow_progress(const World& world, Entity entity);

/// For drawing: the 3n + 1 points, in world space, of the path that the entity is on now, with
/// its homing and its jitter. Empty if it is on none.
ANIMKILN_API std::vector<Vec3> followed_points(const World& world, Entity entity);

}  // namespace animkiln
