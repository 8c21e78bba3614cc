#include "importers/process/match_rigs.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "importers/process/helper_joints.h"
#include "importers/process/name_index.h"

namespace animkiln::importers {
namespace {

std::string_view exact(std::string_view name) { return name; }

std::string_view without_namespace(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  // Tools that allow no colon turn Mixamo's into an underscore, or drop it.
  constexpr std::string_view mixamo = "mixamorig";
  if (name.starts_with(mixamo)) {
    name.remove_prefix(std::min(name.find_first_not_of("0123456789_", mixamo.size()), name.size()));
  }
  return name;
}

/// A mesh's node is often renamed by an export, and its shapes seldom are.
std::string_view shape_name(std::string_view morph) {
  const std::string_view shape = without_namespace(morph.substr(morph.rfind('/') + 1));
  const bool is_only_an_index = shape.find_first_not_of("0123456789") == std::string_view::npos;
  return is_only_an_index ? morph : shape;
}

/// Matches the items that are still free, where exactly one on each side has the key.
template <class Named>
void match_by(std::string_view (*key_of)(std::string_view), const std::vector<Named>& ours,
              const std::vector<Named>& theirs, std::vector<int>& matches,
              std::span<const int> left_out = {}) {
  struct Candidates {
    std::vector<int> ours, theirs;
  };
  std::unordered_map<std::string_view, Candidates> by_key;
  std::vector<int> taken = invert_matches(matches, theirs.size());
  for (const int item : left_out) taken[item] = 0;
  for (int i = 0; i < std::ssize(ours); ++i) {
    if (matches[i] < 0) by_key[key_of(ours[i].name)].ours.push_back(i);
  }
  for (int i = 0; i < std::ssize(theirs); ++i) {
    if (taken[i] < 0) by_key[key_of(theirs[i].name)].theirs.push_back(i);
  }
  for (const auto& [key, found] : by_key) {
    if (found.ours.size() == 1 && found.theirs.size() == 1)
      matches[found.ours[0]] = found.theirs[0];
  }
}

void match_given(const source::Model& character, const source::Model& moves,
                 std::span<const NamePair> map, RigMatch& match, Diagnostics& diagnostics) {
  if (map.empty()) return;
  const NameIndex ours(character.joints, "joint", character.file, diagnostics);
  const NameIndex theirs(moves.joints, "joint", moves.file, diagnostics);
  for (const auto& [from, to] : map) {
    const std::optional<std::size_t> other = theirs.find(from);
    if (to.value.empty()) {
      if (other) match.left_out.push_back(static_cast<int>(*other));
      continue;
    }
    const std::optional<std::size_t> joint = ours.find(to);
    if (!other || !joint) continue;
    if (match.given[*joint]) {
      diagnostics.error("name-clash", place_or(to.place, moves.file),
                        "the map leads two joints to \"" + to.value + '"', "Keep one of them.");
    }
    match.joints[*joint] = static_cast<int>(*other);
    match.given[*joint] = true;
  }
}

std::vector<int> find_misplaced(const source::Model& character, const source::Model& moves,
                                const std::vector<int>& matches) {
  const std::vector<int> ours = matched_ancestors(character, matches);
  const std::vector<int> theirs =
      matched_ancestors(moves, invert_matches(matches, moves.joints.size()));
  std::vector<int> misplaced;
  for (int joint = 0; joint < std::ssize(matches); ++joint) {
    if (matches[joint] < 0) continue;
    const int expected = ours[joint] < 0 ? -1 : matches[ours[joint]];
    if (theirs[matches[joint]] != expected) misplaced.push_back(joint);
  }
  return misplaced;
}

/// The leaves of a skinned character that no vertex follows, such as the skinned mesh's own node.
/// Exporters disagree about where that hangs, and it makes no difference.
std::vector<bool> idle_leaves(const source::Model& character) {
  std::vector<bool> idle(character.joints.size(), !character.skins.empty());
  for (const source::Joint& joint : character.joints) {
    if (joint.parent >= 0) idle[joint.parent] = false;
  }
  for (const source::Skin& skin : character.skins) {
    for (const int joint : skin.joints) idle[joint] = false;
  }
  return idle;
}

}  // namespace

std::vector<int> invert_matches(const std::vector<int>& matches, std::size_t count) {
  std::vector<int> inverse(count, -1);
  for (int i = 0; i < std::ssize(matches); ++i) {
    if (matches[i] >= 0) inverse[matches[i]] = i;
  }
  return inverse;
}

std::vector<int> matched_ancestors(const source::Model& model, const std::vector<int>& matches) {
  std::vector<int> ancestors;
  ancestors.reserve(model.joints.size());
  for (const source::Joint& joint : model.joints) {
    const int parent = joint.parent;
    const bool counts = parent < 0 || (matches[parent] >= 0 && !model.joints[parent].helper);
    ancestors.push_back(counts ? parent : ancestors[parent]);
  }
  return ancestors;
}

RigMatch match_rigs(const source::Model& character, const source::Model& moves,
                    std::span<const NamePair> map, Diagnostics& diagnostics) {
  RigMatch match{.joints = std::vector<int>(character.joints.size(), -1),
                 .morphs = std::vector<int>(character.morphs.size(), -1),
                 .given = std::vector<bool>(character.joints.size())};
  match_given(character, moves, map, match, diagnostics);
  for (const auto key : {exact, without_namespace}) {
    match_by(key, character.joints, moves.joints, match.joints, match.left_out);
  }
  for (const auto key : {exact, without_namespace, shape_name}) {
    match_by(key, character.morphs, moves.morphs, match.morphs);
  }
  for (std::size_t i = 0; i < match.joints.size(); ++i) {
    int& theirs = match.joints[i];
    if (theirs >= 0 && (character.joints[i].helper || moves.joints[theirs].helper)) theirs = -1;
  }

  match.misplaced = find_misplaced(character, moves, match.joints);
  const std::vector<bool> idle = idle_leaves(character);
  std::erase_if(match.misplaced, [&](int joint) {
    const bool is_dropped = idle[joint] && !match.given[joint];
    if (is_dropped) match.joints[joint] = -1;
    return is_dropped;
  });

  for (int joint = 0; joint < std::ssize(match.joints); ++joint) {
    const int helper = helper_of(character, joint);
    if (helper >= 0 && match.joints[joint] >= 0) {
      match.joints[helper] = helper_of(moves, match.joints[joint]);
    }
  }
  return match;
}

}  // namespace animkiln::importers
