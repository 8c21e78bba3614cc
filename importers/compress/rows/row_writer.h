#pragma once

#include <span>
#include <vector>

#include "importers/compress/rows/row_plan.h"
#include "importers/write/clip_writer.h"
#include "runtime/src/codec/rows/format.h"

namespace animkiln::importers {

/// Lays a clip out in rows (see the runtime's `rows/format.h`).
class RowWriter {
 public:
  /// A part of a joint counts as still, or as at rest, while that moves no point `noise` metres.
  RowWriter(const Rig& rig, std::span<const RowSpan> plan, double noise, const ForEach& for_each);

  std::size_t size(detail::RotationFormat rotations) const;
  void write(detail::RotationFormat rotations, EncodedMotion& motion) const;

 private:
  /// For each joint's rotation, position and scale, and then for each morph weight.
  using Flags = std::vector<std::uint8_t>;
  struct Layout {
    detail::RowsHeader header;
    std::vector<detail::TrackPlace> places;
  };

  source::Pose change_at(double time) const;
  void mark_differences(const source::Pose& a, const source::Pose& b, Flags& flags) const;
  bool any_in_track(const Flags& flags, std::size_t track) const;
  Layout lay_out(detail::RotationFormat rotations) const;
  source::Pose row_at(double time, const source::Pose& before) const;
  void round_rotations(source::Pose& row) const;
  void write_tracks(const Layout& layout, const source::Pose& row, bool varying,
                    std::uint8_t* out) const;

  const Rig& rig_;
  std::span<const RowSpan> plan_;
  const ForEach& for_each_;
  detail::TrackLayout tracks_;
  double angle_noise_ = 0;              ///< For rotations and scales.
  std::vector<double> position_noise_;  ///< For each joint, in its parent's units.
  source::Pose first_;
  Flags varies_;
  Flags leaves_rest_;
};

}  // namespace animkiln::importers
