#pragma once

#include "importers/source/humanoid.h"
#include "importers/source/model.h"

namespace animkiln::importers::humanoid {

struct Detection {
  /// Lacks a required role if the model is no humanoid.
  source::Humanoid roles;
  /// Whether it has legs, arms and a head, and was turned down for how it stands.
  bool wrong_posture = false;
};

/// Adds to `anchors`, which must be in the order of the hierarchy, the roles that can be found.
Detection detect_roles(const source::Model& model, const source::Humanoid& anchors);

}  // namespace animkiln::importers::humanoid
