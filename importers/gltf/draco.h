#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "importers/gltf/json.h"

namespace animkiln::importers::gltf {

struct DracoMesh {
  std::size_t vertex_count = 0;
  std::vector<std::uint32_t> indices;
  /// By Draco's unique id. Integers are not normalised.
  std::map<std::size_t, std::vector<float>> attributes;
};

/// Throws a `Refusal` with the code `undecodable`, at `extension`.
DracoMesh decode_draco(const Json& extension, std::string_view bytes);

}  // namespace animkiln::importers::gltf
