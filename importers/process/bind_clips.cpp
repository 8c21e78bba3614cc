#include "importers/process/bind_clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <unordered_map>

#include "importers/process/bone_axes.h"
#include "importers/process/helper_joints.h"
#include "importers/process/pose_transfer.h"

namespace animkiln::importers {
namespace {

template <class Joints>
std::string list_names(const source::Model& model, const Joints& joints) {
  constexpr std::size_t most = 8;
  std::string list;
  std::size_t listed = 0;
  for (const int joint : joints) {
    if (listed == most) return fmt::format("{} and {} more", list, joints.size() - most);
    list += fmt::format("{}\"{}\"", listed++ == 0 ? "" : ", ", model.joints[joint].name);
  }
  return list;
}

std::string name_or_top(const source::Model& model, int joint) {
  return joint < 0 ? "at the top" : fmt::format("under \"{}\"", model.joints[joint].name);
}

void report_misplaced(const source::Model& character, const source::Model& moves,
                      const RigMatch& match, Diagnostics& diagnostics) {
  const int joint = match.misplaced.front();
  const std::vector<int> back = invert_matches(match.joints, moves.joints.size());
  diagnostics.error(
      "different-hierarchy",
      {.file = moves.file,
       .subject = fmt::format("joint \"{}\"", moves.joints[match.joints[joint]].name)},
      fmt::format("the hierarchy differs at {}: here the first is {}, and in {} it is {}",
                  list_names(character, match.misplaced),
                  name_or_top(moves, matched_ancestors(moves, back)[match.joints[joint]]),
                  character.file,
                  name_or_top(character, matched_ancestors(character, match.joints)[joint])),
      "Retarget the animation to this character's skeleton, and export it again.");
}

/// Reports the animated joints that the character lacks. False if nothing is left to play.
bool check_coverage(const source::Model& character, const source::Model& moves,
                    const RigMatch& match, Diagnostics& diagnostics) {
  const std::vector<int> back = invert_matches(match.joints, moves.joints.size());
  std::set<int> matched, unmatched;
  for (const source::Clip& clip : moves.clips) {
    for (const int joint : clip.animated_joints)
      (back[joint] < 0 ? unmatched : matched).insert(joint);
  }
  const auto any_in = [](const std::vector<int>& matches) {
    return std::any_of(matches.begin(), matches.end(), [](int other) { return other >= 0; });
  };
  if (matched.empty() && !any_in(match.morphs) && (!unmatched.empty() || !any_in(match.joints))) {
    diagnostics.error(
        "no-matching-joints", {moves.file},
        fmt::format("no joint that it animates has a match in {}{}{}", character.file,
                    unmatched.empty() ? "" : ": it animates ", list_names(moves, unmatched)),
        "Joints bind by name. Export the clip from this character's rig, or retarget it.");
    return false;
  }
  if (!unmatched.empty()) {
    diagnostics.warning("unmatched-joints", {moves.file},
                        fmt::format("{} has no joint for the animated {}", character.file,
                                    list_names(moves, unmatched)),
                        "If the character needs them, give them the same names in both files.");
  }
  return true;
}

/// What makes up for other bone axes; nothing if there is no need, or with a warning no way.
std::vector<glm::dquat> settle_bone_axes(const source::Model& character, const source::Model& moves,
                                         const RigMatch& match, Diagnostics& diagnostics) {
  if (!bone_axes_differ(character, moves, match.joints)) return {};
  std::vector<glm::dquat> turns = find_bone_turns(character, moves, match.joints);
  if (!turns.empty()) return turns;
  diagnostics.warning(
      "different-bone-axes", {moves.file},
      fmt::format("its bones point along other axes than those of {}, and the files share no rest "
                  "or bind pose to compare them in, so the skin will twist",
                  character.file),
      "Export both with the same bone axes, or export the clip with its skin.");
  return {};
}

/// True if the character lacked a helper that the clips need.
bool add_missing_helpers(source::Model& character, const source::Model& moves,
                         const RigMatch& match) {
  std::vector<bool> needs(character.joints.size());
  for (int joint = 0; joint < std::ssize(needs); ++joint) {
    const int other = match.joints[joint];
    needs[joint] = other >= 0 && helper_of(moves, other) >= 0 && helper_of(character, joint) < 0;
  }
  if (std::find(needs.begin(), needs.end(), true) == needs.end()) return false;
  insert_helpers(character, needs);
  return true;
}

source::Clip bind(source::Clip clip, const std::vector<int>& back,
                  const std::shared_ptr<const PoseTransfer>& transfer) {
  for (int& joint : clip.animated_joints) joint = back[joint];
  std::erase(clip.animated_joints, -1);
  std::sort(clip.animated_joints.begin(), clip.animated_joints.end());
  clip.sample = [inner = std::move(clip.sample), transfer](double time, source::Pose& pose) {
    source::Pose theirs = transfer->blank_pose();
    inner(time, theirs);
    transfer->apply(theirs, pose);
  };
  return clip;
}

}  // namespace

void bind_clips(source::Model& character, const source::Model& moves, Diagnostics& diagnostics) {
  if (moves.clips.empty()) {
    diagnostics.warning("no-animation", {moves.file}, "the file has no animation",
                        "Export it with its animation, or take it off the list.");
    return;
  }
  RigMatch match = match_rigs(character, moves);
  if (!match.misplaced.empty()) return report_misplaced(character, moves, match, diagnostics);
  if (!check_coverage(character, moves, match, diagnostics)) return;
  if (add_missing_helpers(character, moves, match)) match = match_rigs(character, moves);

  const std::vector<int> back = invert_matches(match.joints, moves.joints.size());
  const std::vector<glm::dquat> turns = settle_bone_axes(character, moves, match, diagnostics);
  const auto transfer =
      std::make_shared<const PoseTransfer>(character, moves, std::move(match), turns);
  std::unordered_map<std::string, std::string> file_of_clip;
  for (const source::Clip& clip : character.clips) file_of_clip.emplace(clip.name, clip.file);
  for (const source::Clip& take : moves.clips) {
    const std::string& name = moves.clips.size() == 1 ? moves.name : take.name;
    if (const auto taken = file_of_clip.find(name); taken != file_of_clip.end()) {
      diagnostics.error(
          "name-clash", {.file = moves.file, .subject = fmt::format("clip \"{}\"", name)},
          fmt::format("{} and {} both give a clip named \"{}\"", taken->second, moves.file, name),
          "Rename one: a file with a single take names its clip after itself.");
      continue;
    }
    character.clips.push_back(bind(take, back, transfer));
    character.clips.back().name = name;
  }
}

}  // namespace animkiln::importers
