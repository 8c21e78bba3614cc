#include "cli/export/gltf_file.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <sstream>

#include "cli/shell/failure.h"

namespace animkiln::exporter {
namespace {

void set_bounds(tinygltf::Accessor& accessor, std::span<const float> numbers, bool with_zero) {
  const auto width = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(accessor.type));
  accessor.minValues.assign(width, with_zero ? 0 : HUGE_VAL);
  accessor.maxValues.assign(width, with_zero ? 0 : -HUGE_VAL);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    accessor.minValues[i % width] = std::min<double>(accessor.minValues[i % width], numbers[i]);
    accessor.maxValues[i % width] = std::max<double>(accessor.maxValues[i % width], numbers[i]);
  }
}

}  // namespace

GltfFile::GltfFile() {
  model_.asset.version = "2.0";
  model_.asset.generator = "animkiln";
  model_.buffers.emplace_back();
  model_.defaultScene = append(model_.scenes, {});
}

int GltfFile::add_node(const std::string& name, int parent) {
  const int index = append(model_.nodes, {});
  model_.nodes[index].name = name;
  (parent < 0 ? model_.scenes[0].nodes : model_.nodes[parent].children).push_back(index);
  return index;
}

int GltfFile::add_view(std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& data = model_.buffers[0].data;
  if (data.size() + bytes.size() > INT32_MAX)
    cli::fail("the export would pass 2 GiB; choose fewer clips, or a shorter --duration");
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = target;
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  data.insert(data.end(), first, first + bytes.size());
  data.resize((data.size() + 3) / 4 * 4);
  return append(model_.bufferViews, view);
}

int GltfFile::add_accessor(std::span<const std::byte> bytes, int component_type, int type,
                           int target) {
  tinygltf::Accessor accessor;
  accessor.bufferView = bytes.empty() ? -1 : add_view(bytes, target);
  accessor.componentType = component_type;
  accessor.type = type;
  accessor.count = bytes.size() / tinygltf::GetComponentSizeInBytes(component_type) /
                   tinygltf::GetNumComponentsInType(type);
  return append(model_.accessors, accessor);
}

int GltfFile::add_floats(std::span<const float> numbers, int type, int target) {
  const int index =
      add_accessor(std::as_bytes(numbers), TINYGLTF_COMPONENT_TYPE_FLOAT, type, target);
  if (type == TINYGLTF_TYPE_SCALAR || (type == TINYGLTF_TYPE_VEC3 && target != 0))
    set_bounds(model_.accessors[index], numbers, false);
  return index;
}

int GltfFile::add_sparse_vectors(std::size_t count, std::span<const std::uint32_t> indices,
                                 std::span<const float> numbers) {
  const int index = add_accessor({}, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3);
  tinygltf::Accessor& accessor = model_.accessors[index];
  accessor.count = count;
  set_bounds(accessor, numbers, indices.size() < count);
  // Some readers take an accessor with no data at all for a missing one.
  constexpr std::uint32_t first[1] = {};
  constexpr float zero[3] = {};
  if (indices.empty()) indices = first;
  if (numbers.empty()) numbers = zero;
  accessor.sparse = {};
  accessor.sparse.isSparse = true;
  accessor.sparse.count = static_cast<int>(indices.size());
  accessor.sparse.indices.bufferView = add_view(std::as_bytes(indices));
  accessor.sparse.indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.sparse.values.bufferView = add_view(std::as_bytes(numbers));
  return index;
}

std::string GltfFile::finish() {
  if (model_.buffers[0].data.empty()) model_.buffers.clear();
  std::ostringstream stream;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, stream, false, true))
    cli::fail("the glTF could not be written");
  return std::move(stream).str();
}

}  // namespace animkiln::exporter
