#pragma once

#include <animkiln/ease.h>
#include <animkiln/entity.h>
#include <animkiln/math.h>
#include <animkiln/playback.h>
#include <animkiln/result.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// Tweens change an entity's `Transform`, and give it one if it has none. Rotations are Euler angles
// in radians, so 0 to 2 pi is a whole turn. At its end a tween reports `finished` under its type's
// name and removes itself.
namespace animkiln {

class World;

enum class TweenType : std::uint8_t {
  move_to,
  move_by,
  rotate_to,
  rotate_by,
  scale_to,
  scale_by,
  hover
};

/// Such as "move_to".
ANIMKILN_API std::string_view type_name(TweenType type);

struct TweenOptions {
  double duration = 1;  ///< In seconds; 0 jumps to the end.
  double delay = 0;     ///< In seconds. It passes once, also when looping.
  Ease ease{};
  LoopMode loop = LoopMode::once;
  /// For a `_to` tween or a hover. By default, where the entity is once the delay has passed.
  std::optional<Vec3> from{};
};

/// A tween as data, as scenes and sequences hold it.
struct TweenDesc {
  TweenType type = TweenType::move_to;
  Vec3 value{};  ///< The goal, the change of a `_by` tween, or the top of a hover.
  TweenOptions options{};
};

/// Names a running tween among its entity's.
enum class TweenId : std::uint32_t { none };

/// Fails on a stale entity, a number that is not finite, or a negative duration or delay.
/// `_by` tweens add to whatever else moves the entity. Of the others, the one that began last
/// leads.
ANIMKILN_API Result<TweenId> start_tween(World& world, Entity entity, const TweenDesc& tween);

ANIMKILN_API Result<TweenId> move_to(World& world, Entity entity, Vec3 to,
                                     const TweenOptions& options = {});
ANIMKILN_API Result<TweenId> move_by(World& world, Entity entity, Vec3 by,
                                     const TweenOptions& options = {});
ANIMKILN_API Result<TweenId> rotate_to(World& world, Entity entity, Vec3 to,
                                       const TweenOptions& options = {});
ANIMKILN_API Result<TweenId> rotate_by(World& world, Entity entity, Vec3 by,
                                       const TweenOptions& options = {});
ANIMKILN_API Result<TweenId> scale_to(World& world, Entity entity, Vec3 to,
                                      const TweenOptions& options = {});
ANIMKILN_API Result<TweenId> scale_by(World& world, Entity entity, Vec3 by,
                                      const TweenOptions& options = {});
/// Eases from `bottom` to `top` in half the duration, and back in the other half.
ANIMKILN_API Result<TweenId> hover(World& world, Entity entity, Vec3 bottom, Vec3 top,
                                   const TweenOptions& options = {});

/// Both leave the entity as it is, and report nothing.
ANIMKILN_API void stop_tween(World& world, Entity entity, TweenId tween);
ANIMKILN_API void stop_tweens(World& world, Entity entity);
/// Counts those that are still in their delay too.
ANIMKILN_API std::size_t tween_count(const World& world, Entity entity);

}  // namespace animkiln
