#include <animkiln/pose_batch.h>

#include "runtime/src/codec/blocks/blocks.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/codec/blocks/decode.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "runtime/src/codec/blocks/decode-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

void decode_one(ClipSample sample, float* channels) {
  decode_block<1>(locate_block(*sample.keys, sample.time), channels);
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

HWY_EXPORT(decode_one);
HWY_EXPORT(decode_each);

}  // namespace

constinit const Codec blocks_codec{
    .validate = validate_blocks,
    .decode = [](ClipSample sample,
                 float* channels) { HWY_DYNAMIC_DISPATCH(decode_one)(sample, channels); },
    .decode_lanes = [](const ClipSample* samples,
                       float* buffer) { HWY_DYNAMIC_DISPATCH(decode_each)(samples, buffer); },
};

}  // namespace animkiln::detail
#endif
