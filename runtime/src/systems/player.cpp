#include <animkiln/player.h>

#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/flipbook_system.h"
#include "runtime/src/systems/property_clip_system.h"

namespace animkiln {
namespace {

detail::PlayerSystem& system_of(const World& world, Player player) {
  if (player == Player::flipbook)
    return detail::WorldCore::of(world).system<detail::FlipbookSystem>();
  return detail::WorldCore::of(world).system<detail::PropertyClipSystem>();
}

Result<> check_play(const World& world, Entity entity, const Asset& asset,
                    const PlayOptions& options) {
  if (!world.alive(entity)) return asset.error("cannot play on an entity that does not exist");
  if (!std::isfinite(options.fade) || !std::isfinite(options.speed) ||
      !std::isfinite(options.delay) || !std::isfinite(options.time.value_or(0)) ||
      options.loop > LoopMode::ping_pong) {
    return asset.error("cannot play with an option that is not finite, or an unknown loop mode");
  }
  return {};
}

}  // namespace

Result<> play(World& world, Entity entity, const PropertyClip& clip, const PlayOptions& options) {
  if (Result<> checked = check_play(world, entity, clip, options); !checked) return checked;
  auto& players = detail::WorldCore::of(world).system<detail::PropertyClipSystem>();
  const Result<detail::AssetId> asset = players.prepare(clip);
  if (!asset) return asset.error();
  players.play(entity, *asset, options);
  return {};
}

Result<> play(World& world, Entity entity, const Flipbook& flipbook, const PlayOptions& options) {
  if (Result<> checked = check_play(world, entity, flipbook, options); !checked) return checked;
  if (!world.has<Sprite>(entity)) world.add<Sprite>(entity);
  system_of(world, Player::flipbook)
      .play(entity, detail::WorldCore::of(world).assets.intern(flipbook), options);
  return {};
}

void stop(World& world, Entity entity, Player player) { system_of(world, player).stop(entity); }

void seek(World& world, Entity entity, Player player, double time) {
  system_of(world, player).seek(entity, time);
}

void restart(World& world, Entity entity, Player player) {
  system_of(world, player).restart(entity);
}

void set_speed(World& world, Entity entity, Player player, float speed) {
  system_of(world, player).set_speed(entity, speed);
}

std::optional<PlayerStatus> player_status(const World& world, Entity entity, Player player) {
  return system_of(world, player).status(entity);
}

}  // namespace animkiln
