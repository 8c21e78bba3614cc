#pragma once

#include <optional>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/humanoid.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

// What the settings `humanoid` and `reference_pose` make of a rig.
namespace animkiln::importers {

/// Fills `model.roles`, or empties it for a rig that is no humanoid. That is an error if the
/// request says that it is one, or if `required` and the request does not deny it.
void assign_roles(source::Model& model, const HumanoidRequest& request, bool required,
                  Diagnostics& diagnostics);

/// `model.roles` as joints, if the model still has one for each required role.
std::optional<source::Humanoid> roles_of(const source::Model& model);

/// The pose that the request names as the reference, if it names one.
std::optional<source::Pose> given_reference(const source::Model& model,
                                            const HumanoidRequest& request,
                                            Diagnostics& diagnostics);

/// Whether an entry can be retargeted only if both rigs are humanoids.
bool retargets_by_roles(const ModelRequest& model, const AnimationsRequest& entry);

}  // namespace animkiln::importers
