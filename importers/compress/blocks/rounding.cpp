#include "importers/compress/blocks/rounding.h"

#include <algorithm>
#include <cmath>

#include "importers/compress/blocks/joint_kernels.h"

namespace animkiln::importers {
namespace {

/// The most that rounding to a float changes a number by, as a share of it.
constexpr float float_rounding = 0x1p-24F;

float largest_magnitude(const float* values, std::size_t count) {
  float largest = 0;
  for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(values[i]));
  return largest;
}

}  // namespace

TrackErrors rounding_errors(const BlockSource& source) {
  const Rig& rig = source.rig();
  const std::size_t samples = source.samples();
  TrackErrors errors;
  RowTable matrices(rig.joints.size() * 12, samples);
  for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
    const int parent = rig.joints[joint].parent;
    const ConstRows values = source.values(joint * detail::component_count);
    const Rows matrix = matrices.rows(joint * 12);
    float error = compose_joint({.joint = &rig.joints[joint],
                                 .samples = samples,
                                 .spins = source.spins(joint),
                                 .motion = source.motion(joint),
                                 .parent_decoded = parent < 0 ? Rows{} : matrices.rows(parent * 12),
                                 .decoded = values},
                                matrix);
    // The true matrix is rounded too, which hides that much.
    for (std::size_t row = 0; row < 3; ++row) {
      error = std::max(error, float_rounding * largest_magnitude(matrix[4 * row + 3], samples));
    }
    errors.push_back(error / source.tolerance());
  }
  for (std::size_t morph = 0; morph < rig.layout.morphs; ++morph) {
    const float* weights = source.values(rig.joints.size() * detail::component_count + morph)[0];
    errors.push_back(float_rounding * largest_magnitude(weights, samples) / morph_tolerance);
  }
  return errors;
}

}  // namespace animkiln::importers
