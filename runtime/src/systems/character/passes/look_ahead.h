#pragma once

#include "runtime/src/systems/character/passes/inertia.h"

namespace animkiln::detail {

/// A copy of a character's graph, to pose a little into the future between updates.
class LookAhead {
 public:
  LookAhead(CharacterSystem& characters, const CharacterSlot& slot);

  /// By `velocity_interval`.
  void advance();
  /// As `blend_steps` leaves it: each joint's difference from rest, without inertial offsets.
  Vector<float> local_pose();
  /// With them, and with the root motion so far, as warps would bend it.
  Vector<Matrix> matrices();

 private:
  Playback playback() { return {records_, library_, mixer_}; }

  CharacterSystem& characters_;
  CharacterSlot slot_;
  const Model& model_;
  const Library& library_;
  NodeRecords records_;
  BlendMixer mixer_;
  PoseQueue queue_;
  PoseOffsets offsets_;
  Motion motion_;
  double elapsed_ = 0;
};

}  // namespace animkiln::detail
