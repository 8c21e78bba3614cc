#include <animkiln/pose_batch.h>

#include "runtime/src/codec/blocks/blocks.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/codec/blocks/decode.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "runtime/src/codec/blocks/decode-inl.h"
#include "runtime/src/codec/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

struct DecodedChannels {
  HWY_INLINE QuatLanes<Joints> rotations(std::size_t joint) const {
    return unproject(rotations_at(channels, joint), weight, spins);
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(std::size_t joint, Component first) const {
    return times(vectors_at(channels, joint, first), weight);
  }
  HWY_INLINE Joints morphs(std::size_t morph) const {
    return load_joints(channels + first_morph + morph) * weight;
  }

  Joints weight;
  const float* channels;
  std::size_t first_morph;
  bool spins;
};

HWY_INLINE void clear_parts(const WeightedSum& sum, float* channels) {
  const Joints zero = splat<Joints>(0);
  const Activity parts = *sum.parts;
  const ChannelLayout layout = sum.layout;
  for (std::size_t joint = 0; joint < layout.joints; joint += joint_lanes) {
    if (!parts.changed.touches(joint)) continue;
    set_rotations({zero, zero, zero, zero}, channels, joint);
    if (parts.moved.touches(joint)) set_vectors({zero, zero, zero}, channels, joint, position_x);
    if (parts.scaled.touches(joint)) set_vectors({zero, zero, zero}, channels, joint, scale_x);
  }
  for (std::size_t morph = layout.first_morph(); morph < layout.end(); morph += joint_lanes)
    store_joints(zero, channels + morph);
}

void sample_blocks(const Clip& clip, double time, float weight, const WeightedSum& sum) {
  const BlockCursor cursor = locate_block(PoseAccess::keys(clip), time);
  float* channels = sum.is_empty ? sum.values : sum.spare;
  clear_parts(sum, channels);
  decode_block<1>(cursor, channels);
  add_to_sum(DecodedChannels{splat<Joints>(weight), channels, sum.layout.first_morph(),
                             PoseAccess::spins(clip)},
             sum);
}

/// Scattering each lane's channels into the buffer transposes them for free.
void decode_each(const ClipSample* samples, float* buffer) {
  constexpr std::size_t lanes = hn::MaxLanes(hn::CappedTag<float, pose_batch_size>());
  BlockCursor cursors[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (samples[lane].keys == nullptr) continue;
    cursors[lane] = locate_block(*samples[lane].keys, samples[lane].time);
    hwy::Prefetch(cursors[lane].block);
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (cursors[lane].block != nullptr) decode_block<lanes>(cursors[lane], buffer + lane);
  }
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(sample_blocks);
HWY_EXPORT(decode_each);

}  // namespace

constinit const Codec blocks_codec{
    .validate = validate_blocks,
    .sample =
        [](const Clip& clip, double time, float weight, const WeightedSum& sum) {
          HWY_DYNAMIC_DISPATCH(sample_blocks)(clip, time, weight, sum);
        },
    .decode_lanes = [](const ClipSample* samples,
                       float* buffer) { HWY_DYNAMIC_DISPATCH(decode_each)(samples, buffer); },
};

}  // namespace animkiln::detail
#endif
