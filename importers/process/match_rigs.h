#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// For each joint and morph weight of a character, the same one in another file, or -1.
struct RigMatch {
  std::vector<int> joints;
  std::vector<int> morphs;
  /// The character's joints that hang from another joint in the other file.
  std::vector<int> misplaced;
  std::vector<bool> given;    ///< For each of the character's joints, whether a `map` paired it.
  std::vector<int> left_out;  ///< The other file's joints that a `map` pairs with nothing.

  bool is_left_out(int theirs) const { return std::ranges::count(left_out, theirs) > 0; }
};

/// Matches the pairs of `map`, which leads from the other file's joints to the character's; then
/// exact names; then names without their namespaces, where that is unambiguous. Helpers go with the
/// joints that they serve.
RigMatch match_rigs(const source::Model& character, const source::Model& moves,
                    std::span<const NamePair> map, Diagnostics& diagnostics);

/// The other way round: `matches[i] == j` gives `result[j] == i`.
std::vector<int> invert_matches(const std::vector<int>& matches, std::size_t count);

/// Each joint's nearest ancestor that has a match and is no helper, or -1.
std::vector<int> matched_ancestors(const source::Model& model, const std::vector<int>& matches);

}  // namespace animkiln::importers
