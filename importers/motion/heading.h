#pragma once

#include <vector>

#include "importers/motion/body.h"

namespace animkiln::importers {

/// Reads which way a pose faces, as a turn about +Y. There is no answer while it has no heading to
/// speak of, as in the middle of a somersault.
class HeadingReader {
 public:
  /// A joint's turn since `zero`.
  HeadingReader(const source::Model& model, int joint, const source::Pose& zero);
  /// How far the line between a body's hip joints has turned from the body's own left.
  HeadingReader(const source::Model& model, const Body& body);

  std::optional<double> read(const source::Pose& pose) const;

 private:
  std::vector<int> joint_;
  glm::dquat zero_;
  std::vector<int> left_hip_, right_hip_, head_;
  glm::dvec3 left_{0};
};

/// Headings that run on through whole turns. A gap is bridged by a straight line, and one at an end
/// holds the nearest heading.
std::vector<double> join_headings(const std::vector<std::optional<double>>& readings);

/// A Gaussian with a deviation of `sigma` samples. Past its ends a loop repeats; any other series
/// is reflected through its end, so that it still starts and ends where it did.
std::vector<double> smooth_headings(const std::vector<double>& headings, double sigma, bool loops);

}  // namespace animkiln::importers
