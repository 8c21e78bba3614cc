#pragma once

#include "importers/gltf/scene.h"
#include "importers/images/image_file.h"

namespace animkiln::importers::gltf {

class MaterialReader {
 public:
  MaterialReader(Document& document, Accessors& accessors, source::Model& model)
      : document_(document), accessors_(accessors), model_(model) {}

  /// Gives a mesh its primitive's material, and the model that one's images if they are wanted.
  void read(const Json& primitive, source::Mesh& mesh);

 private:
  void add_texture(const Json& reference, TextureSlot slot, source::Mesh& mesh);
  std::string add_image(const Json& reference);
  const std::vector<Json>& list(const char* name);

  Document& document_;
  Accessors& accessors_;
  source::Model& model_;
  ImageNames names_;
  std::map<std::string_view, std::vector<Json>> lists_;
};

}  // namespace animkiln::importers::gltf
