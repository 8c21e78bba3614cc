#pragma once

#include <animkiln/image.h>
#include <animkiln/mesh.h>

#include <map>

#include "cli/export/gltf_file.h"

namespace animkiln::exporter {

/// Adds each material, texture and image to a file once.
class Materials {
 public:
  explicit Materials(GltfFile& file) : file_(file) {}

  int add(const Mesh& mesh);

 private:
  /// -1 if glTF cannot hold it.
  int add_image(const EncodedImage& image);
  /// `Info` is any of tinygltf's references to a texture.
  template <class Info>
  void refer(Info& info, const Mesh& mesh, const MeshTexture& texture);

  GltfFile& file_;
  std::map<std::size_t, int> images_;  ///< By the asset's index.
};

}  // namespace animkiln::exporter
