// Where a batch's passes get weighted poses from, one character to a lane. Each source gives
// the parts of a joint and the morph weights, as differences from the rest pose.
#if defined(ANIMKILN_POSE_BATCH_SOURCES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_BATCH_SOURCES_INL_H
#undef ANIMKILN_POSE_BATCH_SOURCES_INL_H
#else
#define ANIMKILN_POSE_BATCH_SOURCES_INL_H
#endif

#include <animkiln/pose_batch.h>

#include "runtime/src/pose/activity.h"
#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

using Tag = hn::CappedTag<float, pose_batch_size>;
using V = hn::Vec<Tag>;
using Joint = JointLanes<V>;
inline constexpr std::size_t lanes = hn::MaxLanes(Tag());
/// From one component of a joint to the next, in a buffer.
inline constexpr std::size_t buffer_stride = group_joints * lanes;

/// Which of a changed joint's rows hold anything, besides its rotation.
struct Parts {
  HWY_INLINE Parts(const Activity& activity, std::size_t joint)
      : position(activity.moved.has(joint)), scale(activity.scaled.has(joint)) {}

  bool position;
  bool scale;
};

/// No difference at all, with a rotation of length `w`.
HWY_INLINE Joint unchanged(float w) {
  const V zero = splat<V>(0);
  return {{zero, zero, zero, splat<V>(w)}, {zero, zero, zero}, {zero, zero, zero}};
}

HWY_INLINE Joint sum(const Joint& a, const Joint& b) {
  return {add_nearer(a.rotation, b.rotation), add(a.position, b.position), add(a.scale, b.scale)};
}

HWY_INLINE Joint choose(hn::Mask<Tag> mask, const Joint& a, const Joint& b) {
  return {choose(mask, a.rotation, b.rotation), choose(mask, a.position, b.position),
          choose(mask, a.scale, b.scale)};
}

HWY_INLINE Vec3Lanes<V> load_rows(const float* buffer, std::size_t joint, Component first) {
  const float* at = buffer + channel_of(joint, first) * lanes;
  return {hn::Load(Tag(), at), hn::Load(Tag(), at + buffer_stride),
          hn::Load(Tag(), at + 2 * buffer_stride)};
}

/// A buffer of decoded clips, times each lane's weight.
struct Samples {
  HWY_INLINE QuatLanes<V> rotation(std::size_t index) const {
    const auto [x, y, z] = load_rows(buffer, index, rotation_x);
    const V h =
        spins ? hn::Load(Tag(), buffer + channel_of(index, rotation_w) * lanes) : splat<V>(0);
    return unproject<V>({x, y, z, h}, weight, spins);
  }
  HWY_INLINE Vec3Lanes<V> vector(std::size_t index, Component first) const {
    return times(load_rows(buffer, index, first), weight);
  }
  HWY_INLINE V morph(std::size_t channel) const {
    return hn::Load(Tag(), buffer + channel * lanes) * weight;
  }

  V weight;
  const float* buffer;
  bool spins;
};

struct SamplePair {
  HWY_INLINE QuatLanes<V> rotation(std::size_t index) const {
    return add_nearer(a.rotation(index), b.rotation(index));
  }
  HWY_INLINE Vec3Lanes<V> vector(std::size_t index, Component first) const {
    return add(a.vector(index, first), b.vector(index, first));
  }
  HWY_INLINE V morph(std::size_t channel) const { return a.morph(channel) + b.morph(channel); }

  Samples a;
  Samples b;
};

/// A slot's sums times `factor`. A lane that is not `filled` may hold anything, and reads as no
/// difference, with a rotation of length `empty_w`.
struct Sums {
  HWY_INLINE V element(std::size_t channel) const {
    return hn::IfThenElseZero(filled, hn::Load(Tag(), buffer + channel * lanes) * factor);
  }
  HWY_INLINE QuatLanes<V> rotation(std::size_t index) const {
    const auto [x, y, z] = vector(index, rotation_x);
    return {x, y, z,
            hn::IfThenElse(filled, element(channel_of(index, rotation_w)), splat<V>(empty_w))};
  }
  HWY_INLINE Vec3Lanes<V> vector(std::size_t index, Component first) const {
    return {element(channel_of(index, first)), element(channel_of(index, first + 1)),
            element(channel_of(index, first + 2))};
  }
  HWY_INLINE V morph(std::size_t channel) const { return element(channel); }

  V factor;
  hn::Mask<Tag> filled;
  const float* buffer;
  float empty_w;
};

/// A slot's mean pose, normalised, times each lane's weight.
struct Normalized {
  HWY_INLINE QuatLanes<V> rotation(std::size_t index) const {
    return with_length(mean.rotation(index), weight);
  }
  HWY_INLINE Vec3Lanes<V> vector(std::size_t index, Component first) const {
    return times(mean.vector(index, first), weight);
  }
  HWY_INLINE V morph(std::size_t channel) const { return mean.morph(channel) * weight; }

  Sums mean;
  V weight;
};

/// A slot's mean pose, on its way to the matrices.
struct Settled {
  HWY_INLINE QuatLanes<V> rotation(std::size_t index) const {
    const QuatLanes<V> q = mean.rotation(index);
    return choose(is_rounded, exact_if_unturned(q), q);
  }
  HWY_INLINE Vec3Lanes<V> vector(std::size_t index, Component first) const {
    return mean.vector(index, first);
  }
  HWY_INLINE V morph(std::size_t channel) const { return mean.morph(channel); }

  Sums mean;
  hn::Mask<Tag> is_rounded;  ///< The lanes whose weights may not sum to exactly 1.
};

template <class Source>
HWY_INLINE Joint read(const Source& source, std::size_t joint, Parts parts) {
  Joint change = unchanged(0);
  change.rotation = source.rotation(joint);
  if (parts.position) change.position = source.vector(joint, position_x);
  if (parts.scale) change.scale = source.vector(joint, scale_x);
  return change;
}

HWY_INLINE void write(const Joint& change, float* buffer, std::size_t joint, Parts parts) {
  store_joint(change, buffer + channel_of(joint) * lanes, buffer_stride, parts.position,
              parts.scale);
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
