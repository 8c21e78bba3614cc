#include "importers/process/clip_edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "importers/source/curve.h"

namespace animkiln::importers {
namespace {

/// A time this far past a clip's end is its duration, rounded as people write it.
constexpr double rounding_slack = 0.00501;

/// A file's 32-bit times are never quite the ones that a person types.
double snap(double time, const std::vector<double>& times) {
  const double within = time_epsilon + time * std::numeric_limits<float>::epsilon();
  const auto next = std::lower_bound(times.begin(), times.end(), time - within);
  return next != times.end() && *next <= time + within ? *next : time;
}

/// Those from `start` to `end`, counted so that adding `start` again never falls short of them.
std::vector<double> shifted(const std::vector<double>& times, double start, double end) {
  std::vector<double> kept;
  for (auto at = std::lower_bound(times.begin(), times.end(), start);
       at != times.end() && *at <= end; ++at) {
    const double time = *at - start;
    kept.push_back(std::min(start + time < *at ? std::nextafter(time, end) : time, end - start));
  }
  return kept;
}

}  // namespace

double time_within(const source::Clip& clip, double time, const Place& place, std::string_view what,
                   Diagnostics& diagnostics) {
  if (time >= 0 && time <= clip.duration + rounding_slack) return std::min(time, clip.duration);
  diagnostics.error(
      "out-of-range", place,
      fmt::format("{} at {} s lies outside the clip \"{}\", which lasts {:.6g} s", what, time,
                  clip.name, clip.duration),
      "Times are in seconds. Those of events and sounds count from the range's start.");
  return time > 0 ? clip.duration : 0;
}

double cut_clip(source::Clip& clip, double start, double end) {
  start = snap(snap(start, clip.keys), clip.steps);
  end = std::max(start, snap(snap(end, clip.keys), clip.steps));
  clip.duration = end - start;
  clip.keys = shifted(clip.keys, start, end);
  clip.steps = shifted(clip.steps, start, end);
  std::erase(clip.steps, 0.0);
  for (source::Curve& curve : clip.curves) cut_curve(curve, start, end);
  clip.sample = [inner = std::move(clip.sample), start, end](double time, source::Pose& pose) {
    inner(time >= end - start ? end : start + std::max(time, 0.0), pose);
  };
  return start;
}

void subtract_curves(source::Clip& clip, const std::vector<source::Curve>& reference, double time) {
  for (source::Curve& curve : clip.curves) {
    const auto base = std::ranges::find(reference, curve.name, &source::Curve::name);
    if (base == reference.end()) continue;
    for (source::Curve::Key& key : curve.keys) key.value -= base->at(time);
  }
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
