#pragma once

#include <animkiln/graph.h>
#include <animkiln/playback.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/src/bundle/directory.h"

// The table of node kinds. Each kind is a file of `nodes/` that defines its `NodeOps`.
namespace animkiln::detail {

class Advancer;
class Flattener;
class BoundAsset;
struct ClipVisit;
struct ClockReading;
struct Coverage;
struct Interval;
struct Library;
struct NodeRecord;
struct Playback;
struct PoseSum;
struct Reload;
struct RootMotionDelta;
enum class ClockUnit : std::uint8_t;

using RecordId = std::uint16_t;

/// How a node weighs its inputs.
enum class Inputs : std::uint8_t {
  none,
  single,
  weighted,   ///< Any number, each by its weight over the sum. A game may connect more.
  crossfade,  ///< The outgoing ones, then the incoming one.
  layered,    ///< A base, then an overlay.
  dwindling,  ///< One, whose share falls as it nears its end.
};

/// What one kind of node does. Each null function has the default that its comment gives.
struct NodeOps {
  NodeKind listed_as = NodeKind::empty;
  Inputs inputs = Inputs::none;
  /// Its `detail` is the first of a chain of `extra` records, which hold state of any size.
  bool has_extras = false;
  /// Room that is kept for the inputs that it makes during updates, which must not allocate.
  std::uint16_t reserved_inputs = 0;

  /// Lets time pass. The interval is scaled by the node's speed already. Default: nothing moves.
  RootMotionDelta (*advance)(Advancer& advancer, RecordId id, const Interval& interval) = nullptr;
  /// For a node that makes inertial transitions within itself: takes the one that it has stopped
  /// for.
  void (*jump)(const Playback& playback, RecordId id) = nullptr;

  /// Adds its pose steps to a weighted sum. Default: those of its inputs, by their shares.
  void (*emit)(Flattener& flattener, RecordId id, float weight, PoseSum& sum) = nullptr;
  /// Makes its whole pose in an empty slot. Default: a sum of its own.
  void (*emit_pose)(Flattener& flattener, RecordId id, std::size_t slot, bool additive) = nullptr;
  /// Follows a sum that has `has_overlays`, with what `emit` left out. Default: its inputs'.
  void (*emit_overlays)(Flattener& flattener, RecordId id, std::size_t slot, float weight,
                        std::span<const float> mask) = nullptr;
  /// Default: that of its inputs.
  Coverage (*coverage)(const Playback& playback, RecordId id) = nullptr;

  /// Default: its current or heaviest input's.
  ClockReading (*read_clock)(const Playback& playback, const NodeRecord& record) = nullptr;
  /// Default: seeks that input, or all of them if they are `weighted`.
  void (*seek)(const Playback& playback, RecordId id, double value, ClockUnit unit) = nullptr;
  /// Follows a reload. Nodes that sample clips go first.
  void (*repair)(const Playback& playback, RecordId id, const Reload& reload) = nullptr;

  /// For a node that samples clips itself: lists them.
  void (*visit_clips)(const Playback& playback, const NodeRecord& record,
                      const ClipVisit& visit) = nullptr;
  /// For listings. Default: that of its bound asset, if it has one.
  std::string_view (*name)(const Library& library, const NodeRecord& record) = nullptr;

  /// Fills in a new record, whose `asset`, `speed` and `backwards` are set.
  void (*start)(const Playback& playback, RecordId id, const PlayOptions& options) = nullptr;
  /// The records that `start` takes, beside `reserved_inputs`. Default: none.
  std::size_t (*records_to_start)(const Playback& playback, std::uint32_t asset) = nullptr;

  // For a node that plays a kind of asset other than a clip. Its `asset` indexes `Library::assets`.
  AssetKind asset_kind{};
  OpenView open = nullptr;
  Owned<BoundAsset> (*make_bound)() = nullptr;
  /// Appends the parameters that a view's node would read, for misuse reports.
  void (*list_parameters)(const Asset& view, Vector<std::string_view>& names) = nullptr;
};

/// What a record is. Nodes come first, in the order of `node_table`.
enum class RecordKind : std::uint8_t {
  empty,
  clip,
  mixer,
  crossfade,
  blend,
  layer,
  controller,
  custom,
  fade_out,
  matcher,
  parameter,
  extra,
  unused,
};

inline constexpr NodeOps empty_node;
extern const NodeOps clip_node;
extern const NodeOps mixer_node;
extern const NodeOps crossfade_node;
extern const NodeOps blend_node;
extern const NodeOps layer_node;
extern const NodeOps controller_node;
extern const NodeOps custom_node;
extern const NodeOps fade_out_node;
extern const NodeOps matcher_node;

inline constexpr const NodeOps* node_table[] = {
    &empty_node, &clip_node,       &mixer_node,  &crossfade_node, &blend_node,
    &layer_node, &controller_node, &custom_node, &fade_out_node,  &matcher_node,
};
static_assert(std::size(node_table) == static_cast<std::size_t>(RecordKind::parameter));

/// `kind` is that of a node.
inline const NodeOps& ops_of(RecordKind kind) {
  return *node_table[static_cast<std::size_t>(kind)];
}

}  // namespace animkiln::detail
