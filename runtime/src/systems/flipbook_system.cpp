#include "runtime/src/systems/flipbook_system.h"

#include "runtime/src/ecs/world_core.h"

namespace animkiln::detail {

FlipbookSystem::FlipbookSystem(World& world)
    : PlayerSystem(world), sprites_(world.pool<Sprite>()) {}

std::optional<Timeline> FlipbookSystem::timeline_of(AssetId asset) const {
  const auto* flipbook = core().assets.get<Flipbook>(asset);
  if (flipbook == nullptr) return std::nullopt;
  return Timeline{flipbook->duration(), flipbook->loop()};
}

void FlipbookSystem::hand_over(Entity entity, const Playhead& /*current*/, const Playhead& next,
                               double /*fade*/) {
  show(entity, next);
}

void FlipbookSystem::advance(Entity entity, Playhead& playhead, Stretch stretch) {
  const bool was_finished = playhead.finished;
  const Sweep sweep = playhead.advance(stretch.length);
  if (sweep.finished) {
    report_finished(entity, playhead, stretch.age + time_since(playhead, sweep, sweep.to, stretch),
                    1);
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

void FlipbookSystem::save(SnapshotWriter& out) const {
  PlayerSystem::save(out);
  out.write(sprites_);
}

void FlipbookSystem::restore(SnapshotReader& in) {
  PlayerSystem::restore(in);
  in.read(sprites_);
}

}  // namespace animkiln::detail
