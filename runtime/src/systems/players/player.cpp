#include <animkiln/player.h>

#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/players/flipbook_system.h"
#include "runtime/src/systems/players/property_clip_system.h"

namespace animkiln {
namespace {

/// Null until the world has played something of the kind.
detail::PlayerSystem* find_players(const World& world, Player player) {
  if (player == Player::flipbook) return detail::find_system<detail::FlipbookSystem>(world);
  return detail::find_system<detail::PropertyClipSystem>(world);
}

/// The same for a call that controls an entity's player.
detail::PlayerSystem* players_for(const World& world, Entity entity, Player player,
                                  std::string_view call) {
  return detail::expect_alive(world, entity, call) ? find_players(world, player) : nullptr;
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
  auto& players = detail::use_system<detail::PropertyClipSystem>(world);
  const Result<detail::AssetId> asset = players.prepare(clip);
  if (!asset) return asset.error();
  players.play(entity, *asset, options);
  return {};
}

Result<> play(World& world, Entity entity, const Flipbook& flipbook, const PlayOptions& options) {
  if (Result<> checked = check_play(world, entity, flipbook, options); !checked) return checked;
  if (!world.has<Sprite>(entity)) world.add<Sprite>(entity);
  detail::use_system<detail::FlipbookSystem>(world).play(
      entity, detail::WorldCore::of(world).assets.intern(flipbook), options);
  return {};
}

void stop(World& world, Entity entity, Player player) {
  if (auto* players = players_for(world, entity, player, "stop")) players->stop(entity);
}

void seek(World& world, Entity entity, Player player, double time) {
  if (!detail::expect_finite(time, "seek")) return;
  if (auto* players = players_for(world, entity, player, "seek")) players->seek(entity, time);
}

void restart(World& world, Entity entity, Player player) {
  if (auto* players = players_for(world, entity, player, "restart")) players->restart(entity);
}

void set_speed(World& world, Entity entity, Player player, float speed) {
  if (!detail::expect_finite(speed, "set_speed")) return;
  if (auto* players = players_for(world, entity, player, "set_speed"))
    players->set_speed(entity, speed);
}

std::optional<PlayerStatus> player_status(const World& world, Entity entity, Player player) {
  const detail::PlayerSystem* players = find_players(world, player);
  return players != nullptr ? players->status(entity) : std::nullopt;
}

}  // namespace animkiln
