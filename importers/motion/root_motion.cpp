#include "importers/motion/root_motion.h"

#include <algorithm>
#include <cmath>

#include "importers/compress/compress.h"
#include "importers/motion/frames.h"
#include "importers/motion/heading.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

/// A translation, and as `w` a turn about +Y that comes before it.
using Motion = glm::dvec4;

/// In metres and radians. What fewer keys miss stays in the pose, so nothing is lost.
constexpr double key_tolerance = 2e-5;
/// The deviation of a smoothed heading, in seconds: about a quarter of a stride.
constexpr double heading_sigma = 0.25;
/// That of a smoothed path. Any more would round off starts and stops.
constexpr double path_sigma = 0.15;

glm::dmat4 to_matrix(const Motion& motion) {
  return source::to_matrix({glm::dvec3(motion), about_y(motion.w)});
}

Motion compose(const Motion& first, const Motion& second) {
  return {glm::dvec3(first) + about_y(first.w) * glm::dvec3(second), first.w + second.w};
}

Motion invert(const Motion& motion) {
  return {about_y(-motion.w) * -glm::dvec3(motion), -motion.w};
}

bool differs(const source::Transform& a, const source::Transform& b) {
  constexpr double noise = 1e-6;
  return glm::distance(a.position, b.position) > noise || glm::distance(a.scale, b.scale) > noise ||
         std::min(glm::length(a.rotation - b.rotation), glm::length(a.rotation + b.rotation)) >
             noise;
}

/// Whether it turns, mirrors and scales evenly, so that a rigid motion stays rigid under it.
bool is_similarity(const glm::dmat3& matrix) {
  const glm::dmat3 gram = glm::transpose(matrix) * matrix;
  const glm::dmat3 off = gram - glm::dmat3(gram[0][0]);
  return glm::length(off[0]) + glm::length(off[1]) + glm::length(off[2]) < 1e-5 * gram[0][0];
}

void smooth_positions(std::vector<Motion>& path, double sigma, bool loops) {
  for (const int axis : {0, 2}) {
    std::vector<double> values(path.size());
    for (std::size_t i = 0; i < path.size(); ++i) values[i] = path[i][axis];
    values = smooth_headings(values, sigma, loops);
    for (std::size_t i = 0; i < path.size(); ++i) path[i][axis] = values[i];
  }
}

/// Follows the joint through the whole clip, which a cut's heading needs the surroundings of.
class Tracer {
 public:
  Tracer(const source::Model& model, const RootMotionSettings& settings, const source::Clip& whole)
      : model_(model),
        settings_(settings),
        whole_(whole),
        chain_(chain_to(model, settings.joint)),
        origin_(pose_at(model, whole, 0)),
        first_moving_(chain_.size() - 1) {}

  /// Where the joint is and which way it heads, at `start` plus each of some evenly spread times.
  std::vector<Motion> trace(double start, const std::vector<double>& times, bool loops) {
    const bool smooth = settings_.turn == RootTurn::smooth;
    const HeadingReader reader =
        smooth && settings_.body != nullptr
            ? HeadingReader(model_, *settings_.body)
            : HeadingReader(model_, settings_.joint,
                            settings_.recenter ? pose_at(model_, whole_, start) : origin_);
    const double interval = times.size() > 1 ? times[1] : 1 / frame_rate(whole_);
    const auto margin = [&](double room) {
      const double wanted = smooth ? 3 * heading_sigma + interval : 0;
      return static_cast<std::ptrdiff_t>(std::min(wanted, std::max(room, 0.0)) / interval + 1e-3);
    };
    const std::ptrdiff_t count = std::ssize(times), before = margin(start);
    const std::ptrdiff_t after = margin(whole_.duration - start - times.back());

    std::vector<Motion> path;
    std::vector<std::optional<double>> readings;
    source::Pose pose = origin_;
    for (std::ptrdiff_t i = -before; i < count + after; ++i) {
      const bool is_inside = i >= 0 && i < count;
      whole_.sample(start + (is_inside ? times[i] : static_cast<double>(i) * interval), pose);
      readings.push_back(settings_.turn == RootTurn::none ? 0.0 : reader.read(pose));
      if (!is_inside) continue;
      const glm::dvec3 place = model_matrix(chain_, pose)[3];
      path.emplace_back(place.x, settings_.height ? place.y : 0, place.z, 0);
      for (std::size_t link = 0; link < first_moving_; ++link) {
        if (differs(pose.joints[chain_[link]], origin_.joints[chain_[link]])) first_moving_ = link;
      }
    }
    std::vector<double> headings = join_headings(readings);
    if (smooth) {
      headings = smooth_headings(headings, heading_sigma / interval, loops && before + after == 0);
    }
    const bool is_absolute = smooth && settings_.body != nullptr;
    const double offset = settings_.recenter && !is_absolute ? facing(start) : 0;
    for (std::ptrdiff_t i = 0; i < count; ++i) path[i].w = headings[before + i] + offset;
    if (settings_.smooth_path) smooth_positions(path, path_sigma / interval, loops);
    return path;
  }

  /// The joint that gives the motion up, with its parent's matrix. Nothing above it has moved in
  /// what was traced, or is stretched.
  std::pair<int, glm::dmat4> carrier() const {
    std::pair carrier(chain_[0], glm::dmat4(1));
    glm::dmat4 parent(1);
    for (std::size_t i = 1; i <= first_moving_; ++i) {
      parent *= source::to_matrix(origin_.joints[chain_[i - 1]]);
      if (is_similarity(glm::dmat3(parent))) carrier = {chain_[i], parent};
    }
    return carrier;
  }

 private:
  /// How far a humanoid's body, or else the joint, has turned from the way that it faces at rest.
  double facing(double time) const {
    const HeadingReader reader = settings_.body != nullptr
                                     ? HeadingReader(model_, *settings_.body)
                                     : HeadingReader(model_, settings_.joint, rest_pose(model_));
    return reader.read(pose_at(model_, whole_, time)).value_or(0);
  }

  const source::Model& model_;
  const RootMotionSettings& settings_;
  const source::Clip& whole_;
  std::vector<int> chain_;
  source::Pose origin_;
  std::size_t first_moving_;  ///< The highest place in the chain that moves, or its last.
};

bool is_linear_between(const std::vector<Motion>& frames, std::size_t stride) {
  for (std::size_t frame = 0; frame + 1 < frames.size(); ++frame) {
    const std::size_t key = frame - frame % stride;
    const double fraction = static_cast<double>(frame - key) / static_cast<double>(stride);
    const Motion line = glm::mix(frames[key], frames[key + stride], fraction);
    if (glm::distance(line, frames[frame]) > key_tolerance) return false;
  }
  return true;
}

/// Stores the fewest evenly spread keys that all lie on frames.
void set_keys(const std::vector<Motion>& frames, bool height, source::Clip& clip) {
  const std::size_t count = frames.size() - 1;
  std::size_t stride = count;
  while (stride > 1 && (count % stride != 0 || !is_linear_between(frames, stride))) --stride;
  for (std::size_t frame = 0; count > 0 && frame <= count; frame += stride) {
    const glm::vec4 key(frames[frame]);
    clip.root_motion.push_back({key.x, key.z, key.w});
    if (height) clip.root_heights.push_back(key.y);
  }
}

Motion motion_at(const std::vector<source::RootKey>& keys, const std::vector<float>& heights,
                 double progress) {
  if (keys.empty()) return Motion(0);
  const double place = std::clamp(progress, 0.0, 1.0) * static_cast<double>(keys.size() - 1);
  const std::size_t key = std::min(static_cast<std::size_t>(place), keys.size() - 2);
  const auto at = [&](std::size_t i) {
    return Motion(keys[i].x, heights.empty() ? 0 : heights[i], keys[i].z, keys[i].yaw);
  };
  return glm::mix(at(key), at(key + 1), place - static_cast<double>(key));
}

/// `placement` moves the source so that its first frame lies on the entity.
void take_out(source::Clip& clip, const Motion& placement, int carrier, const glm::dmat4& parent) {
  clip.sample = [inner = std::move(clip.sample), keys = clip.root_motion,
                 heights = clip.root_heights, duration = clip.duration, placement, carrier, parent,
                 to_parent = glm::inverse(parent)](double time, source::Pose& pose) {
    inner(time, pose);
    const Motion back = compose(invert(motion_at(keys, heights, time / duration)), placement);
    const glm::dmat4 change = to_parent * to_matrix(back) * parent;
    source::Transform& joint = pose.joints[carrier];
    joint.position = change * glm::dvec4(joint.position, 1);
    joint.rotation = glm::normalize(glm::quat_cast(change) * joint.rotation);
  };
  mark_animated(clip, carrier);
}

/// What remains in the pose has a corner at each key of the motion.
void add_corners(source::Clip& clip) {
  const std::vector<double> own = clip.keys;
  const auto spans = static_cast<double>(clip.root_motion.size()) - 1;
  for (std::size_t key = 1; key + 1 < clip.root_motion.size(); ++key) {
    const double time = clip.duration * static_cast<double>(key) / spans;
    const auto next = std::lower_bound(own.begin(), own.end(), time - time_epsilon);
    if (next == own.end() || *next > time + time_epsilon) clip.keys.push_back(time);
  }
  std::sort(clip.keys.begin(), clip.keys.end());
}

}  // namespace

void extract_root_motion(const source::Model& model, const RootMotionSettings& settings,
                         const source::Clip& whole, double start, source::Clip& clip) {
  if (!has_valid_length(clip)) return;
  if (clip.duration > 0) clip.rate = frame_rate(clip);  // before more keys hide the source's grid
  Tracer tracer(model, settings, whole);
  std::vector<Motion> path =
      tracer.trace(start, even_times(clip.duration, clip.rate), clip.loop == LoopMode::loop);

  // Where the joint stays in the pose: as in the whole clip's first frame, or over the origin.
  Motion anchor = start > 0 ? tracer.trace(0, {0}, false).front() : path.front();
  if (settings.recenter) anchor = {0, anchor.y, 0, 0};
  const Motion placement = compose(anchor, invert(path.front()));
  for (Motion& frame : path) frame = compose(compose(placement, frame), invert(anchor));
  path.front() = Motion(0);

  set_keys(path, settings.height, clip);
  const auto [carrier, parent] = tracer.carrier();
  take_out(clip, placement, carrier, parent);
  add_corners(clip);
}

glm::dmat4 root_motion_at(const source::Clip& clip, double time) {
  return to_matrix(motion_at(clip.root_motion, clip.root_heights, time / clip.duration));
}

}  // namespace animkiln::importers
