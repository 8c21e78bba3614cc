#pragma once

#include <span>

#include "runtime/src/graph/library.h"

namespace animkiln::detail {

struct Playback;

/// How the clips of a blend keep in step by their markers. A *position* counts the intervals
/// passed, and its fraction is the way through the current one. Each clip has a track.
class MarkerSync {
 public:
  /// A null clip takes no part. Stays empty unless the others have a name in common.
  void bind(std::span<const BoundClip* const> clips);

  bool empty() const { return tracks_.empty(); }
  bool has_track(std::size_t track) const { return !tracks_[track].empty(); }
  /// The intervals after which the names repeat, and after which all of the clips do.
  double stride() const { return stride_; }
  double period() const { return period_; }
  /// From 0 up to the period.
  double wrapped(double position) const;

  /// In seconds of the clip, counted on through its loops.
  double time_at(std::size_t track, double position) const;
  double position_at(std::size_t track, double time) const;
  /// Of the interval that starts at this whole position.
  double length(std::size_t track, double interval) const {
    return time_at(track, interval + 1) - time_at(track, interval);
  }
  double mean_length(std::size_t track) const {
    const Vector<double>& times = tracks_[track];
    return (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  }

 private:
  /// The times of the markers that a clip passes until it repeats, and then of the first again.
  Vector<Vector<double>> tracks_;
  double stride_ = 1;
  double period_ = 1;
};

/// Seeks one node to the interval and fraction that another is at, or else to its phase.
void synchronise(const Playback& playback, RecordId from, RecordId to);

}  // namespace animkiln::detail
