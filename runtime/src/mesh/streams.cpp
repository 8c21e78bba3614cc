#include <animkiln/mesh.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "runtime/src/bundle/flat.h"
#include "schemas/mesh_generated.h"

namespace animkiln {
namespace {

/// `slots` numbers are stored for each element, of which `components` count.
template <class Stored>
MeshStream stream_of(const flatbuffers::Vector<Stored>* vector, NumberFormat format,
                     std::size_t number_size, std::size_t components, std::size_t slots = 0) {
  const std::size_t size = detail::count(vector) * sizeof(std::remove_pointer_t<Stored>);
  const std::size_t stride = std::max(components, slots) * number_size;
  if (size == 0 || stride == 0) return {};
  return {{reinterpret_cast<const std::byte*>(vector->Data()), size},
          format,
          size / stride,
          components,
          stride};
}

MeshStream plain_stream(const schema::Mesh& mesh, MeshAttribute attribute) {
  using enum NumberFormat;
  switch (attribute) {
    case MeshAttribute::position:
      return stream_of(mesh.positions(), float32, 4, 3);
    case MeshAttribute::normal:
      return stream_of(mesh.normals(), float32, 4, 3);
    case MeshAttribute::uv:
      return stream_of(mesh.uvs(), float32, 4, 2);
    case MeshAttribute::color:
      return stream_of(mesh.colors(), float32, 4, 4);
    case MeshAttribute::tangent:
      return stream_of(mesh.tangents(), float32, 4, 4);
    case MeshAttribute::bones:
      return stream_of(mesh.bones(), uint16, 2, mesh.influences());
    case MeshAttribute::weights:
      return stream_of(mesh.weights(), float32, 4, mesh.influences());
    case MeshAttribute::indices:
      return stream_of(mesh.indices(), uint32, 4, 1);
  }
  return {};
}

MeshStream compact_stream(const schema::CompactVertices& mesh, std::size_t influences,
                          MeshAttribute attribute) {
  using enum NumberFormat;
  const auto ranged = [](MeshStream stream, Vec3 scale, Vec3 offset) {
    stream.scale = scale;
    stream.offset = offset;
    return stream;
  };
  switch (attribute) {
    case MeshAttribute::position:
      return ranged(stream_of(mesh.positions(), unorm16, 2, 3, 4),
                    std::bit_cast<Vec3>(*mesh.position_scale()),
                    std::bit_cast<Vec3>(*mesh.position_offset()));
    case MeshAttribute::normal:
      return stream_of(mesh.normals(), snorm8, 1, 3, 4);
    case MeshAttribute::uv:
      return ranged(stream_of(mesh.uvs(), unorm16, 2, 2),
                    {mesh.uv_scale()->x(), mesh.uv_scale()->y(), 1},
                    {mesh.uv_offset()->x(), mesh.uv_offset()->y(), 0});
    case MeshAttribute::color:
      return stream_of(mesh.colors(), unorm16, 2, 4);
    case MeshAttribute::tangent:
      return stream_of(mesh.tangents(), snorm8, 1, 4);
    case MeshAttribute::bones:
      return stream_of(mesh.bones(), uint8, 1, influences);
    case MeshAttribute::weights:
      return stream_of(mesh.weights(), unorm8, 1, influences);
    case MeshAttribute::indices:
      return stream_of(mesh.indices(), uint16, 2, 1);
  }
  return {};
}

template <class Number, class Out>
std::size_t decode_as(const MeshStream& stream, bool normalised, std::size_t first,
                      std::span<Out> out) {
  const std::size_t count = std::min(stream.count - first, out.size() / stream.components);
  const float scales[] = {stream.scale.x, stream.scale.y, stream.scale.z, 1};
  const float offsets[] = {stream.offset.x, stream.offset.y, stream.offset.z, 0};
  for (std::size_t element = 0; element < count; ++element) {
    for (std::size_t i = 0; i < stream.components; ++i) {
      Number number;
      std::memcpy(&number, &stream.bytes[(first + element) * stream.stride + i * sizeof number],
                  sizeof number);
      const std::size_t axis = std::min<std::size_t>(i, 3);
      const float unit =
          static_cast<float>(number) / static_cast<float>(std::numeric_limits<Number>::max());
      out[element * stream.components + i] =
          normalised ? static_cast<Out>(std::max(unit, -1.0F) * scales[axis] + offsets[axis])
                     : static_cast<Out>(number);
    }
  }
  return count;
}

template <class Out>
std::size_t decode_stream(const MeshStream& stream, std::size_t first, std::span<Out> out) {
  if (first >= stream.count) return 0;
  switch (stream.format) {
    case NumberFormat::float32:
      return decode_as<float>(stream, false, first, out);
    case NumberFormat::uint32:
      return decode_as<std::uint32_t>(stream, false, first, out);
    case NumberFormat::uint16:
      return decode_as<std::uint16_t>(stream, false, first, out);
    case NumberFormat::uint8:
      return decode_as<std::uint8_t>(stream, false, first, out);
    case NumberFormat::unorm16:
      return decode_as<std::uint16_t>(stream, true, first, out);
    case NumberFormat::unorm8:
      return decode_as<std::uint8_t>(stream, true, first, out);
    case NumberFormat::snorm8:
      return decode_as<std::int8_t>(stream, true, first, out);
  }
  return 0;
}

}  // namespace

bool Mesh::is_compact() const { return detail::root<schema::Mesh>(*this).compact() != nullptr; }

std::size_t Mesh::vertex_count() const { return stream(MeshAttribute::position).count; }

MeshStream Mesh::stream(MeshAttribute attribute) const {
  const auto& stored = detail::root<schema::Mesh>(*this);
  const MeshStream compact = is_compact()
                                 ? compact_stream(*stored.compact(), stored.influences(), attribute)
                                 : MeshStream{};
  return compact.count > 0 ? compact : plain_stream(stored, attribute);
}

std::size_t Mesh::read(MeshAttribute attribute, std::span<float> out, std::size_t first) const {
  return decode_stream(stream(attribute), first, out);
}

std::size_t Mesh::read_indices(std::span<std::uint32_t> out, std::size_t first) const {
  return decode_stream(stream(MeshAttribute::indices), first, out);
}

}  // namespace animkiln
