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

#include "runtime/src/simd/lanes-inl.h"

// One character at a time: a group of joints fills the lanes.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, group_joints>;
using V = hn::Vec<Tag>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());

/// What an additive clip differs from: a group of joints that do nothing.
constexpr std::array<float, group_channels> identity_group = [] {
  std::array<float, group_channels> group{};
  for (const Component component : {rotation_w, scale_x, scale_y, scale_z})
    std::fill_n(&group[channel_of(0, component)], group_joints, 1.0F);
  return group;
}();

/// For a few kilobytes, this beats `memset`.
HWY_INLINE void clear(float* values, ChannelLayout layout) {
  const V zero = splat<V>(0);
  for (std::size_t group = 0; group < layout.first_morph(); group += group_channels) {
    HWY_UNROLL(20)
    for (std::size_t i = 0; i < group_channels; i += lanes)
      hn::StoreU(zero, Tag(), values + group + i);
  }
  for (std::size_t i = layout.first_morph(); i < layout.size(); i += lanes)
    hn::StoreU(zero, Tag(), values + i);
}

void sample(const Model& model, const Clip& clip, double time, float* out) {
  const ChannelLayout layout = PoseAccess::layout(model);
  clear(out, layout);
  codecs[PoseAccess::codec(clip)]->decode({&PoseAccess::keys(clip), time}, out);

  // In a loop of its own, each division overlaps the next.
  const bool spins = PoseAccess::spins(clip);
  for (std::size_t joint = 0; joint < layout.joints; joint += lanes) {
    float* at = out + channel_of(joint);
    store_rotation(unproject(load_rotation(Tag(), at, group_joints), splat<V>(1), spins), at,
                   group_joints);
  }

  const float* rest = model.rest_values().data();
  const bool additive = clip.additive();
  for (std::size_t joint = 0; joint < layout.joints; joint += lanes) {
    float* at = out + channel_of(joint);
    const float* base = additive ? identity_group.data() : rest + channel_of(joint);
    store_rotation(
        multiply(load_rotation(Tag(), base, group_joints), load_rotation(Tag(), at, group_joints)),
        at, group_joints);
    HWY_UNROLL(6)
    for (std::size_t i = position_x * group_joints; i < group_channels; i += group_joints)
      hn::StoreU(hn::LoadU(Tag(), base + i) + hn::LoadU(Tag(), at + i), Tag(), at + i);
  }
  if (additive) return;
  for (std::size_t morph = layout.first_morph(); morph < layout.end(); ++morph) {
    out[morph] += rest[morph];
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

/// Sums in the same order as the crowd's kernel, four columns at once.
HWY_INLINE void put_under(const Matrix& parent, Matrix& child) {
#if HWY_TARGET == HWY_SCALAR
  child = parent * child;
#else
  const hn::Full128<float> d;
  const auto x = hn::Load(d, child.rows[0]);
  const auto y = hn::Load(d, child.rows[1]);
  const auto z = hn::Load(d, child.rows[2]);
  for (int row = 0; row < 3; ++row) {
    const float* p = parent.rows[row];
    const auto moved = hn::IfThenZeroElse(hn::FirstN(d, 3), hn::Load(d, p));
    hn::Store(hn::Set(d, p[0]) * x + hn::Set(d, p[1]) * y + hn::Set(d, p[2]) * z + moved, d,
              child.rows[row]);
  }
#endif
}

void compose(const Model& model, const float* values, Matrix* out) {
  const std::size_t count = model.joint_count();
  for (std::size_t joint = 0; joint < count; joint += lanes) {
    Matrix spare;
    Matrix* targets[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      targets[lane] = joint + lane < count ? out + joint + lane : &spare;
    }
    const JointLanes<V> locals = load_joint(Tag(), values + channel_of(joint), group_joints);
    store_matrices(to_matrix(locals, matrix_factor(locals.rotation)), targets, 0);
  }
  const std::int16_t* parents = model.parents().data();
  for (std::size_t joint = 0; joint < count; ++joint) {
    if (parents[joint] >= 0) put_under(out[parents[joint]], out[joint]);
  }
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
