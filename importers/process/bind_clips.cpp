#include "importers/process/bind_clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "importers/process/bone_axes.h"
#include "importers/process/bone_lengths.h"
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
      R"(For another humanoid's clips add --retarget ("retarget": true).)");
}

/// What makes up for other bone axes; nothing if there is no need, or with a warning no way.
std::vector<glm::dquat> settle_bone_axes(const source::Model& character, const source::Model& moves,
                                         const RigMatch& match, Diagnostics& diagnostics) {
  BoneAxes axes = compare_bone_axes(character, moves, match.joints);
  if (axes.odd_joint < 0) return std::move(axes.turns);
  diagnostics.warning(
      "different-bone-axes", {moves.file},
      fmt::format(
          "its bones have other axes than those of {}, as at \"{}\", and the files share no "
          "bind pose to compare them in, so the skin will twist",
          character.file, character.joints[axes.odd_joint].name),
      R"(Export both with the same bone axes, export the clip with its skin, or add --retarget )"
      R"(("retarget": true).)");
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

bool check_coverage(const source::Model& character, const source::Model& moves,
                    const RigMatch& match, Diagnostics& diagnostics) {
  const std::vector<int> back = invert_matches(match.joints, moves.joints.size());
  std::set<int> matched, unmatched;
  for (const source::Clip& clip : moves.clips) {
    for (const int joint : clip.animated_joints) {
      if (!match.is_left_out(joint)) (back[joint] < 0 ? unmatched : matched).insert(joint);
    }
  }
  const auto count_in = [](const std::vector<int>& matches) {
    return static_cast<std::size_t>(
        std::ranges::count_if(matches, [](int other) { return other >= 0; }));
  };
  const std::size_t shared = count_in(match.joints);
  const bool has_none =
      matched.empty() && count_in(match.morphs) == 0 && (!unmatched.empty() || shared == 0);
  // A clip of the whole body on a pair of arms leaves most of its joints out too, but fits.
  const bool has_few = !matched.empty() && 4 * matched.size() <= unmatched.size() &&
                       4 * shared <= character.joints.size() - shared;
  if (has_none || has_few) {
    diagnostics.error(
        "no-matching-joints", {moves.file},
        fmt::format("{} in {}{}{}",
                    has_few
                        ? fmt::format("of the {} joints that it animates, only {} can be found",
                                      matched.size() + unmatched.size(), list_names(moves, matched))
                        : "no joint that it animates has a match",
                    character.file, unmatched.empty() ? "" : ": it animates ",
                    list_names(moves, unmatched)),
        R"(Joints bind by name. For another humanoid's clips add --retarget ("retarget": true), or )"
        R"(pair the joints with a "map".)");
    return false;
  }
  if (!unmatched.empty()) {
    diagnostics.warning("unmatched-joints", {moves.file},
                        fmt::format("{} has no joint for the animated {}", character.file,
                                    list_names(moves, unmatched)),
                        R"(If the character needs them, pair them with its own in a "map".)");
  }
  return true;
}

std::vector<source::Clip> bind_clips(source::Model& character, const source::Model& moves,
                                     const BindOptions& options, Diagnostics& diagnostics) {
  const int errors = diagnostics.error_count();
  RigMatch match = match_rigs(character, moves, options.map, diagnostics);
  if (diagnostics.error_count() > errors || !check_coverage(character, moves, match, diagnostics)) {
    return {};
  }
  if (!match.misplaced.empty()) {
    report_misplaced(character, moves, match, diagnostics);
    return {};
  }
  if (add_missing_helpers(character, moves, match)) {
    match = match_rigs(character, moves, options.map, diagnostics);
  }

  const std::vector<int> back = invert_matches(match.joints, moves.joints.size());
  const std::vector<glm::dquat> turns = settle_bone_axes(character, moves, match, diagnostics);
  const auto transfer = std::make_shared<const PoseTransfer>(character, moves, std::move(match),
                                                             turns, !options.has_unit);
  std::vector<source::Clip> clips;
  clips.reserve(moves.clips.size());
  for (const source::Clip& take : moves.clips) clips.push_back(bind(take, back, transfer));
  check_bone_lengths(character, clips, moves.file, diagnostics);
  return clips;
}

}  // namespace animkiln::importers
