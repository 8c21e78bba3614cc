#include "runtime/src/systems/character/passes/pass.h"

#include "runtime/src/systems/character/passes/inertia.h"

// Where the character system meets its passes.
namespace animkiln::detail {

Pass::Pass(World& world) : world_(world), characters_(use_system<CharacterSystem>(world)) {
  WorldCore::of(world).schedule<&CharacterSystem::run_model_passes>(Phase::passes, &characters_,
                                                                    "animkiln: passes");
  WorldCore::of(world).schedule<&CharacterSystem::begin_passes>(Phase::pass_starts, &characters_,
                                                                "animkiln: pass starts");
}

void CharacterSystem::refresh_passes(Entity entity) const {
  const CharacterSlot slot = crowds_.find(entity);
  if (!slot) return;
  InlineStages all;
  for_each_pass(core_, [&](const Pass& pass) {
    const InlineStages own = pass.stages_of(entity);
    all = {all.root_motion || own.root_motion, all.local || own.local, all.lod || own.lod};
  });
  slot.character().has_root_motion_pass = all.root_motion;
  slot.character().has_local_pass = all.local;
  slot.character().has_lod = all.lod;
}

void CharacterSystem::begin_passes(double /*dt*/) {
  for_each_pass(core_, [](Pass& pass) { pass.begin_update(); });
}

void CharacterSystem::queue_with_passes(const CharacterSlot& slot, Worker& worker, double dt,
                                        bool with_lod) const {
  const auto run = [](void* context, LocalPose pose) {
    const LocalEdit& edit = *static_cast<const LocalEdit*>(context);
    const Entity entity = edit.system->crowds_.entity_of(edit.slot.character());
    for_each_pass(edit.system->core_,
                  [&](Pass& pass) { pass.edit_local_pose(entity, edit.slot, pose, edit.dt); });
  };
  LocalEdit& edit = worker.local_edits[worker.queue.size()] = {this, slot, dt};
  std::array<PoseStep, 2> last;
  std::size_t count = 0;
  if (slot.character().has_inertia) {
    PoseOffsets& offsets =
        find_system<InertiaPass>(world_)->of(crowds_.entity_of(slot.character())).pose;
    if (offsets.active())
      last[count++] = {.kind = edit_slot, .context = static_cast<SumEdit*>(&offsets)};
  }
  if (slot.character().has_local_pass)
    last[count++] = {.kind = PoseStep::Kind::edit, .edit = run, .context = &edit};
  std::span<const std::uint8_t> lod;
  if (with_lod) {
    lod = static_cast<const Pass*>(core_.find(system_id(PassId::lod)))
              ->animated_joints(crowds_.entity_of(slot.character()));
  }
  worker.queue.add({slot.character().records, binder_.library(), worker.mixer}, *slot.crowd->model,
                   slot.matrices(), slot.morphs(), lod, std::span(last).first(count));
}

void CharacterSystem::pose_now(const CharacterSlot& slot) {
  if (slot.character().lost_clips) return;
  Worker& worker = workers_.front();
  worker.mixer.invalidate();
  slot.character().at_rest = false;
  queue_with_passes(slot, worker, 0, false);
  worker.queue.flush(*slot.crowd->model);
  const Entity entity = crowds_.entity_of(slot.character());
  for_each_pass(core_, [&](Pass& pass) { pass.edit_pose_now(entity, slot); });
}

void CharacterSystem::run_model_passes(double dt) {
  for_each_pass(core_, [&](Pass& pass) { pass.edit_model_poses(dt); });
}

}  // namespace animkiln::detail
