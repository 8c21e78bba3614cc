#pragma once

#include "importers/compress/blocks/rows.h"
#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// The rows that `Motion` keeps for each joint.
enum MotionRow : std::size_t {
  /// The difference from rest, by `detail::Component`. The rotation is a quaternion whose sign
  /// never flips.
  change_rows = 0,
  /// The model-space matrix, row by row.
  matrix_rows = change_rows + detail::component_count,
  /// For each of that matrix's axes, what makes it a unit axis of the joint's rotation.
  unit_rows = matrix_rows + 12,
  /// Crossed with a small move of the children, this gives the turn that best makes it.
  aim_rows = unit_rows + 3,
  motion_rows = aim_rows + 3,
};

/// A span of the source, sampled `per_segment` times in each segment and at its end.
class Motion {
 public:
  Motion(const Rig& rig, const Span& span, std::size_t per_segment);

  const Rig& rig() const { return rig_; }
  const Span& span() const { return span_; }
  std::size_t per_segment() const { return per_segment_; }
  /// The farthest that any joint's shell gets from the origin along an axis.
  float extent() const { return extent_; }

  ConstRows joint(std::size_t index) const { return table_.rows(index * motion_rows); }
  /// Each weight's difference from rest.
  ConstRows morphs() const { return table_.rows(rig_.joints.size() * motion_rows); }

 private:
  void record(std::size_t sample, const source::Pose& pose);

  const Rig& rig_;
  Span span_;
  std::size_t per_segment_;
  float extent_ = 0;
  RowTable table_;
};

}  // namespace animkiln::importers
