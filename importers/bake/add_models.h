#pragma once

#include <animkiln/bake.h>
#include <animkiln/bundle_builder.h>

#include <span>

#include "importers/bake/clip_cache.h"
#include "importers/process/prepare_model.h"

namespace animkiln::importers {

/// Adds each model with its meshes, and its clips, which it compresses or takes from the cache.
/// `recent`, if given, is looked in first, and then holds these clips. Warns of each that misses
/// its tolerance.
void add_models(std::span<const PreparedModel> models, const BakeOptions& options,
                BundleBuilder& builder, Diagnostics& diagnostics, RecentClips* recent = nullptr);

}  // namespace animkiln::importers
