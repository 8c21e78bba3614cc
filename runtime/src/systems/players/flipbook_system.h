#pragma once

#include <animkiln/sprite.h>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/systems/players/player_system.h"

namespace animkiln::detail {

class FlipbookSystem final : public PlayerSystem {
 public:
  static constexpr SystemId id = SystemId::flipbooks;

  explicit FlipbookSystem(World& world);

 private:
  std::optional<Timeline> timeline_of(AssetId asset) const override;
  void begin_crossfade(Entity entity, const Playhead& current, const Playhead& next,
                       double fade) override;
  void advance(Entity entity, Playhead& playhead, Interval interval) override;
  void advance_all(std::span<const Entity> entities, std::span<Playhead> playheads,
                   double dt) override;
  void show(Entity entity, const Playhead& playhead) override;

  Pool<Sprite>& sprites_;
};

}  // namespace animkiln::detail
