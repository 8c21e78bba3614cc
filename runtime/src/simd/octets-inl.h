// Loads and stores for the kernels of one character, in which neighbouring joints fill the lanes.
#if defined(ANIMKILN_SIMD_OCTETS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_SIMD_OCTETS_INL_H
#undef ANIMKILN_SIMD_OCTETS_INL_H
#else
#define ANIMKILN_SIMD_OCTETS_INL_H
#endif

#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

using JointTag = hn::CappedTag<float, octet_joints>;
using Joints = hn::Vec<JointTag>;
inline constexpr std::size_t joint_lanes = hn::MaxLanes(JointTag());

HWY_INLINE Joints load_joints(const float* at) { return hn::LoadU(JointTag(), at); }
HWY_INLINE void store_joints(Joints values, float* at) { hn::StoreU(values, JointTag(), at); }

HWY_INLINE QuatLanes<Joints> rotations_at(const float* pose, std::size_t joint) {
  return load_rotation(JointTag(), pose + channel_of(joint), group_joints);
}

HWY_INLINE Vec3Lanes<Joints> vectors_at(const float* pose, std::size_t joint, Component first) {
  const float* at = pose + channel_of(joint, first);
  return {load_joints(at), load_joints(at + group_joints), load_joints(at + 2 * group_joints)};
}

HWY_INLINE void set_rotations(const QuatLanes<Joints>& q, float* pose, std::size_t joint) {
  store_rotation(q, pose + channel_of(joint), group_joints);
}

HWY_INLINE void set_vectors(const Vec3Lanes<Joints>& v, float* pose, std::size_t joint,
                            Component first) {
  float* at = pose + channel_of(joint, first);
  store_joints(v.x, at);
  store_joints(v.y, at + group_joints);
  store_joints(v.z, at + 2 * group_joints);
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
