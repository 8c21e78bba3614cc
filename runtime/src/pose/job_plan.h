#pragma once

#include <animkiln/pose_batch.h>

#include <algorithm>
#include <cstring>

#include "runtime/src/codec/codec.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/pose/sum_edit.h"
#include "runtime/src/simd/prefetch.h"

namespace animkiln::detail {

inline std::size_t last_slot(const PoseStep& step) {
  using Kind = PoseStep::Kind;
  const bool alone = step.kind == Kind::sample || step.kind == Kind::edit || step.kind == edit_slot;
  return step.slot + (alone ? 0U : 1U);
}

inline float usable_weight(const PoseStep& step, const Model& model) {
  const bool has_mask = step.mask.empty() || step.mask.size() >= model.joint_count();
  return has_mask && step.weight > 1e-12F && step.weight < 1e12F ? step.weight : 0;
}

inline bool is_valid(const PoseStep& step, const Model& model, std::size_t slot_count) {
  using Kind = PoseStep::Kind;
  if (last_slot(step) >= slot_count) return false;
  if (step.kind == Kind::edit) return step.edit != nullptr;
  if (step.kind == Kind::sample)
    return usable_weight(step, model) > 0 && (step.clip == nullptr || step.clip->fits(model));
  if (step.kind == edit_slot || step.kind == edit_layer) return step.context != nullptr;
  return step.kind < Kind::edit;
}

inline KeyCursor locate(const PoseStep& step) {
  return codecs[PoseAccess::codec(*step.clip)]->locate(PoseAccess::keys(*step.clip), step.time);
}

/// An LOD's bytes for the octet that starts at `first`.
inline std::uint64_t lod_octet(std::span<const std::uint8_t> lod, std::size_t first) {
  std::uint64_t bytes = 0;
  if (first + octet_joints <= lod.size()) {
    std::memcpy(&bytes, &lod[first], octet_joints);
    return bytes;
  }
  for (std::size_t i = first; i < lod.size(); ++i)
    bytes |= std::uint64_t{lod[i]} << 8 * (i - first);
  return bytes;
}

/// What a first look at a job's steps tells.
struct JobPlan {
  /// Adds the joints that the job may change to `parts`.
  void read(const Model& model, const PoseJob& job, std::size_t slot_count, Activity& parts) {
    using Kind = PoseStep::Kind;
    Activity masked;
    Activity& own = job.lod.empty() ? parts : masked;
    bool edits = false;
    for (const PoseStep& step : job.steps) {
      if (!is_valid(step, model, slot_count)) {
        all_valid = false;
        continue;
      }
      if (step.kind == Kind::sample && step.clip != nullptr) {
        own.add(PoseAccess::activity(*step.clip));
        if (cursor_count < std::size(cursors)) cursors[cursor_count++] = locate(step);
      }
      if (step.kind == Kind::sample && step.slot == 0 && sample_count < 2) {
        samples[sample_count++] = &step;
        continue;
      }
      if (step.kind == edit_slot && step.slot == 0 && &step == &job.steps.back()) {
        last_edit = &step;
      } else {
        plain = false;
      }
      edits = edits || step.kind == Kind::edit;
      if (step.kind >= edit_slot) parts.add(static_cast<const SumEdit*>(step.context)->parts);
      slots = std::max(slots, last_slot(step) + 1);
    }
    if (!job.lod.empty()) {
      masked.keep(animated_joints(job.lod));
      parts.add(masked);
    }
    if (edits) parts = Activity::everything();
  }

  void prefetch_keys() const {
    for (const KeyCursor& cursor : std::span(cursors, cursor_count))
      prefetch(cursor.at, cursor.bytes);
    const auto* edit =
        last_edit != nullptr ? static_cast<const SumEdit*>(last_edit->context) : nullptr;
    if (edit != nullptr && edit->fetch != nullptr) edit->fetch(*edit);
  }

  bool plain = true;  ///< It has two samples at most, and nothing else but a `last_edit`.
  const PoseStep* last_edit = nullptr;
  bool all_valid = true;
  std::size_t slots = 1;
  std::size_t sample_count = 0;
  const PoseStep* samples[2] = {};
  /// Those of its first clips, found early so that the keys can be fetched ahead.
  KeyCursor cursors[4];
  std::size_t cursor_count = 0;

 private:
  static JointSet animated_joints(std::span<const std::uint8_t> lod) {
    JointSet joints;
    // The product gathers the lowest bit of each byte.
    for (std::size_t first = 0; first < lod.size(); first += octet_joints)
      joints.add_octet(first, lod_octet(lod, first) * 0x0102040810204080U >> 56);
    return joints;
  }
};

}  // namespace animkiln::detail
