#include "runtime/src/systems/character/passes/look_ahead.h"

namespace animkiln::detail {

LookAhead::LookAhead(CharacterSystem& characters, const CharacterSlot& slot)
    : characters_(characters),
      slot_(slot),
      model_(*slot.crowd->model),
      library_(characters.binder().library()) {
  const Character& character = slot.character();
  records_.assign(character.records.header(), character.records.used());
  if (const auto* inertia =
          characters.world().find<Inertia>(characters.crowds().entity_of(character)))
    offsets_ = inertia->pose;
}

void LookAhead::advance() {
  AdvanceScratch scratch;
  motion_ = compose(motion_,
                    detail::advance(playback(), 0, velocity_interval, scratch,
                                    Interval::look_ahead | Interval::muted | Interval::silenced));
  offsets_.elapsed += velocity_interval;
  elapsed_ += velocity_interval;
}

Vector<float> LookAhead::local_pose() {
  Vector<float> values(LocalPose::size_for(model_));
  queue_.flatten(playback(), model_);
  queue_.blend(model_, Activity::everything(), values.data());
  queue_.clear();
  return values;
}

Vector<Matrix> LookAhead::matrices() {
  Vector<Matrix> pose(model_.joint_count());
  Vector<float> morphs(model_.morph_count());
  const PoseStep offsets{.kind = edit_slot, .context = static_cast<SumEdit*>(&offsets_)};
  queue_.add(playback(), model_, pose, morphs, {}, {&offsets, offsets_.active() ? 1U : 0U});
  queue_.flush(model_);
  Motion motion = motion_;
  const Entity entity = characters_.crowds().entity_of(slot_.character());
  for_each_pass(WorldCore::of(characters_.world()), [&](const Pass& pass) {
    if (elapsed_ > 0) pass.foresee_root_motion(entity, slot_, motion, elapsed_);
  });
  const Matrix moved =
      to_matrix({{motion.x, motion.y, motion.z}, from_axis_angle({0, 1, 0}, motion.yaw)});
  for (Matrix& joint : pose) joint = moved * joint;
  return pose;
}

}  // namespace animkiln::detail
