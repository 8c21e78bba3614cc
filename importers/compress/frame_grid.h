#pragma once

#include <animkiln/playback.h>

#include <vector>

#include "importers/source/model.h"

// Which times a source clip calls its frames.
namespace animkiln::importers {

/// How far two times can lie apart and be the same: key times are often floats.
inline double time_slack(double time) { return time_epsilon + time * 2e-7; }
/// The same for keys that a range may have moved, which keep the rounding of their later times.
inline double moved_time_slack(double time) { return time_slack(time + 60); }

struct FrameGrid {
  double rate = 30;
  double origin = 0;  ///< The time of one of its frames.
};

FrameGrid frame_grid(const source::Clip& clip);

/// Whether the frames are unclear: the keys follow a grid that misses time 0, or are few and follow
/// none that is usual.
bool frames_in_doubt(const source::Clip& clip);

/// The keys that shape the clip between its ends.
std::vector<double> inner_keys(const source::Clip& clip);

/// Whether each key lies within that share of a frame of a grid from time 0.
bool follows(const std::vector<double>& keys, double rate, double within_frames);

/// How many keys lie evenly in each frame, as when a 60 Hz capture is saved in a file that states
/// 30. It is 1 unless most of those places have a key, and no key lies elsewhere.
int keys_a_frame(const source::Clip& clip);

/// The keys that may be frames of the source, whatever its grid: all of them if it states no rate,
/// or else those that lie one frame apart.
std::vector<double> keyed_frames(const source::Clip& clip);

}  // namespace animkiln::importers
