#include "runtime/src/pose/layer_edits.h"

#include "runtime/src/pose/pose_access.h"

namespace animkiln::detail {
namespace {

template <bool Additive>
void layer_morphs(const PoseStep& step, const Model& model, SlotSums below, SlotSums layer,
                  float* /*spare*/) {
  const ChannelLayout layout = PoseAccess::layout(model);
  for (std::size_t morph = 0; morph < layout.morphs; ++morph) {
    const float share = step.weight * step.mask[layout.joints + morph];
    float& sum = below.values[layout.first_morph() + morph];
    const float own = layer.values[layout.first_morph() + morph] / layer.total * below.total;
    sum = (Additive ? sum : sum * (1 - share)) + own * share;
  }
}

/// Four floats of a joint, in a pose's layout.
class RotationChannels {
 public:
  explicit RotationChannels(float* pose, Component first = rotation_x)
      : first_(pose + first * group_joints) {}

  /// A root's parent has the identity.
  Quat operator[](int joint) const {
    if (joint < 0) return {};
    const float* at = first_ + channel_of(joint);
    return {at[0], at[group_joints], at[2 * group_joints], at[3 * group_joints]};
  }
  void set(int joint, Quat q, float length = 1) const {
    float* at = first_ + channel_of(joint);
    at[0] = q.x * length;
    at[group_joints] = q.y * length;
    at[2 * group_joints] = q.z * length;
    at[3 * group_joints] = q.w * length;
  }

 private:
  float* first_;
};

template <bool Additive>
void layer_in_model_space(const PoseStep& step, const Model& model, SlotSums below, SlotSums layer,
                          float* spare) {
  const RotationChannels local(below.values);
  // These three become rotations in model space, parents first.
  const RotationChannels aim(layer.values);
  const RotationChannels before(spare);
  const RotationChannels after(spare, position_x);
  const int joints = static_cast<int>(model.joint_count());
  const auto rest = [&](int joint) { return model.rest(joint).rotation; };

  for (int joint = 0; joint < joints; ++joint) {
    const int parent = model.parents()[joint];
    aim.set(joint, aim[parent] * rest(joint) * normalize(aim[joint]));
    if (Additive) before.set(joint, before[parent] * rest(joint));
  }
  // An additive pose counts as the turn that it gives each joint of the rest pose.
  for (int joint = 0; Additive && joint < joints; ++joint)
    aim.set(joint, aim[joint] * inverse(before[joint]));

  for (int joint = 0; joint < joints; ++joint) {
    const int parent = model.parents()[joint];
    const float share = step.weight * (step.mask.empty() ? 1 : step.mask[joint]);
    const Quat own = rest(joint) * normalize(local[joint]);
    const Quat was = before[parent] * own;
    before.set(joint, was);
    if (share <= 0) {
      after.set(joint, after[parent] * own);
      continue;
    }
    after.set(joint, Additive ? nlerp({}, aim[joint], share) * was : nlerp(was, aim[joint], share));
    local.set(joint, inverse(after[parent] * rest(joint)) * after[joint], below.total);
  }
  for (int joint = 0; joint < joints; ++joint) aim.set(joint, Additive ? Quat{} : local[joint]);
}

constexpr Activity all_rotations{Activity::everything().changed};

}  // namespace

constinit const SumEdit override_masked_morphs{{}, layer_morphs<false>};
constinit const SumEdit add_masked_morphs{{}, layer_morphs<true>};
constinit const SumEdit override_in_model_space{all_rotations, layer_in_model_space<false>};
constinit const SumEdit add_in_model_space{all_rotations, layer_in_model_space<true>};

}  // namespace animkiln::detail
