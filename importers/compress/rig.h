#pragma once

#include <array>
#include <vector>

#include "importers/compress/compress.h"
#include "runtime/src/simd/channels.h"

namespace animkiln::importers {

/// It stands for any error that is larger or is no number, and fits a float.
inline constexpr double past_measuring = 1e30;

/// What the compressor needs to know of a skeleton, for one clip.
struct Rig {
  struct Joint {
    int parent = -1;
    std::size_t subtree_end = 0;
    std::vector<std::size_t> children;
    std::size_t farthest = 0;  ///< The descendant at the end of the longest chain, or itself.
    Transform rest;
    Vec3 scale_unit;  ///< How much the scale changes when its channel changes by 1.
    /// The points that error is measured at, along each of the joint's own axes.
    std::array<float, 3> shell{};

    /// How far those points move, at most, between two model-space matrices that differ by `off`.
    double shell_error(const glm::dmat4x3& off) const;
  };

  Rig(const source::Model& model, const source::Clip& clip, const CompressSettings& settings);

  /// The pose whose error counts: the clip's own, or an additive clip's applied to the rest pose.
  source::Pose whole_pose(double time) const;

  const source::Model& model;
  const source::Clip& clip;
  source::Pose rest;
  detail::ChannelLayout layout;
  std::vector<Joint> joints;
};

}  // namespace animkiln::importers
