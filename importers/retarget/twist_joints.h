#pragma once

#include <vector>

#include "importers/retarget/wire_humanoid.h"

namespace animkiln::importers {

/// Spreads the twist of each limb segment over its twist joints, so that the skin does not pinch at
/// a wrist or a shoulder. It follows angles through time, so it takes a clip's poses in order.
class TwistSolver {
 public:
  /// A source without a skin, or with twist joints, leaves all of a forearm's twist to the hand. A
  /// target without twist joints then gives part of it to the forearm itself.
  TwistSolver(const HumanoidRig& source, const HumanoidRig& target);

  std::vector<int> joints() const;
  void solve(TargetPose& pose);

  struct TwistJoint {
    int joint = 0;
    double fraction = 0;    ///< Along its segment.
    bool in_chain = false;  ///< Whether the rest of the limb hangs from it.
  };
  struct Segment {
    int start = 0, end = 0;
    bool is_upper = false;
    bool is_forearm = false;
    std::vector<TwistJoint> twists;
    bool twists_itself = false;
    double angle = 0;
  };

 private:
  void solve(Segment& segment, TargetPose& pose) const;

  const ReferencePose& reference_;
  std::vector<Segment> segments_;
};

}  // namespace animkiln::importers
