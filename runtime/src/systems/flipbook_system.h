#pragma once

#include <animkiln/sprite.h>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/systems/player_system.h"

namespace animkiln::detail {

/// Plays flipbooks, and keeps every `Sprite` in the world's snapshots.
class FlipbookSystem final : public PlayerSystem {
 public:
  explicit FlipbookSystem(World& world);

  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  std::optional<Timeline> timeline_of(AssetId asset) const override;
  void hand_over(Entity entity, const Playhead& current, const Playhead& next,
                 double fade) override;
  void advance(Entity entity, Playhead& playhead, Stretch stretch) override;
  void advance_all(std::span<const Entity> entities, std::span<Playhead> playheads,
                   double dt) override;
  void show(Entity entity, const Playhead& playhead) override;

  Pool<Sprite>& sprites_;
};

}  // namespace animkiln::detail
