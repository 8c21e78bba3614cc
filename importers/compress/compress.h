#pragma once

#include <animkiln/bundle_builder.h>
#include <animkiln/clip.h>

#include <compare>
#include <cstdint>
#include <vector>

#include "importers/compress/for_each.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// The compressor's memory grows with frames times joints. Work runs side by side only while that
/// stays within this sum.
inline constexpr std::size_t joint_frames_in_flight = 1'000'000;

/// The most frames times joints and morph weights in one clip. An hour of 200 joints at 120 frames
/// a second has 86 million.
inline constexpr std::size_t max_joint_frames = 128'000'000;

/// The largest error of a morph weight.
inline constexpr float morph_tolerance = 0.001F;

class MeshMeter;

struct CompressSettings {
  double tolerance_mm = 0.1;
  bool exact = false;  ///< Holds the tolerance at all times, not only at frames and half frames.
  /// How far from each joint the error is measured. Empty means 3 cm for all.
  std::vector<double> shell_mm;
  ClipCodec codec = ClipCodec::compact;
  /// If given, the clip also records its error on these meshes, which the search does not see.
  const MeshMeter* meshes = nullptr;
};

/// The frames a second of a clip: those that it states, the grid that its keys follow, or 30.
double frame_rate(const source::Clip& clip);

/// A clip's frames, times its joints and morph weights.
double joint_frames(const source::Model& model, const source::Clip& clip);

/// Where a clip is furthest from its source.
struct WorstError {
  double amount = 0;
  double time = 0;
  std::size_t index = 0;  ///< Of the joint or the morph weight.
  bool off_grid = false;  ///< At a key between the frames and half frames.
};

struct ClipErrors {
  WorstError joint;  ///< In metres.
  WorstError morph;
  double any_time = 0;  ///< Of the joints, between frames too.
  double mesh = 0;      ///< Of the vertices, between frames too.
};

struct CompressedClip : EncodedAsset {
  ClipErrors errors;
};

/// Compresses a clip of `model` that has passed the checks. The result does not depend on how
/// `for_each` shares the work out, and several threads may call it at once.
CompressedClip compress_clip(const source::Model& model, const source::Clip& clip,
                             const CompressSettings& settings,
                             const ForEach& for_each = one_by_one);

/// A hash of all that `compress_clip` depends on, the codec's version included, for far less work.
struct ClipKey {
  std::uint64_t low = 0, high = 0;
  auto operator<=>(const ClipKey&) const = default;
};
ClipKey clip_key(const source::Model& model, const source::Clip& clip,
                 const CompressSettings& settings);

}  // namespace animkiln::importers
