#pragma once

#include "runtime/src/ecs/system.h"
#include "runtime/src/systems/scenes/scene_instance.h"

namespace animkiln::detail {

class SceneSystem final : public System {
 public:
  static constexpr SystemId id = SystemId::scenes;

  explicit SceneSystem(World& world);

  void update(double dt);
  void on_destroy(Entity entity) override;
  void mark_assets(AssetMarker& marker) const override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  void act(const CueAction& action);

  World& world_;
  Pool<SceneInstance>& instances_;
  Pool<SceneMember>& members_;
};

}  // namespace animkiln::detail
