#include "importers/process/clip_edits.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace animkiln::importers {
namespace {

/// A file's 32-bit times are never quite the ones that a person types.
double snap(double time, const std::vector<double>& moments) {
  const double within = time_epsilon + time * std::numeric_limits<float>::epsilon();
  const auto next = std::lower_bound(moments.begin(), moments.end(), time - within);
  return next != moments.end() && *next <= time + within ? *next : time;
}

/// Those from `start` to `end`, counted so that adding `start` again never falls short of them.
std::vector<double> shifted(const std::vector<double>& moments, double start, double end) {
  std::vector<double> kept;
  for (auto at = std::lower_bound(moments.begin(), moments.end(), start);
       at != moments.end() && *at <= end; ++at) {
    const double time = *at - start;
    kept.push_back(std::min(start + time < *at ? std::nextafter(time, end) : time, end - start));
  }
  return kept;
}

}  // namespace

void cut_clip(source::Clip& clip, double start, double end) {
  start = snap(snap(start, clip.keys), clip.steps);
  end = std::max(start, snap(snap(end, clip.keys), clip.steps));
  clip.duration = end - start;
  clip.keys = shifted(clip.keys, start, end);
  clip.steps = shifted(clip.steps, start, end);
  std::erase(clip.steps, 0.0);
  clip.sample = [inner = std::move(clip.sample), start, end](double time, source::Pose& pose) {
    inner(time >= end - start ? end : start + std::max(time, 0.0), pose);
  };
}

void make_additive(source::Clip& clip, source::Pose reference) {
  clip.additive = true;
  clip.sample = [inner = std::move(clip.sample), reference = std::move(reference)](
                    double time, source::Pose& pose) {
    inner(time, pose);
    for (std::size_t i = 0; i < pose.joints.size(); ++i) {
      source::Transform& joint = pose.joints[i];
      const source::Transform& base = reference.joints[i];
      joint.position -= base.position;
      joint.rotation = glm::conjugate(base.rotation) * joint.rotation;
      for (int axis = 0; axis < 3; ++axis) {
        joint.scale[axis] = base.scale[axis] == 0 ? 1 : joint.scale[axis] / base.scale[axis];
      }
    }
    for (std::size_t i = 0; i < pose.morphs.size(); ++i) pose.morphs[i] -= reference.morphs[i];
  };
}

}  // namespace animkiln::importers
