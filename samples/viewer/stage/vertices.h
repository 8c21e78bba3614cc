#pragma once

#include <animkiln/mesh.h>

#include <cstdint>
#include <vector>

// A mesh's vertices as floats, whichever layout the bundle holds them in.
namespace animkiln::preview {

/// `Element` is a float, or as many of them as the attribute has for each vertex.
template <class Element>
std::vector<Element> read_vertices(const Mesh& mesh, MeshAttribute attribute) {
  constexpr std::size_t size = sizeof(float);
  const MeshStream stream = mesh.stream(attribute);
  std::vector<Element> elements(stream.count * stream.components * size / sizeof(Element));
  mesh.read(attribute,
            {reinterpret_cast<float*>(elements.data()), elements.size() * sizeof(Element) / size});
  return elements;
}

inline std::vector<std::uint32_t> read_indices(const Mesh& mesh) {
  std::vector<std::uint32_t> indices(mesh.stream(MeshAttribute::indices).count);
  mesh.read_indices(indices);
  return indices;
}

}  // namespace animkiln::preview
