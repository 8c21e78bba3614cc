#pragma once

#include <array>

#include "runtime/src/springs/spring_rig.h"

// The spring kernel: characters of one model, one to a lane.
namespace animkiln::detail {

inline constexpr std::size_t spring_lanes = 8;

/// Where things are among a batch's rows. A point takes three, in model space. The first `kept` are
/// what a character keeps between poses, in the model space of the last one.
struct SpringLayout {
  // For each bone.
  static constexpr std::size_t tail = 0, previous = 3, shown = 6, last_head = 9, last_tip = 12;
  static constexpr std::size_t kept_for_bone = 15;
  /// For each collider: its two points. Its radius follows them in `collider`.
  static constexpr std::size_t kept_for_collider = 6, rows_for_collider = 7;
  // For each bone: its animated ends, then where the kernel has put its head, and its turn.
  static constexpr std::size_t head = 0, tip = 3, moved_head = 6, turn = 9, rows_for_bone = 13;
  /// For each space: the matrix that takes what was kept into this pose's model space.
  static constexpr std::size_t rows_for_space = 12;

  explicit SpringLayout(const SpringRig& rig)
      : kept_colliders(rig.bones.size() * kept_for_bone),
        kept(kept_colliders + rig.colliders.size() * kept_for_collider),
        colliders(kept + rig.bones.size() * rows_for_bone),
        spaces(colliders + rig.colliders.size() * rows_for_collider),
        world_axes(spaces + (rig.centers.size() + 1) * rows_for_space),
        size(world_axes + rows_for_space) {}

  static std::size_t kept_bone(std::size_t i) { return i * kept_for_bone; }
  std::size_t kept_collider(std::size_t i) const { return kept_colliders + i * kept_for_collider; }
  std::size_t bone(std::size_t i) const { return kept + i * rows_for_bone; }
  std::size_t collider(std::size_t i) const { return colliders + i * rows_for_collider; }
  std::size_t space(std::size_t i) const { return spaces + i * rows_for_space; }

  std::size_t kept_colliders;
  std::size_t kept;
  std::size_t colliders;
  std::size_t spaces;
  std::size_t world_axes;  ///< A matrix that turns gravity into model space.
  std::size_t size;
};

using SpringRow = std::array<float, spring_lanes>;

/// When each lane's steps fall, as shares of the way from its last pose to this one.
struct SpringSteps {
  SpringRow first{};
  SpringRow spacing{};
  SpringRow count{};
  /// How far to show a further step, which is not kept. Below 0, what was shown stays.
  SpringRow provisional{};
};

/// Steps the first `lanes`, and leaves each bone's `moved_head` and `turn`, and what is to be kept.
void run_springs(const SpringRig& rig, const SpringSteps& steps, SpringRow* rows,
                 std::size_t lanes);

}  // namespace animkiln::detail
