#include "runtime/src/codec/blocks/blocks.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/codec/blocks/decode.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/codec/blocks/decode-inl.h"
#include "runtime/src/codec/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

struct DecodedChannels {
  HWY_INLINE ScaledQuat<Joints> rotations(JointRun run) const {
    return unproject(rotations_at(channels, run), weight, spins);
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(JointRun run, Component first) const {
    return times(vectors_at(channels, run, first), weight);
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
  const ChannelLayout layout = sum.layout;
  for_each_run(sum.parts->changed, layout.joints, [&](JointRun run) HWY_ATTR {
    set_rotations({zero, zero, zero, zero}, channels, run);
  });
  const auto clear_vectors = [&](const JointSet& joints, Component first) HWY_ATTR {
    if (joints.empty()) return;
    for_each_run(joints, layout.joints, [&](JointRun run) HWY_ATTR {
      set_vectors({zero, zero, zero}, channels, run, first);
    });
  };
  clear_vectors(sum.parts->moved, position_x);
  clear_vectors(sum.parts->scaled, scale_x);
  for (std::size_t morph = layout.first_morph(); morph < layout.end(); morph += joint_lanes)
    store_joints(zero, channels + morph);
}

void sample_blocks(const Clip& clip, KeyCursor cursor, float weight, const WeightedSum& sum) {
  float* channels = sum.is_empty ? sum.values : sum.spare;
  clear_parts(sum, channels);
  decode_block(cursor, channels);
  add_to_sum(DecodedChannels{splat<Joints>(weight), channels, sum.layout.first_morph(),
                             PoseAccess::spins(clip)},
             sum);
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(sample_blocks);

}  // namespace

constinit const Codec blocks_codec{
    .validate = validate_blocks,
    .locate = locate_block,
    .sample =
        [](const Clip& clip, KeyCursor cursor, float weight, const WeightedSum& sum) {
          HWY_DYNAMIC_DISPATCH(sample_blocks)(clip, cursor, weight, sum);
        },
};

}  // namespace animkiln::detail
#endif
