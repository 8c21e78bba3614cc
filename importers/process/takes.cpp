#include "importers/process/takes.h"

#include <algorithm>
#include <cmath>

#include "importers/compress/compress.h"
#include "importers/io/wildcard.h"
#include "importers/motion/frames.h"
#include "importers/motion/rotation.h"
#include "importers/process/name_index.h"

namespace animkiln::importers {
namespace {

/// Blender writes it back as "Armature|mixamo.com|Layer0".
bool is_mixamo_take(const source::Clip& take) {
  return ('|' + take.name + '|').find("|mixamo.com|") != std::string::npos;
}

}  // namespace

std::vector<PickedTake> TakePicker::pick(const source::Model& moves) {
  const std::vector<source::Clip>& takes = moves.clips;
  const auto main = takes.size() == 1 ? takes.begin() : std::ranges::find_if(takes, is_mixamo_take);
  std::vector<PickedTake> picked;
  for (auto take = takes.begin(); take != takes.end(); ++take) {
    const std::string& name = take == main ? moves.name : take->name;
    const auto names_it = [&](const Placed<std::string>& pattern) {
      return pattern.value == name || pattern.value == take->name ||
             matches_wildcard(pattern.value, name) || matches_wildcard(pattern.value, take->name);
    };
    names_.insert({name, take->name});
    if (!entry_.only.empty() && std::ranges::none_of(entry_.only, names_it)) continue;
    picked.push_back({static_cast<std::size_t>(take - takes.begin()), entry_.prefix + name,
                      take == main && takes.size() > 1 ? entry_.prefix + take->name : ""});
  }
  return picked;
}

void TakePicker::report_unmatched(Diagnostics& diagnostics) const {
  if (names_.empty()) return;
  NameIndex index(std::vector<source::Clip>{}, "clip", entry_.file.value, diagnostics);
  for (const std::string& name : names_) index.add(name);
  index.match(entry_.only);
}

bool are_close(const source::Transform& a, const source::Transform& b) {
  constexpr double noise = 1e-5;
  return glm::distance(a.position, b.position) <= noise * (1 + glm::length(a.position)) &&
         glm::distance(a.scale, b.scale) <= noise * (1 + glm::length(a.scale)) &&
         angle_between(a.rotation, b.rotation) <= noise;
}

bool is_same_take(const source::Model& model, const source::Clip& a, const source::Clip& b) {
  if (std::abs(a.duration - b.duration) > time_epsilon || a.animated_joints != b.animated_joints ||
      !has_valid_length(a)) {
    return false;
  }
  return std::ranges::all_of(even_times(a.duration, 2 * frame_rate(a)), [&](double time) {
    const source::Pose first = pose_at(model, a, time), second = pose_at(model, b, time);
    const auto agrees = [&](int joint) {
      return are_close(first.joints[joint], second.joints[joint]);
    };
    return first.morphs == second.morphs && std::ranges::all_of(a.animated_joints, agrees);
  });
}

}  // namespace animkiln::importers
