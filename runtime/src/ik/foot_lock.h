#pragma once

#include "runtime/src/ik/pose_edits.h"

namespace animkiln::detail {

/// Holds a toe on its spot of the ground. Its height is kept in model space, so that planting can
/// fit it to stairs afterwards.
struct FootLock {
  enum class Phase : std::uint32_t {
    unposed,
    free,
    locked,
    strained,  ///< It has let go, and waits for the contact to end.
  };

  Phase phase = Phase::unposed;
  Vec3 spot;  ///< In the floor's space.
  float height = 0;
  Vec3 offset;  ///< From the animated toe, in model space, as it was when the lock let go.
  Vec3 slope;
  float released = 1;  ///< How much of the release is over.

  /// `leg` ends in the ankle. Above `contact_height`, a contact does not count.
  void apply(const PoseEditor& pose, Chain leg, std::size_t toe, const Matrix& to_floor,
             bool contact, float contact_height, double dt);
};

}  // namespace animkiln::detail
