#pragma once

#include <animkiln/bundle.h>

#include <optional>
#include <string>
#include <vector>

#include "cli/inspect/description.h"
#include "cli/inspect/largest_move.h"

namespace animkiln::cli {

/// A fact that differs. The side that lacks it has null for its JSON.
struct FactChange {
  Fact before, after;
};

/// An asset that is in both bundles with other bytes.
struct AssetChange {
  Asset before, after;
  std::vector<FactChange> facts;
  std::vector<std::string> joints_added, joints_removed;  ///< Of a model.
  std::optional<ClipMove> move;                           ///< Of a model's clip.
};

struct BundleChanges {
  std::vector<Asset> added, removed;
  std::vector<AssetChange> changed;
  bool empty() const { return added.empty() && removed.empty() && changed.empty(); }
};

/// Matches assets by model, kind and name. If each bundle has one model, those two match whatever
/// their names, since a re-export often comes under another file name.
BundleChanges compare(const Bundle& before, const Bundle& after);

}  // namespace animkiln::cli
