#pragma once

#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// For each joint and morph weight of a character, the same one in another file, or -1.
struct RigMatch {
  std::vector<int> joints;
  std::vector<int> morphs;
  /// The character's joints that hang from another joint in the other file.
  std::vector<int> misplaced;
};

/// Matches exact names first, and then names without their namespaces where that is unambiguous.
/// Helpers go with the joints that they serve.
RigMatch match_rigs(const source::Model& character, const source::Model& moves);

/// The other way round: `matches[i] == j` gives `result[j] == i`.
std::vector<int> invert_matches(const std::vector<int>& matches, std::size_t count);

/// Each joint's nearest ancestor that has a match and is no helper, or -1.
std::vector<int> matched_ancestors(const source::Model& model, const std::vector<int>& matches);

}  // namespace animkiln::importers
