#include <animkiln/ik.h>

#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

struct PoseHookCall {
  PoseHook hook = nullptr;
  void* context = nullptr;
};

/// Its component holds the game's pointers, so snapshots leave it out.
class PoseHookPass final : public Pass {
 public:
  static constexpr SystemId id = system_id(PassId::pose_hook);

  explicit PoseHookPass(World& world) : Pass(world), hooks_(world.pool<PoseHookCall>()) {}

  void edit_model_poses(double /*dt*/) override {
    for (std::size_t row = 0; row < hooks_.size(); ++row) {
      const Entity entity = hooks_.entities()[row];
      const PoseHookCall call = hooks_.components()[row];
      if (const CharacterSlot slot = fresh_pose(entity))
        call.hook(call.context, entity, *slot.crowd->model, slot.matrices());
    }
  }
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    if (const PoseHookCall* call = hooks_.find(entity))
      call->hook(call->context, entity, *slot.crowd->model, slot.matrices());
  }

 private:
  Pool<PoseHookCall>& hooks_;
};

}  // namespace
}  // namespace detail

void set_pose_hook(World& world, Entity entity, PoseHook hook, void* context) {
  if (!detail::expect_alive(world, entity, "set_pose_hook")) return;
  if (hook == nullptr) return world.remove<detail::PoseHookCall>(entity);
  detail::use_system<detail::PoseHookPass>(world);
  world.add<detail::PoseHookCall>(entity, {hook, context});
}

}  // namespace animkiln
