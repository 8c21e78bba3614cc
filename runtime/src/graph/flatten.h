#pragma once

#include <animkiln/pose_batch.h>

#include <cstddef>
#include <span>

#include "runtime/src/graph/playback.h"
#include "runtime/src/graph/pose_queue.h"

// Turning a graph into pose steps. Mixers, fades, blends and controllers only scale weights, so all
// that they hold becomes one weighted sum. Only layers and pose callbacks need a pose of their own.
namespace animkiln::detail {

/// What a node on a layer does to the pose below. A mix of inputs may do all three.
struct Coverage {
  bool overrides = false;
  bool adds = false;
  bool shows_below = false;  ///< Some of its weight is an empty node's.

  static Coverage of(const BoundClip& clip) { return {!clip.additive, clip.additive}; }
  bool opaque() const { return overrides && !adds && !shows_below; }
  void include(const Coverage& other) {
    overrides |= other.overrides;
    adds |= other.adds;
    shows_below |= other.shows_below;
  }
};

Coverage coverage_of(const Playback& playback, RecordId id);
Coverage coverage_of_inputs(const Playback& playback, RecordId id);

/// A weighted sum of poses in one slot.
struct PoseSum {
  /// Which clips it takes. Only a base stands the rest pose in for those that it leaves.
  enum class Takes : std::uint8_t { base, overrides, additives };

  Takes takes;
  std::size_t slot;
  float overriding = 0;  ///< The weight met so far of each sort.
  float additive = 0;
  bool has_overlays = false;  ///< It took only the base of some layer.
};

/// Emits one character's steps into a queue.
class Flattener {
 public:
  Flattener(const Playback& character, const Model& model, PoseQueue& queue)
      : playback(character), records(character.records), model_(model), queue_(queue) {}

  /// Makes a node's whole pose in an empty slot. With `additive`, a pose callback's result is left
  /// in the form of an additive clip.
  void pose(RecordId id, std::size_t slot, bool additive = false) {
    if (const auto emit_pose = ops_of(records[id].kind).emit_pose)
      return emit_pose(*this, id, slot, additive);
    pose_of_sum(slot, [&](PoseSum& sum) { add(id, 1, sum); });
  }

  /// The same for all that `fill(sum)` adds. An additive clip with nothing below it is added to the
  /// rest pose.
  template <class Fill>
  void pose_of_sum(std::size_t slot, Fill fill) {
    PoseSum sum{PoseSum::Takes::base, slot};
    fill(sum);
    if (sum.additive <= 0) return;
    PoseSum differences{PoseSum::Takes::additives, spare_slot(slot)};
    fill(differences);
    push(PoseStep::Kind::additive_layer, slot, sum.additive);
  }

  void add(RecordId id, float weight, PoseSum& sum) {
    const NodeRecord& record = records[id];
    if (record.kind == RecordKind::clip) {
      const Library& library = playback.library;
      return add_sample(library.clips[record.asset],
                        Clock{record.time}.time(library.timeline(record)), weight, sum);
    }
    const auto emit = ops_of(record.kind).emit;
    emit != nullptr ? emit(*this, id, weight, sum) : add_inputs(id, weight, sum);
  }

  void add_sample(const BoundClip& clip, double time, float weight, PoseSum& sum) {
    (clip.additive ? sum.additive : sum.overriding) += weight;
    const bool wanted = clip.additive == (sum.takes == PoseSum::Takes::additives);
    if (!wanted && sum.takes != PoseSum::Takes::base) return;
    PoseStep& step = push(PoseStep::Kind::sample, sum.slot, weight);
    step.clip = wanted ? clip.view : nullptr;
    step.time = time;
  }

  void add_inputs(RecordId id, float weight, PoseSum& sum);
  /// Adds a node's whole pose, or if it is `additive` its difference from rest.
  void add_pose(RecordId id, bool additive, float weight, PoseSum& sum);

  /// See `NodeOps::emit_overlays`.
  void add_overlays(RecordId id, std::size_t slot, float weight, std::span<const float> mask);
  void add_overlays_of_inputs(RecordId id, std::size_t slot, float weight,
                              std::span<const float> mask);

  /// Has the kernel call `run` with the pose in a slot, to read and write.
  void edit(RecordId id, std::size_t slot, bool additive, PoseEdit::Run run);
  /// The product of two masks, of which an empty one covers everything.
  std::span<const float> multiply(std::span<const float> a, std::span<const float> b);

  std::size_t spare_slot(std::size_t slot) {
    queue_.slots_ = std::max(queue_.slots_, slot + 2);
    return slot + 1;
  }

  PoseStep& push(PoseStep::Kind kind, std::size_t slot, float weight) {
    queue_.steps_.push_back({kind, static_cast<std::uint8_t>(slot), weight});
    return queue_.steps_.back();
  }

  const Model& model() const { return model_; }

  const Playback& playback;
  NodeRecords& records;

 private:
  const Model& model_;
  PoseQueue& queue_;
};

}  // namespace animkiln::detail
