#pragma once

#include <animkiln/entity.h>
#include <animkiln/flipbook.h>
#include <animkiln/playback.h>
#include <animkiln/property_clip.h>
#include <animkiln/result.h>

#include <cstdint>
#include <optional>
#include <string_view>

namespace animkiln {

class World;

/// An entity has two players, which run side by side: one for a property clip and one for a
/// flipbook.
enum class Player : std::uint8_t { clip, flipbook };

/// Plays from the next update on. A track is skipped while its property is not registered, or the
/// entity lacks the component. Fails on a stale entity, options that are not finite, or a track
/// whose type is not its property's.
ANIMKILN_API Result<> play(World& world, Entity entity, const PropertyClip& clip,
                           const PlayOptions& options = {});
/// Sets the frame and the UV rectangle of the entity's `Sprite`, and gives it one if it has none.
/// Frames do not mix, so `options.fade` has no effect.
ANIMKILN_API Result<> play(World& world, Entity entity, const Flipbook& flipbook,
                           const PlayOptions& options = {});

/// Leaves the entity as it is, and calls off any play that is still in its delay.
ANIMKILN_API void stop(World& world, Entity entity, Player player);
/// Shows a time of what is playing, at once, and fires no event.
ANIMKILN_API void seek(World& world, Entity entity, Player player, double time);
/// Starts what is playing, or has finished, over again.
ANIMKILN_API void restart(World& world, Entity entity, Player player);
/// 0 pauses, and below 0 plays backwards. A speed that is not finite is ignored.
ANIMKILN_API void set_speed(World& world, Entity entity, Player player, float speed);

struct PlayerStatus {
  std::string_view name{};  ///< Of the clip or flipbook. Valid until the next reload.
  double time = 0;          ///< The time shown, in seconds.
  double duration = 0;
  float progress = 0;  ///< `time` over `duration`; for a pose, 1 once it has finished.
  float speed = 1;
  float weight = 1;  ///< Below 1 while it fades in.
  LoopMode loop = LoopMode::once;
  bool finished = false;
};

/// Nothing for a player that is stopped, or has not started.
ANIMKILN_API std::optional<PlayerStatus> player_status(const World& world, Entity entity,
                                                       Player player);

}  // namespace animkiln
