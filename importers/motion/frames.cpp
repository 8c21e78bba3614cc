#include "importers/motion/frames.h"

#include <animkiln/limits.h>

#include <algorithm>
#include <cmath>

#include "importers/compress/compress.h"

namespace animkiln::importers {

std::vector<double> even_times(double duration, double rate) {
  if (!(duration > 0)) return {0};
  const double intervals =
      std::clamp<double>(std::ceil(duration * rate - 0.05), 1, max_clip_frames);
  std::vector<double> times(static_cast<std::size_t>(intervals) + 1);
  for (std::size_t i = 0; i < times.size(); ++i) {
    times[i] = duration * (static_cast<double>(i) / intervals);
  }
  return times;
}

bool has_valid_length(const source::Clip& clip) {
  return clip.duration >= 0 && clip.duration * frame_rate(clip) <= max_clip_frames;
}

source::Pose pose_at(const source::Model& model, const source::Clip& clip, double time) {
  source::Pose pose = rest_pose(model);
  clip.sample(time, pose);
  return pose;
}

void mark_animated(source::Clip& clip, int joint) {
  std::vector<int>& animated = clip.animated_joints;
  const auto place = std::lower_bound(animated.begin(), animated.end(), joint);
  if (place == animated.end() || *place != joint) animated.insert(place, joint);
}

}  // namespace animkiln::importers
