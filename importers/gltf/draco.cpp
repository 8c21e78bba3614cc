#include "importers/gltf/draco.h"

#include "importers/gltf/buffers.h"

#ifdef ANIMKILN_DRACO
#include <draco/compression/decode.h>

#include <stdexcept>

#include "importers/io/isolated.h"
#include "importers/io/message.h"
#endif

namespace animkiln::importers::gltf {

#ifdef ANIMKILN_DRACO
namespace {

std::vector<float> read_attribute(const draco::PointAttribute& attribute, std::uint32_t points) {
  const auto width = static_cast<std::size_t>(attribute.num_components());
  std::vector<float> values(points * width);
  for (std::uint32_t point = 0; point < points; ++point) {
    attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(point)),
                           &values[point * width]);
  }
  return values;
}

std::string decode(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw std::runtime_error(decoded.status().error_msg());
  draco::Mesh& mesh = *decoded.value();
  std::vector<std::uint32_t> indices;
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    for (const auto& corner : mesh.face(draco::FaceIndex(face))) indices.push_back(corner.value());
  }
  MessageWriter message;
  message(std::size_t{mesh.num_points()}, indices);
  for (int i = 0; i < mesh.num_attributes(); ++i) {
    draco::PointAttribute& attribute = *mesh.attribute(i);
    attribute.set_normalized(false);  // the accessor has the say
    message(std::size_t{attribute.unique_id()}, read_attribute(attribute, mesh.num_points()));
  }
  return message.take();
}

}  // namespace

DracoMesh decode_draco(const Json& extension, std::string_view bytes) {
  const Result<std::string> reply =
      run_isolated(bounds_for(bytes.size()), [&] { return decode(bytes); });
  if (!reply) extension.fail(undecodable, "cannot be decoded: " + reply.error().message);
  MessageReader message(*reply);
  DracoMesh mesh;
  message(mesh.vertex_count, mesh.indices);
  while (!message.at_end()) {
    std::size_t id = 0;
    message(id);
    message(mesh.attributes[id]);
  }
  return mesh;
}
#else
DracoMesh decode_draco(const Json& extension, std::string_view) {
  extension.fail(undecodable, "needs Draco, and animkiln was built without it");
}
#endif

}  // namespace animkiln::importers::gltf
