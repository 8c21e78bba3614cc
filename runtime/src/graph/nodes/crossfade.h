#pragma once

#include "runtime/src/graph/playback.h"

namespace animkiln::detail {

/// A fade mixes at most this many inputs that are on their way out.
inline constexpr std::size_t max_fading_out = 4;

/// Puts the free node `to` in the place of `from`, as the options for the change say.
/// A halted `from` is replaced without a fade. Takes a record, unless it is replaced at once.
void fade_to(const Playback& playback, RecordId from, RecordId to, const PlayOptions& options);

/// Turns a running crossfade toward one of its outgoing inputs, from the mix as it stands.
void fade_back(NodeRecords& records, RecordId fade, RecordId input, double seconds);

/// Leaves one input in the place of a crossfade, and lets the others go.
void collapse(NodeRecords& records, RecordId fade, RecordId input);

/// The node that stands in this place once its fades are over.
RecordId faded_in(const NodeRecords& records, RecordId id);

}  // namespace animkiln::detail
