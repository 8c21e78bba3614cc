#pragma once

#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

// The settings that give each joint a number.
namespace animkiln::importers {

void add_masks(source::Model& model, const std::vector<MaskRequest>& masks,
               Diagnostics& diagnostics);

void add_lods(source::Model& model, const std::vector<LodRequest>& lods, Diagnostics& diagnostics);

/// For `CompressSettings::shell_mm`.
std::vector<double> shell_distances(const source::Model& model, const ShellRequest& shell,
                                    Diagnostics& diagnostics);

}  // namespace animkiln::importers
