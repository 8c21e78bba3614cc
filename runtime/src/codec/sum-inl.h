// How any source of weighted differences joins a `WeightedSum`.
#if defined(ANIMKILN_CODEC_SUM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_CODEC_SUM_INL_H
#undef ANIMKILN_CODEC_SUM_INL_H
#else
#define ANIMKILN_CODEC_SUM_INL_H
#endif

#include "runtime/src/codec/codec.h"
#include "runtime/src/simd/octets-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

template <bool Adds, class Source>
HWY_INLINE void sum_parts(const Source& source, const WeightedSum& sum) {
  float* const out = sum.values;
  const Activity& parts = *sum.parts;
  const ChannelLayout layout = sum.layout;
  for_each_run(parts.changed, layout.joints, [&](JointRun run) HWY_ATTR {
    const ScaledQuat<Joints> q = source.rotations(run);
    set_rotations(Adds ? add_nearer(rotations_at(out, run), q) : times(q), out, run);
  });
  const auto put_vectors = [&](const JointSet& joints, Component first) HWY_ATTR {
    if (joints.empty()) return;
    for_each_run(joints, layout.joints, [&](JointRun run) HWY_ATTR {
      const Vec3Lanes<Joints> v = source.vectors(run, first);
      set_vectors(Adds ? add(vectors_at(out, run, first), v) : v, out, run, first);
    });
  };
  put_vectors(parts.moved, position_x);
  put_vectors(parts.scaled, scale_x);
  for (std::size_t morph = 0; morph < layout.morphs; morph += joint_lanes) {
    float* at = out + layout.first_morph() + morph;
    store_joints(Adds ? load_joints(at) + source.morphs(morph) : source.morphs(morph), at);
  }
}

/// `source` gives `rotations(run)`, `vectors(run, component)` and `morphs(morph)`, weighted.
template <class Source>
HWY_INLINE void add_to_sum(const Source& source, const WeightedSum& sum) {
  sum.is_empty ? sum_parts<false>(source, sum) : sum_parts<true>(source, sum);
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
