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

/// Where a time lies among a clip's keyframes.
struct KeyCursor {
  const std::byte* at;
  std::uint32_t bytes;  ///< How much is worth prefetching from there.
  float fraction;       ///< From 0 to 1.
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
  /// The time is in seconds, and is clamped to the clip. NaN counts as 0.
  KeyCursor (*locate)(const ClipKeys& keys, double time);
  /// Adds the clip to a sum, with rotations of the length `weight`.
  void (*sample)(const Clip& clip, KeyCursor cursor, float weight, const WeightedSum& sum);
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
