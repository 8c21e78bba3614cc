#include "importers/compress/rows/row_plan.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/codec/rows/format.h"

namespace animkiln::importers {
namespace {

constexpr std::size_t most_rows_a_segment = 64;

/// As the runtime interpolates.
source::Pose on_line(source::Pose from, const source::Pose& to, double fraction) {
  for (std::size_t j = 0; j < from.joints.size(); ++j) {
    source::Transform& a = from.joints[j];
    const source::Transform& b = to.joints[j];
    const double toward = glm::dot(a.rotation, b.rotation) < 0 ? -fraction : fraction;
    a = {glm::mix(a.position, b.position, fraction),
         glm::normalize(a.rotation * (1 - fraction) + b.rotation * toward),
         glm::mix(a.scale, b.scale, fraction)};
  }
  for (std::size_t m = 0; m < from.morphs.size(); ++m)
    from.morphs[m] = glm::mix(from.morphs[m], to.morphs[m], fraction);
  return from;
}

bool turns_too_far(const source::Pose& from, const source::Pose& to) {
  const double least_dot = std::cos(detail::largest_row_turn / 2);
  for (std::size_t j = 0; j < from.joints.size(); ++j) {
    if (std::abs(glm::dot(from.joints[j].rotation, to.joints[j].rotation)) < least_dot) return true;
  }
  return false;
}

bool is_near(const Rig& rig, const source::Pose& pose, const source::Pose& truth,
             double tolerance) {
  for (std::size_t m = 0; m < pose.morphs.size(); ++m) {
    if (std::abs(pose.morphs[m] - truth.morphs[m]) > morph_tolerance / 2) return false;
  }
  const std::vector<glm::dmat4> got = source::model_matrices(rig.model, pose);
  const std::vector<glm::dmat4> wanted = source::model_matrices(rig.model, truth);
  for (std::size_t j = 0; j < got.size(); ++j) {
    if (rig.joints[j].shell_error(glm::dmat4x3(got[j] - wanted[j])) > tolerance) return false;
  }
  return true;
}

bool holds(const Rig& rig, const RowSpan& rows, std::span<const double> off_grid, bool exact,
           double tolerance) {
  const Span& span = rows.span;
  auto key = std::upper_bound(off_grid.begin(), off_grid.end(), span.start);
  std::vector<double> fractions;
  for (std::size_t line = 0; line < rows.lines; ++line) {
    const double start = span.time(line, rows.lines), end = span.time(line + 1, rows.lines);
    fractions.clear();
    if (exact || rows.lines == span.segments) fractions.push_back(0.5);
    if (exact) fractions.insert(fractions.end(), {0.25, 0.75});
    for (; key != off_grid.end() && *key < end; ++key)
      fractions.push_back((*key - start) / (end - start));
    const source::Pose from = rig.whole_pose(start);
    const source::Pose to = rig.whole_pose(rows.source_time(line + 1));
    if (turns_too_far(from, to)) return false;
    for (const double fraction : fractions) {
      const source::Pose truth = rig.whole_pose(glm::mix(start, end, fraction));
      if (!is_near(rig, on_line(from, to, fraction), truth, tolerance)) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<RowSpan> plan_rows(const Rig& rig, std::span<const Span> spans,
                               std::span<const double> off_grid, bool exact, double tolerance,
                               const ForEach& for_each) {
  std::vector<RowSpan> plan(spans.size());
  for_each(spans.size(), [&](std::size_t index) {
    RowSpan& rows = plan[index] = {spans[index], spans[index].segments};
    while (rows.lines < most_rows_a_segment * rows.span.segments &&
           !holds(rig, rows, off_grid, exact, tolerance)) {
      rows.lines *= 2;
    }
  });
  return plan;
}

}  // namespace animkiln::importers
