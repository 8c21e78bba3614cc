#include "runtime/src/pose/batch_edit.h"

#include "runtime/src/pose/joint_values.h"
#include "runtime/src/pose/pose_access.h"

namespace animkiln::detail {

void edit_sum(const Model& model, const PoseStep& step, float* sums, float total,
              std::span<float> scratch) {
  const ChannelLayout layout = PoseAccess::layout(model);
  const std::span<const float> rest_values = model.rest_values();
  LocalPose pose(model, scratch);
  for (std::size_t channel = 0; channel < layout.end(); ++channel) {
    sums[channel] = total > 0 ? sums[channel] / total : 0;
    scratch[channel] = sums[channel] + rest_values[channel];
  }
  for (std::size_t joint = 0; joint < layout.joints; ++joint) {
    float* turn = sums + channel_of(joint);
    constexpr std::size_t next = group_joints;
    if (total == 0) turn[rotation_w * next] = 1;
    Transform local = pose.joint(joint);
    local.rotation = model.rest(joint).rotation *
                     normalize(Quat{turn[0], turn[next], turn[2 * next], turn[3 * next]});
    pose.set_joint(joint, local);
  }

  step.edit(step.context, pose);

  for (std::size_t joint = 0; joint < layout.joints; ++joint) {
    const Transform local = pose.joint(joint);
    if (!is_finite(local)) continue;
    const Transform rest = model.rest(joint);
    pose.set_joint(
        joint, {local.position - rest.position, inverse(rest.rotation) * normalize(local.rotation),
                local.scale - rest.scale});
    for (std::size_t component = 0; component < component_count; ++component) {
      sums[channel_of(joint, component)] = scratch[channel_of(joint, component)];
    }
  }
  for (std::size_t morph = layout.first_morph(); morph < layout.end(); ++morph) {
    if (std::isfinite(scratch[morph])) sums[morph] = scratch[morph] - rest_values[morph];
  }
}

}  // namespace animkiln::detail
