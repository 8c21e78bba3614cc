#pragma once

#include <animkiln/bake.h>
#include <animkiln/bundle_builder.h>

#include <span>

#include "importers/bake/clip_cache.h"
#include "importers/process/prepare_model.h"

namespace animkiln::importers {

/// Adds each model with its meshes, and its clips, which it compresses or takes from the cache.
/// `recent`, if given, is looked in first, and then holds these clips.
void add_models(std::span<const PreparedModel> models, const BakeOptions& options,
                BundleBuilder& builder, Diagnostics& diagnostics, RecentClips* recent = nullptr);

/// Warns of each clip in the bundle whose error is past its tolerance.
void check_tolerances(std::span<const PreparedModel> models, const Bundle& bundle,
                      Diagnostics& diagnostics);

}  // namespace animkiln::importers
