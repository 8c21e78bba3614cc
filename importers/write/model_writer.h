#pragma once

#include <animkiln/bundle_builder.h>

#include <cstdint>

#include "importers/source/model.h"

// Both take a model that has passed the checks.
namespace animkiln::importers {

/// The skeleton with its morph weights, skins and masks.
EncodedAsset encode_model(const source::Model& model);

/// Makes the normals that a mesh lacks, and sorts, pads and normalises its weights, and orders
/// its triangles for the vertex cache.
EncodedAsset encode_mesh(const source::Mesh& mesh, bool compact = false);

/// What `Model::skeleton_hash` will give.
std::uint64_t skeleton_hash(const source::Model& model);

}  // namespace animkiln::importers
