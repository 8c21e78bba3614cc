#pragma once

#include <animkiln/bundle.h>
#include <animkiln/bundle_builder.h>

#include <functional>
#include <string>
#include <vector>

namespace animkiln::test {

struct RigJoint {
  std::string name;
  int parent = -1;
  Transform rest;
};

struct RigMask {
  std::string name;
  std::vector<float> weights;
  std::vector<float> morphs_and_curves;  ///< The curves are the rig's `masked_curves`.
};

struct RigLod {
  std::string name;
  std::vector<std::uint8_t> animated;
};

/// Starts as the rest pose; for an additive clip, as identities and zeros.
struct RigPose {
  std::vector<Transform> joints;
  std::vector<float> morphs;
};

struct RigClip {
  std::string name;
  double duration = 1;
  /// Is stored at 241 even times with straight lines between, so linear motion is exact.
  std::function<void(float time, RigPose& pose)> motion;
  LoopMode loop = LoopMode::once;
  bool additive = false;
  std::vector<ClipEvent> events;
  std::vector<ClipSound> sounds;
  std::vector<RootMotion> root_motion;  ///< Evenly spread from the start to the end.
  std::vector<ClipWindow> windows;
  std::vector<ClipEvent> markers;
  std::vector<std::pair<std::string, Vec2>> curves;  ///< Each goes from x to y.
  std::vector<double> steps;
};

/// A model and its clips for the runtime's tests, written without the importers. It has one skin
/// of all its joints, last first, bound at rest.
struct TestRig {
  std::string name = "rig";
  std::vector<RigJoint> joints;  ///< In depth-first order.
  std::vector<std::string> morphs;
  std::vector<RigMask> masks;
  std::vector<RigClip> clips;
  std::vector<RigLod> lods;
  std::vector<std::uint64_t> masked_curves;

  void add_to(BundleBuilder& builder) const;
  Bundle bundle() const;
};

/// The joints of `stick_figure`. At rest nothing is turned, and in model space the root is at the
/// origin, the hip at y = 2, the knee at 1, the foot at 0, the spine at 2.5, the head at 3 and the
/// hand at (1, 2.5, 0).
namespace stick {
enum Joint : std::size_t { root, hip, knee, foot, spine, head, hand, joint_count };
}

/// Has the morph "face/smile", the mask "upper" (the spine and all below it) and no clips.
TestRig stick_figure();

}  // namespace animkiln::test
