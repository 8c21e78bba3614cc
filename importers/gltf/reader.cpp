#include "importers/gltf/reader.h"

#include "importers/gltf/scene.h"
#include "importers/process/repair_model.h"
#include "importers/text/encoding.h"

namespace animkiln::importers {

bool looks_like_gltf(std::string_view bytes) {
  if (bytes.starts_with("glTF")) return true;
  bytes = without_bom(bytes);
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  return first != bytes.npos && bytes[first] == '{';
}

source::Model read_gltf(const ReadContext& context) {
  gltf::Document document(context);
  gltf::Accessors accessors(document);
  gltf::Scene scene = gltf::read_nodes(document);
  gltf::read_skins(document, accessors, scene);
  if (context.meshes) gltf::read_meshes(document, accessors, scene);
  gltf::read_animations(document, accessors, scene);
  scene.model.file = context.file;
  repair_model(scene.model, context.diagnostics);
  return std::move(scene.model);
}

}  // namespace animkiln::importers
