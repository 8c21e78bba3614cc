#include "importers/motion/close_loop.h"

#include <algorithm>
#include <cmath>

#include "importers/motion/frames.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

constexpr double longest_blend = 0.2;
constexpr double velocity_interval = 1.0 / 120;

/// From one pose to another: each joint's rotation vector, applied on the left, its move and its
/// change of scale; then each morph weight's change, as `x`.
using Offsets = std::vector<glm::dvec3>;
constexpr std::size_t parts = 3;

Offsets difference(const source::Pose& from, const source::Pose& to) {
  Offsets offsets;
  for (std::size_t i = 0; i < from.joints.size(); ++i) {
    const source::Transform &a = from.joints[i], &b = to.joints[i];
    offsets.insert(offsets.end(), {to_rotation_vector(b.rotation * glm::conjugate(a.rotation)),
                                   b.position - a.position, b.scale - a.scale});
  }
  for (std::size_t i = 0; i < from.morphs.size(); ++i) {
    offsets.emplace_back(to.morphs[i] - from.morphs[i], 0, 0);
  }
  return offsets;
}

/// The velocity over a short interval. A step key inside it gives none.
Offsets velocity(const source::Model& model, const source::Clip& clip, double from, double to) {
  const auto step = std::upper_bound(clip.steps.begin(), clip.steps.end(), from);
  const bool jumps = step != clip.steps.end() && *step <= to;
  Offsets offsets = difference(pose_at(model, clip, from), pose_at(model, clip, jumps ? from : to));
  for (glm::dvec3& offset : offsets) offset /= to - from;
  return offsets;
}

/// A clip without root motion may carry its body along the ground, which is no seam to close.
void keep_travel(const source::Model& model, const source::Pose& first, Offsets& gap) {
  const std::vector<glm::dmat4> matrices = model_matrices(model, first);
  double size = 0;
  for (const glm::dmat4& joint : matrices)
    size = std::max(size, glm::distance(joint[3], matrices[0][3]));
  for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
    const int parent = model.joints[joint].parent;
    const glm::dmat3 basis(parent < 0 ? glm::dmat4(1) : matrices[parent]);
    glm::dvec3& move = gap[parts * joint + 1];
    const glm::dvec3 travel = horizontal(basis * move);
    if (size > 0 && glm::length(travel) > 0.3 * size && std::isnormal(glm::determinant(basis))) {
      move -= glm::inverse(basis) * travel;
    }
  }
}

}  // namespace

std::optional<int> close_loop(const source::Model& model, source::Clip& clip) {
  const double duration = clip.duration, blend = std::min(longest_blend, duration / 4);
  if (!(duration > 0)) return std::nullopt;
  const source::Pose first = pose_at(model, clip, 0);
  Offsets gap = difference(first, pose_at(model, clip, duration));
  for (int joint = 0; joint < std::ssize(model.joints); ++joint) {
    if (glm::degrees(glm::length(gap[parts * joint])) > widest_closable_seam_degrees) return joint;
  }
  if (clip.root_motion.empty()) keep_travel(model, first, gap);

  const double interval = std::min(velocity_interval, blend);
  Offsets velocity_gap = velocity(model, clip, duration - interval, duration);
  const Offsets at_start = velocity(model, clip, 0, interval);
  for (std::size_t i = 0; i < gap.size(); ++i) velocity_gap[i] -= at_start[i];

  clip.sample = [inner = std::move(clip.sample), gap = std::move(gap),
                 velocity_gap = std::move(velocity_gap), duration,
                 blend](double time, source::Pose& pose) {
    inner(time, pose);
    const bool is_start = time < duration / 2;
    const double u = std::max(is_start ? time : duration - time, 0.0) / blend;
    if (u >= 1) return;
    // The cubic of an inertial transition, which runs backwards from the end.
    const double of_gap = (2 * u * u * u - 3 * u * u + 1) * (is_start ? 0.5 : -0.5);
    const double of_velocity = blend * (u * u * u - 2 * u * u + u) * 0.5;
    std::size_t channel = 0;
    const auto next = [&] {
      const std::size_t i = channel++;
      return gap[i] * of_gap + velocity_gap[i] * of_velocity;
    };
    for (source::Transform& joint : pose.joints) {
      joint.rotation = from_rotation_vector(next()) * joint.rotation;
      joint.position += next();
      joint.scale += next();
    }
    for (double& morph : pose.morphs) morph += next().x;
  };
  return std::nullopt;
}

}  // namespace animkiln::importers
