#include "runtime/src/systems/players/flipbook_system.h"

#include "runtime/src/ecs/world_core.h"

namespace animkiln::detail {

FlipbookSystem::FlipbookSystem(World& world) : PlayerSystem(world), sprites_(world.pool<Sprite>()) {
  WorldCore::of(world).schedule<&FlipbookSystem::update>(Phase::flipbooks, this,
                                                         "animkiln: flipbooks");
}

std::optional<Timeline> FlipbookSystem::timeline_of(AssetId asset) const {
  const auto* flipbook = core().assets.get<Flipbook>(asset);
  if (flipbook == nullptr) return std::nullopt;
  return Timeline{flipbook->duration(), flipbook->loop()};
}

void FlipbookSystem::begin_crossfade(Entity entity, const Playhead& /*current*/,
                                     const Playhead& next, double /*fade*/) {
  show(entity, next);
}

void FlipbookSystem::advance(Entity entity, Playhead& playhead, Interval interval) {
  const bool was_finished = playhead.finished;
  const Sweep sweep = playhead.advance(interval.length);
  if (sweep.finished) {
    report_finished(entity, playhead,
                    interval.age + time_since(playhead, sweep, sweep.to, interval), 1);
  }
  if (!was_finished || sweep.to != sweep.from) show(entity, playhead);
}

void FlipbookSystem::advance_all(std::span<const Entity> entities, std::span<Playhead> playheads,
                                 double dt) {
  for (std::size_t row = 0; row < entities.size(); ++row) {
    if (playheads[row].asset != AssetId::none) advance(entities[row], playheads[row], {dt});
  }
}

void FlipbookSystem::show(Entity entity, const Playhead& playhead) {
  Sprite* sprite = sprites_.find(entity);
  if (sprite == nullptr) return;
  const Flipbook& flipbook = *core().assets.get<Flipbook>(playhead.asset);
  sprite->frame = flipbook.frame_at(playhead.time());
  sprite->uv = flipbook.uv(sprite->frame);
}

}  // namespace animkiln::detail
