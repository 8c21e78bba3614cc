#pragma once

#include <tiny_gltf.h>

#include <cstddef>
#include <span>
#include <string>

namespace animkiln::exporter {

/// A glTF document with one scene, and one buffer that grows.
class GltfFile {
 public:
  GltfFile();

  tinygltf::Model& model() { return model_; }
  /// Under a node, or with -1 under the scene. Like the rest, it gives the new thing's index.
  int add_node(const std::string& name, int parent);
  int add_view(std::span<const std::byte> bytes, int target = 0);
  int add_accessor(std::span<const std::byte> bytes, int component_type, int type, int target = 0);
  /// With the bounds that glTF asks of positions and times.
  int add_floats(std::span<const float> numbers, int type, int target = 0);
  /// `count` vectors, which are zero except at `indices`.
  int add_sparse_vectors(std::size_t count, std::span<const std::uint32_t> indices,
                         std::span<const float> numbers);

  /// The bytes of a .glb.
  std::string finish();

 private:
  tinygltf::Model model_;
};

/// Appends, and gives the index.
template <class T>
int append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

template <class T>
std::span<const float> as_floats(std::span<const T> items) {
  return {reinterpret_cast<const float*>(items.data()), items.size_bytes() / sizeof(float)};
}

}  // namespace animkiln::exporter
