#pragma once

#include "importers/gltf/accessors.h"
#include "importers/gltf/document.h"
#include "importers/source/model.h"

namespace animkiln::importers::gltf {

/// A primitive's vertices, triangles, weights and morph targets, which count from 0. Throws a
/// `Refusal`, with the code `undecodable` for one that is valid as far as we can tell. Damage
/// to an attribute that the shape does not need is a warning about `subject`.
source::Mesh read_primitive(Document& document, Accessors& accessors, const Json& primitive,
                            bool has_skin, const std::string& subject);

}  // namespace animkiln::importers::gltf
