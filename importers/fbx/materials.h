#pragma once

#include "importers/fbx/scene.h"
#include "importers/images/image_file.h"
#include "importers/source/model.h"
#include "importers/source/reader.h"

namespace animkiln::importers::fbx {

class MaterialReader {
 public:
  MaterialReader(const ReadContext& context, Scene& scene, source::Model& model);

  /// Gives a mesh its material, and the model that one's images if they are wanted.
  void read(const Object& material, source::Mesh& mesh);

 private:
  std::string add_image(const Object& texture);
  std::string read_image(const std::string& path) const;

  const ReadContext& context_;
  Scene& scene_;
  source::Model& model_;
  ImageNames names_;
  /// By path. Of several videos of one file, only one holds its bytes.
  std::map<std::string, const Record*> embedded_;
};

}  // namespace animkiln::importers::fbx
