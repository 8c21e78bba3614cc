#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "importers/retarget/wiring.h"
#include "importers/source/keyed_clip.h"

namespace animkiln::importers {

using Sampler = std::function<void(double time, source::Pose& pose)>;

/// A clip's frames. Each step has two: the pose just before it, and the pose at it.
struct Keyframes {
  std::vector<double> times;
  std::vector<double> sample_times;
};
Keyframes keyframes_of(const source::Clip& clip);

/// Collects the poses of a retargeted clip as ordinary keys. Joints that nothing moves rest.
class KeyRecorder {
 public:
  /// `morphs` has, for each of the target's morph weights, the source's or -1. `turned` and `moved`
  /// are the joints that change besides those that the wiring drives.
  KeyRecorder(const ReferencePose& reference, const Wiring& wiring, const std::vector<int>& morphs,
              const std::vector<int>& turned = {}, const std::vector<int>& moved = {});

  void add(const TargetPose& pose, const std::vector<double>& source_morphs);
  Sampler finish(const std::vector<double>& times, source::Pose rest);

 private:
  struct Track {
    source::Channel channel;
    int source_morph = -1;
    std::vector<float> values;
  };

  const ReferencePose& reference_;
  std::vector<Track> tracks_;
};

}  // namespace animkiln::importers
