#include "importers/process/root_motion.h"

#include <animkiln/limits.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "importers/compress/compress.h"

namespace animkiln::importers {
namespace {

/// x, z and yaw, as in a `RootKey`.
using Motion = glm::dvec3;

/// In metres and radians. What fewer keys miss stays in the pose, so nothing is lost.
constexpr double key_tolerance = 2e-5;

glm::dquat turn(double yaw) { return glm::angleAxis(yaw, glm::dvec3(0, 1, 0)); }

/// From the root down to the joint.
std::vector<int> lineage(const source::Model& model, int joint) {
  std::vector<int> chain;
  for (; joint >= 0; joint = model.joints[joint].parent) chain.push_back(joint);
  std::reverse(chain.begin(), chain.end());
  return chain;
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

/// Follows the turn about +Y through any number of whole turns.
double follow_yaw(double yaw, const glm::dquat& change) {
  // Upside down, as in a somersault, there is no heading to speak of.
  constexpr double least_upright = 0.15;
  if (change.w * change.w + change.y * change.y < least_upright) return yaw;
  return yaw + std::remainder(2 * std::atan2(change.y, change.w) - yaw, 2 * std::numbers::pi);
}

/// The chain's last joint in model space.
source::Transform locate(const std::vector<int>& chain, const source::Pose& pose) {
  glm::dmat4 matrix(1);
  source::Transform located;
  glm::dvec3 mirror(1);  // a mirrored parent reverses the turns below it
  for (const int joint : chain) {
    const source::Transform& local = pose.joints[joint];
    const glm::dvec3 flip = mirror * (mirror.x * mirror.y * mirror.z);
    const glm::dquat& q = local.rotation;
    located.rotation *= glm::dquat(q.w, q.x * flip.x, q.y * flip.y, q.z * flip.z);
    for (int axis = 0; axis < 3; ++axis) mirror[axis] *= local.scale[axis] < 0 ? -1 : 1;
    matrix *= to_matrix(local);
  }
  located.position = matrix[3];
  return located;
}

struct Path {
  std::vector<Motion> frames;
  std::size_t first_moving = 0;  ///< The highest place in the chain that moves, or its last.
};

Path trace(const source::Clip& clip, const std::vector<int>& chain, const source::Pose& start) {
  const double frames = std::ceil(clip.duration * clip.rate - 0.05);
  const auto count = static_cast<std::size_t>(std::max(frames, 1.0));
  const source::Transform origin = locate(chain, start);
  Path path{{Motion(0)}, chain.size() - 1};
  source::Pose pose = start;
  for (std::size_t frame = 1; frame <= count; ++frame) {
    clip.sample(clip.duration * (static_cast<double>(frame) / static_cast<double>(count)), pose);
    const source::Transform now = locate(chain, pose);
    const double yaw =
        follow_yaw(path.frames.back().z, now.rotation * glm::conjugate(origin.rotation));
    const glm::dvec3 travel = now.position - turn(yaw) * origin.position;
    path.frames.emplace_back(travel.x, travel.z, yaw);
    for (std::size_t i = 0; i < path.first_moving; ++i) {
      if (differs(pose.joints[chain[i]], start.joints[chain[i]])) path.first_moving = i;
    }
  }
  return path;
}

bool is_linear_between(const std::vector<Motion>& frames, std::size_t stride) {
  for (std::size_t frame = 0; frame + 1 < frames.size(); ++frame) {
    const std::size_t key = frame - frame % stride;
    const double fraction = static_cast<double>(frame - key) / static_cast<double>(stride);
    const Motion line = glm::mix(frames[key], frames[key + stride], fraction);
    if (glm::distance(line, frames[frame]) > key_tolerance) return false;
  }
  return true;
}

/// The fewest evenly spread keys that all lie on frames.
std::vector<source::RootKey> choose_keys(const std::vector<Motion>& frames) {
  const std::size_t count = frames.size() - 1;
  std::size_t stride = count;
  while (stride > 1 && (count % stride != 0 || !is_linear_between(frames, stride))) --stride;
  std::vector<source::RootKey> keys;
  for (std::size_t frame = 0; frame <= count; frame += stride) {
    const glm::vec3 key(frames[frame]);
    keys.push_back({key.x, key.y, key.z});
  }
  return keys;
}

/// As the runtime plays the keys.
Motion motion_at(const std::vector<source::RootKey>& keys, double progress) {
  const double place = std::clamp(progress, 0.0, 1.0) * static_cast<double>(keys.size() - 1);
  const std::size_t key = std::min(static_cast<std::size_t>(place), keys.size() - 2);
  const auto at = [&](std::size_t i) { return Motion(keys[i].x, keys[i].z, keys[i].yaw); };
  return glm::mix(at(key), at(key + 1), place - static_cast<double>(key));
}

/// The joint that gives the motion up. Nothing above it moves, or is stretched.
struct Carrier {
  int joint;
  glm::dmat4 parent{1};
};

Carrier find_carrier(const std::vector<int>& chain, std::size_t first_moving,
                     const source::Pose& start) {
  Carrier carrier{chain[0]};
  glm::dmat4 parent(1);
  for (std::size_t i = 1; i <= first_moving; ++i) {
    parent *= to_matrix(start.joints[chain[i - 1]]);
    if (is_similarity(glm::dmat3(parent))) carrier = {chain[i], parent};
  }
  return carrier;
}

void take_out(source::Clip& clip, const Carrier& carrier) {
  clip.sample = [inner = std::move(clip.sample), keys = clip.root_motion, duration = clip.duration,
                 carrier,
                 to_parent = glm::inverse(carrier.parent)](double time, source::Pose& pose) {
    inner(time, pose);
    const Motion motion = motion_at(keys, time / duration);
    glm::dmat4 back = glm::mat4_cast(turn(-motion.z));
    back[3] = back * glm::dvec4(-motion.x, 0, -motion.y, 1);
    back = to_parent * back * carrier.parent;
    source::Transform& joint = pose.joints[carrier.joint];
    joint.position = back * glm::dvec4(joint.position, 1);
    joint.rotation = glm::normalize(glm::quat_cast(back) * joint.rotation);
  };
  std::vector<int>& animated = clip.animated_joints;
  const auto place = std::lower_bound(animated.begin(), animated.end(), carrier.joint);
  if (place == animated.end() || *place != carrier.joint) animated.insert(place, carrier.joint);
}

/// What remains in the pose has a corner at each key of the motion.
void add_corners(source::Clip& clip) {
  const std::vector<double> own = clip.keys;
  const auto spans = static_cast<double>(clip.root_motion.size() - 1);
  for (std::size_t key = 1; key + 1 < clip.root_motion.size(); ++key) {
    const double time = clip.duration * static_cast<double>(key) / spans;
    const auto next = std::lower_bound(own.begin(), own.end(), time - time_epsilon);
    if (next == own.end() || *next > time + time_epsilon) clip.keys.push_back(time);
  }
  std::sort(clip.keys.begin(), clip.keys.end());
}

}  // namespace

void extract_root_motion(const source::Model& model, int joint, source::Clip& clip) {
  if (!(clip.duration > 0)) return;
  clip.rate = frame_rate(clip);  // before more keys hide the source's grid
  if (!(clip.duration * clip.rate <= max_clip_frames)) return;  // the checks refuse it
  const std::vector<int> chain = lineage(model, joint);
  source::Pose start = rest_pose(model);
  clip.sample(0, start);
  const Path path = trace(clip, chain, start);
  clip.root_motion = choose_keys(path.frames);
  take_out(clip, find_carrier(chain, path.first_moving, start));
  add_corners(clip);
}

}  // namespace animkiln::importers
