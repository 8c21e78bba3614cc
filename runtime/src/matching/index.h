#pragma once

#include <animkiln/matcher.h>

#include <array>
#include <cstdint>
#include <limits>
#include <span>

namespace animkiln::detail {

/// The future's offsets and then its facings, as x and z, come first: they rule out the most. The
/// ankles' positions, their velocities and the hips' velocity follow.
inline constexpr std::size_t feature_count = 27;
inline constexpr std::size_t trajectory_features = 12;
using Features = std::array<float, feature_count>;

inline constexpr std::size_t small_box = 16;
inline constexpr std::size_t large_box = 64;
inline constexpr std::size_t smalls_in_large = large_box / small_box;
/// Large boxes are stored this many side by side.
inline constexpr std::size_t large_tile = 16;

inline constexpr std::uint8_t frame_may_be_chosen = 4;
inline constexpr std::uint32_t no_frame = ~std::uint32_t{0};

/// A matcher's arrays, in place. Each is padded to whole tiles, and a box that holds no frame to
/// choose lies far from any query.
struct MatchIndex {
  explicit MatchIndex(const Matcher& matcher);
  MatchIndex() = default;

  std::span<const float> offsets;
  std::span<const float> scales;
  std::span<const float> features;      ///< [small box][feature][frame]
  std::span<const float> small_bounds;  ///< [large box][feature][low, high][small box]
  std::span<const float> large_bounds;  ///< [tile][feature][low, high][large box]
  std::span<const std::uint8_t> flags;
  std::span<const std::uint32_t> tags;

  std::size_t large_boxes() const { return (flags.size() + large_box - 1) / large_box; }
  std::size_t tiles() const { return (large_boxes() + large_tile - 1) / large_tile; }

  static std::size_t place(std::size_t frame, std::size_t feature) {
    return (frame / small_box * feature_count + feature) * small_box + frame % small_box;
  }
  Features features_of(std::size_t frame) const;
  /// Replaces the trajectory's features.
  void set_future(Features& query, const Trajectory& future) const;
  Trajectory future_of(std::size_t frame) const;
};

struct FrameRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct MatchQuery {
  Features features{};
  std::uint32_t required_tags = 0;
  std::uint32_t excluded_tags = 0;
  std::array<FrameRange, 2> skipped{};  ///< Two, for a stretch across a loop's seam.

  bool allows(const MatchIndex& index, std::uint32_t frame) const {
    const std::uint32_t tags = index.tags.empty() ? 0 : index.tags[frame];
    return (index.flags[frame] & frame_may_be_chosen) != 0 && (tags & excluded_tags) == 0 &&
           (tags & required_tags) == required_tags;
  }
  bool skips(std::uint32_t frame) const {
    return (frame >= skipped[0].begin && frame < skipped[0].end) ||
           (frame >= skipped[1].begin && frame < skipped[1].end);
  }
};

struct Match {
  std::uint32_t frame = no_frame;
  float cost = std::numeric_limits<float>::infinity();
};

/// The squared distance, with the bits that a search gives it.
float match_cost(const MatchIndex& index, const Features& query, std::size_t frame);

/// The first of the cheapest frames, if it is cheaper than `best`, and otherwise `best`.
Match search(const MatchIndex& index, const MatchQuery& query, Match best);
/// The same without the boxes, to measure and test them against.
Match search_exhaustively(const MatchIndex& index, const MatchQuery& query, Match best);

}  // namespace animkiln::detail
