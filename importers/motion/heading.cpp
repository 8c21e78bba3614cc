#include "importers/motion/heading.h"

#include <algorithm>
#include <cmath>

#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

glm::dquat model_rotation(const std::vector<int>& chain, const source::Pose& pose) {
  glm::dquat rotation = no_rotation;
  glm::dmat3 mirror(1);  // A mirrored parent reverses the turns below it.
  for (const int joint : chain) {
    const source::Transform& local = pose.joints[joint];
    rotation *= change_basis(mirror, local.rotation);
    for (int axis = 0; axis < 3; ++axis) mirror[axis] *= local.scale[axis] < 0 ? -1 : 1;
  }
  return rotation;
}

/// The series continued past its ends.
double extended(const std::vector<double>& headings, std::ptrdiff_t index, bool loops) {
  const std::ptrdiff_t last = std::ssize(headings) - 1;
  const std::ptrdiff_t period = loops ? last : 2 * last;
  const std::ptrdiff_t within = (index % period + period) % period;
  const std::ptrdiff_t laps = (index - within) / last;
  const double value =
      within <= last ? headings[within] : 2 * headings.back() - headings[period - within];
  return value + static_cast<double>(laps) * (headings.back() - headings.front());
}

}  // namespace

HeadingReader::HeadingReader(const source::Model& model, int joint, const source::Pose& zero)
    : joint_(chain_to(model, joint)), zero_(model_rotation(joint_, zero)) {}

HeadingReader::HeadingReader(const source::Model& model, const Body& body)
    : zero_(no_rotation),
      left_hip_(chain_to(model, body.roles(Side::left, Limb::upper_leg))),
      right_hip_(chain_to(model, body.roles(Side::right, Limb::upper_leg))),
      head_(chain_to(model, body.roles[Trunk::head])),
      left_(glm::conjugate(body.frame) * x_axis) {}

std::optional<double> HeadingReader::read(const source::Pose& pose) const {
  if (!joint_.empty()) {
    constexpr double least_upright = 0.15;
    const glm::dquat change = model_rotation(joint_, pose) * glm::conjugate(zero_);
    if (change.w * change.w + change.y * change.y < least_upright) return std::nullopt;
    return twist_angle(change, y_axis);
  }
  const glm::dvec3 left = model_matrix(left_hip_, pose)[3],
                   right = model_matrix(right_hip_, pose)[3];
  const glm::dvec3 line = direction(left - right);
  const glm::dvec3 up = direction(glm::dvec3(model_matrix(head_, pose)[3]) - (left + right) / 2.0);
  // Upside down, the line points backwards in a cartwheel and forwards in a roll.
  if (glm::length(horizontal(line)) < 0.5 || up.y < -0.3) return std::nullopt;
  return std::atan2(glm::cross(left_, line).y, glm::dot(horizontal(left_), line));
}

std::vector<double> join_headings(const std::vector<std::optional<double>>& readings) {
  std::vector<double> headings(readings.size());
  std::optional<std::size_t> known;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const double previous = known ? headings[*known] : 0;
    headings[i] = readings[i] ? unwrap(*readings[i], previous) : previous;
    if (!readings[i]) continue;
    for (std::size_t gap = known ? *known + 1 : 0; gap < i; ++gap) {
      const double share =
          known ? static_cast<double>(gap - *known) / static_cast<double>(i - *known) : 1;
      headings[gap] = std::lerp(previous, headings[i], share);
    }
    known = i;
  }
  return headings;
}

std::vector<double> smooth_headings(const std::vector<double>& headings, double sigma, bool loops) {
  if (headings.size() < 3) return headings;
  const auto radius = static_cast<std::ptrdiff_t>(std::ceil(3 * sigma));
  std::vector<double> weights;
  double total = 0;
  for (std::ptrdiff_t offset = -radius; offset <= radius; ++offset) {
    total +=
        weights.emplace_back(std::exp(-0.5 * std::pow(static_cast<double>(offset) / sigma, 2)));
  }
  std::vector<double> smooth(headings.size());
  for (std::ptrdiff_t i = 0; i < std::ssize(headings); ++i) {
    for (std::ptrdiff_t offset = -radius; offset <= radius; ++offset) {
      smooth[i] += extended(headings, i + offset, loops) * weights[offset + radius] / total;
    }
  }
  return smooth;
}

}  // namespace animkiln::importers
