#pragma once

#include <animkiln/clip.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/src/pose/activity.h"
#include "runtime/src/simd/channels.h"

namespace animkiln::schema {
struct Clip;
}

// A codec is a way to store a clip's keyframes. It decodes to channels (see `channels.h`), each as
// its difference from the rest pose.
namespace animkiln::detail {

/// A clip at a time in seconds, which is clamped to the clip. NaN counts as 0.
struct ClipSample {
  const ClipKeys* keys = nullptr;
  double time = 0;
};

/// One character's sum of weighted differences, laid out as a `LocalPose`.
struct WeightedSum {
  ChannelLayout layout;
  /// `values` holds the octets that these touch, and the morphs. A codec may write others too.
  const Activity* parts = nullptr;
  float* values = nullptr;
  float* spare = nullptr;  ///< As many floats again, unless the sum is empty.
  bool is_empty = true;    ///< `values` may hold anything, and is written over.
};

struct Codec {
  /// Nothing if decoding could leave the clip or the pose, or give a number that is not finite.
  /// The rest of the clip has been checked.
  std::optional<ClipKeys> (*validate)(const schema::Clip& clip, ChannelLayout layout);
  /// Adds the clip at a time to a sum. Its rotations have the length `weight`.
  void (*sample)(const Clip& clip, double time, float weight, const WeightedSum& sum);
  /// Optional: decodes a batch into `buffer[channel * lanes + lane]`, with rotations as `unproject`
  /// takes them. It leaves the channels that a clip does not store. There is a sample for each lane
  /// of the chosen SIMD target, up to `pose_batch_size`. One without keys is skipped.
  void (*decode_lanes)(const ClipSample* samples, float* buffer);
};

extern const Codec blocks_codec;
extern const Codec rows_codec;

/// By the schema's `ClipCodec`.
inline constexpr const Codec* codecs[] = {
    &blocks_codec,
    &rows_codec,
};

/// Past this, squares and products of a clip's numbers could overflow.
inline constexpr float largest_clip_value = 1e15F;

}  // namespace animkiln::detail
