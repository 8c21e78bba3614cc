#pragma once

#include <animkiln/clip.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/src/simd/channels.h"

namespace animkiln::schema {
struct Clip;
}

// A codec is a way to store a clip's keyframes. It decodes to channels (see `channels.h`), each as
// its difference from the rest pose, with rotations as `unproject` takes them.
namespace animkiln::detail {

/// A clip at a time in seconds, which is clamped to the clip. NaN counts as 0.
struct ClipSample {
  const ClipKeys* keys = nullptr;
  double time = 0;
};

struct Codec {
  /// Nothing if decoding could leave the clip or the pose, or give a number that is not finite.
  /// The rest of the clip has been checked.
  std::optional<ClipKeys> (*validate)(const schema::Clip& clip, ChannelLayout layout);
  /// Writes the channels that the clip stores, and leaves the others, which hold 0.
  void (*decode)(ClipSample sample, float* channels);
  /// The same for a batch, into `buffer[channel * lanes + lane]`. There is a sample for each lane
  /// of the chosen SIMD target, up to `pose_batch_size`. One without keys is skipped.
  void (*decode_lanes)(const ClipSample* samples, float* buffer);
};

extern const Codec blocks_codec;

/// By the schema's `ClipCodec`.
inline constexpr const Codec* codecs[] = {
    &blocks_codec,
};

/// Past this, squares and products of a clip's numbers could overflow.
inline constexpr float largest_clip_value = 1e15F;

}  // namespace animkiln::detail
