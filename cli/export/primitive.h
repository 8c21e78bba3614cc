#pragma once

#include <animkiln/mesh.h>

#include <span>

#include "cli/export/gltf_file.h"

namespace animkiln::exporter {

/// Adds a mesh's vertices and triangles, with a target for each of the model's `morphs`.
tinygltf::Primitive add_primitive(GltfFile& file, const Mesh& mesh,
                                  std::span<const std::size_t> morphs);

}  // namespace animkiln::exporter
