#include <animkiln/pose.h>

#include <algorithm>
#include <array>

#include "runtime/src/codec/codec.h"
#include "runtime/src/pose/joint_values.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/pose/pose.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/pose/compose-inl.h"

// One character at a time: neighbouring joints fill the lanes.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

using Tag = JointTag;
using V = Joints;
constexpr std::size_t lanes = joint_lanes;

/// What an additive clip differs from: a group of joints that do nothing.
constexpr std::array<float, group_channels> identity_group = [] {
  std::array<float, group_channels> group{};
  for (const Component component : {rotation_w, scale_x, scale_y, scale_z})
    std::fill_n(&group[channel_of(0, component)], group_joints, 1.0F);
  return group;
}();

void sample(const Model& model, const Clip& clip, double time, float* out) {
  const ChannelLayout layout = PoseAccess::layout(model);
  const Activity& parts = PoseAccess::activity(clip);
  const Codec& codec = *codecs[PoseAccess::codec(clip)];
  codec.sample(clip, codec.locate(PoseAccess::keys(clip), time), 1, {layout, &parts, out});

  const float* rest = model.rest_values().data();
  const bool additive = clip.additive();
  for (std::size_t group = 0; group < layout.first_morph(); group += group_channels) {
    const float* base = additive ? identity_group.data() : rest + group;
    const std::size_t first = joint_of(group);
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < group_joints; i += lanes) {
      const JointRun from{first + i, i}, to{first + i, group + i};
      const auto has = [&](const JointSet& set) {
        return to.first < layout.joints && set.touches(to.first);
      };
      const auto put_vectors = [&](const JointSet& set, Component component) HWY_ATTR {
        const Vec3Lanes<V> v = vectors_at(base, from, component);
        has(set) ? set_vectors(add(v, vectors_at(out, to, component)), out, to, component)
                 : set_vectors(v, out, to, component);
      };
      const QuatLanes<V> q = rotations_at(base, from);
      has(parts.changed) ? set_rotations(multiply(q, rotations_at(out, to)), out, to)
                         : set_rotations(q, out, to);
      put_vectors(parts.moved, position_x);
      put_vectors(parts.scaled, scale_x);
    }
  }
  for (std::size_t morph = layout.first_morph(); morph < layout.size(); morph += lanes) {
    const V change = morph < layout.end() ? load_joints(out + morph) : splat<V>(0);
    store_joints(additive ? change : change + load_joints(rest + morph), out + morph);
  }
}

void combine(LocalPose pose, LocalPose other, float weight, std::span<const float> mask,
             bool additive) {
  for (std::size_t joint = 0; joint < pose.joint_count(); joint += lanes) {
    HWY_ALIGN float weights[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      weights[lane] = joint + lane < mask.size() ? weight * mask[joint + lane] : weight;
    }
    float* at = pose.values().data() + channel_of(joint);
    const auto from = load_joint(Tag(), at, group_joints);
    const auto to = load_joint(Tag(), other.values().data() + channel_of(joint), group_joints);
    const V share = hn::Load(Tag(), weights);
    store_joint(additive ? apply(from, to, share) : blend(from, to, share), at, group_joints);
  }
}

void compose(const Model& model, const float* values, Matrix* out) {
  const auto local_matrices = [values](JointRun run) HWY_ATTR {
    const JointLanes<V> local = load_joint(Tag(), values + run.channel, group_joints);
    return to_matrix(local, matrix_factor(local.rotation));
  };
  compose_joints(model, local_matrices, out);
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln {

namespace detail {
namespace {

HWY_EXPORT(sample);
HWY_EXPORT(combine);
HWY_EXPORT(compose);

bool fits(const Model& model, LocalPose pose) {
  return pose.joint_count() == model.joint_count() && pose.morphs().size() == model.morph_count() &&
         !pose.values().empty();
}

bool combine_poses(LocalPose pose, LocalPose other, float weight, std::span<const float> mask,
                   bool additive) {
  if (pose.joint_count() != other.joint_count() || pose.morphs().size() != other.morphs().size() ||
      (!mask.empty() && mask.size() < pose.joint_count()) || !std::isfinite(weight)) {
    return false;
  }
  HWY_DYNAMIC_DISPATCH(combine)(pose, other, weight, mask, additive);
  for (std::size_t i = 0; mask.empty() && i < pose.morphs().size(); ++i) {
    float& morph = pose.morphs()[i];
    morph = additive ? morph + other.morphs()[i] * weight : lerp(morph, other.morphs()[i], weight);
  }
  return true;
}

}  // namespace
}  // namespace detail

LocalPose::LocalPose(const Model& model, std::span<float> values) {
  if (values.size() < size_for(model)) return;
  values_ = values.first(size_for(model));
  joint_count_ = model.joint_count();
  morph_count_ = model.morph_count();
}

Transform LocalPose::joint(std::size_t index) const {
  return index < joint_count_ ? detail::read_joint(values_, index) : Transform{};
}

void LocalPose::set_joint(std::size_t index, const Transform& transform) {
  if (index < joint_count_) detail::write_joint(values_, index, transform);
}

std::span<float> LocalPose::morphs() const {
  return values_.subspan(detail::ChannelLayout{joint_count_}.first_morph(), morph_count_);
}

bool rest_pose(const Model& model, LocalPose out) {
  if (!detail::fits(model, out)) return false;
  std::copy(model.rest_values().begin(), model.rest_values().end(), out.values().begin());
  return true;
}

bool sample_clip(const Model& model, const Clip& clip, double time, LocalPose out) {
  using namespace detail;
  if (!clip.fits(model) || !fits(model, out)) return false;
  HWY_DYNAMIC_DISPATCH(sample)(model, clip, time, out.values().data());
  return true;
}

bool blend_pose(LocalPose pose, LocalPose other, float weight, std::span<const float> mask) {
  return detail::combine_poses(pose, other, weight, mask, false);
}

bool add_pose(LocalPose pose, LocalPose difference, float weight, std::span<const float> mask) {
  return detail::combine_poses(pose, difference, weight, mask, true);
}

bool model_matrices(const Model& model, LocalPose pose, std::span<Matrix> out) {
  using namespace detail;
  if (!fits(model, pose) || out.size() < model.joint_count()) return false;
  HWY_DYNAMIC_DISPATCH(compose)(model, pose.values().data(), out.data());
  return true;
}

}  // namespace animkiln
#endif
