#pragma once

#include <optional>
#include <span>
#include <string>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/humanoid.h"
#include "importers/source/model.h"

namespace animkiln::importers {

struct GivenRole {
  std::string role;
  std::string joint;  ///< Empty to leave an optional role out.
  Place place;
};

/// `given` wins, then the file's own map, then detection, which takes those as anchors and fills in
/// the rest. A result has every required role, each on a joint of its own, in the order of the
/// hierarchy. Gives nothing if it reported an error: an unknown role or joint, a joint with two
/// roles, roles out of order, or "not-humanoid" at `asked_at`.
std::optional<source::Humanoid> find_roles(const source::Model& model,
                                           std::span<const GivenRole> given, const Place& asked_at,
                                           Diagnostics& diagnostics);

}  // namespace animkiln::importers
