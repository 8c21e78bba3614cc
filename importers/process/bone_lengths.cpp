#include "importers/process/bone_lengths.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/motion/frames.h"
#include "importers/motion/hierarchy.h"

namespace animkiln::importers {
namespace {

// As shares of a bone's length, and of all bones' together.
constexpr double one_bone_limit = 0.05, all_bones_limit = 0.03;
// As a share of the body's size. Exporters disagree about stubs, and it does not show.
constexpr double shortest_bone = 0.03;

/// The least and the most that a joint lies from its parent, in the parent's unit.
struct LengthRange {
  double least = HUGE_VAL, most = 0;
};

std::vector<LengthRange> measure(const source::Model& model, std::span<const source::Clip> clips) {
  std::vector<LengthRange> ranges(model.joints.size());
  for (const source::Clip& clip : clips) {
    for (const double share : {0.0, 0.37, 0.71, 1.0}) {
      const source::Pose pose = pose_at(model, clip, share * clip.duration);
      for (std::size_t joint = 0; joint < ranges.size(); ++joint) {
        const double length = glm::length(pose.joints[joint].position);
        ranges[joint] = {std::min(ranges[joint].least, length),
                         std::max(ranges[joint].most, length)};
      }
    }
  }
  return ranges;
}

}  // namespace

void check_bone_lengths(const source::Model& character, std::span<const source::Clip> clips,
                        const std::string& file, Diagnostics& diagnostics) {
  const std::vector<glm::dmat4> rest = model_matrices(character, rest_pose(character));
  const std::vector<LengthRange> ranges = measure(character, clips);
  const std::vector<bool> skinned = skinned_joints(character);
  const auto in_body = [&](int joint) { return character.skins.empty() || skinned[joint]; };
  double size = 0;
  for (int joint = 0; joint < std::ssize(rest); ++joint) {
    if (in_body(joint)) size = std::max(size, glm::length(glm::dvec3(rest[joint][3])));
  }

  double total = 0, total_change = 0, worst_ratio = 1;
  int worst = -1;
  for (int joint = 0; joint < std::ssize(rest); ++joint) {
    const int parent = character.joints[joint].parent;
    if (parent < 0 || !in_body(joint) || !in_body(parent)) continue;
    // What hangs from a root on the origin, as hips and IK targets do, is placed and has no length.
    const bool is_placed = glm::length(glm::dvec3(rest[parent][3])) < shortest_bone * size;
    const double length = glm::distance(rest[joint][3], rest[parent][3]);
    const auto [least, most] = ranges[joint];
    // A length that changes over time is the animator's stretch.
    if (is_placed || !(length > shortest_bone * size) || most > least * 1.01) continue;
    const double ratio = most / glm::length(character.joints[joint].rest.position);
    total += length;
    total_change += length * std::abs(ratio - 1);
    if (std::abs(ratio - 1) <= std::abs(worst_ratio - 1)) continue;
    worst = joint;
    worst_ratio = ratio;
  }
  if (std::abs(worst_ratio - 1) <= one_bone_limit && total_change <= all_bones_limit * total)
    return;
  diagnostics.warning(
      "different-bone-lengths", {file},
      fmt::format(
          R"(its clips change the bones of {} by {:.0f}% on average, and the one that ends )"
          R"(at "{}" by {:+.0f}%)",
          character.file, 100 * total_change / total, character.joints[worst].name,
          100 * (worst_ratio - 1)),
      R"(It was made for another body: add --retarget ("retarget": true). If only its unit )"
      R"(differs, give the entry a "scale".)");
}

}  // namespace animkiln::importers
