// Loads and stores for the kernels of one character, in which neighbouring joints fill the lanes.
#if defined(ANIMKILN_SIMD_OCTETS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_SIMD_OCTETS_INL_H
#undef ANIMKILN_SIMD_OCTETS_INL_H
#else
#define ANIMKILN_SIMD_OCTETS_INL_H
#endif

#include <span>

#include "runtime/src/pose/activity.h"
#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

using JointTag = hn::CappedTag<float, octet_joints>;
using Joints = hn::Vec<JointTag>;
inline constexpr std::size_t joint_lanes = hn::MaxLanes(JointTag());

HWY_INLINE Joints load_joints(const float* at) { return hn::LoadU(JointTag(), at); }
HWY_INLINE void store_joints(Joints values, float* at) { hn::StoreU(values, JointTag(), at); }

/// A mask's weights from a joint on. An empty mask covers everything.
HWY_INLINE Joints load_mask(std::span<const float> mask, std::size_t joint) {
  if (mask.empty()) return splat<Joints>(1);
  if (joint + joint_lanes <= mask.size()) return load_joints(&mask[joint]);
  float last[joint_lanes] = {};
  for (std::size_t i = joint; i < mask.size(); ++i) last[i - joint] = mask[i];
  return load_joints(last);
}

/// The joints in the lanes. Its `channel` is that of `first`.
struct JointRun {
  std::size_t first;
  std::size_t channel;
};

/// Calls `visit(JointRun)` for each octet that the set touches.
template <class Visit>
HWY_INLINE void for_each_run(const JointSet& set, std::size_t joints, const Visit& visit) {
  for (std::size_t group = 0, channel = 0; group < joints;
       group += group_joints, channel += group_channels) {
    const unsigned bits = set.group_from(group);
    HWY_UNROLL(2)
    for (std::size_t octet = 0; octet < group_joints; octet += octet_joints) {
      if ((bits >> octet & 0xff) == 0 || group + octet >= joints) continue;
      for (std::size_t i = octet; i < octet + octet_joints; i += joint_lanes)
        visit(JointRun{group + i, channel + i});
    }
  }
}

HWY_INLINE QuatLanes<Joints> rotations_at(const float* pose, JointRun run) {
  return load_rotation(JointTag(), pose + run.channel, group_joints);
}

HWY_INLINE Vec3Lanes<Joints> vectors_at(const float* pose, JointRun run, Component first) {
  const float* at = pose + run.channel + first * group_joints;
  return {load_joints(at), load_joints(at + group_joints), load_joints(at + 2 * group_joints)};
}

HWY_INLINE void set_rotations(const QuatLanes<Joints>& q, float* pose, JointRun run) {
  store_rotation(q, pose + run.channel, group_joints);
}

HWY_INLINE void set_vectors(const Vec3Lanes<Joints>& v, float* pose, JointRun run,
                            Component first) {
  float* at = pose + run.channel + first * group_joints;
  store_joints(v.x, at);
  store_joints(v.y, at + group_joints);
  store_joints(v.z, at + 2 * group_joints);
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
