#pragma once

#include "runtime/src/ecs/system.h"
#include "runtime/src/systems/scenes/scene_instance.h"

namespace animkiln::detail {

class SceneSystem final : public System {
 public:
  static constexpr SystemId id = SystemId::scenes;

  explicit SceneSystem(World& world);

  void exchange(Archive& archive);
  void update(double dt);
  void on_destroy(Entity entity) override;
  void mark_assets(AssetMarker& marker) const override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  /// `offset` is in seconds into the update, which lasts `dt`.
  void act(const SceneInstance& instance, const CueAction& action, double offset, double dt);
  void count_members();
  void catch_up(Entity entity, double offset, bool with_poses);

  World& world_;
  Pool<SceneInstance>& instances_;
  Pool<SceneMember>& members_;
};

/// Brings a scene's lent goals to their weights at its time, which was `before`.
void fade_lent_goals(World& world, const SceneInstance& instance, double before);

}  // namespace animkiln::detail
