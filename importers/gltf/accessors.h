#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "importers/gltf/buffers.h"
#include "importers/gltf/document.h"

namespace animkiln::importers::gltf {

/// Reads typed arrays. A `reference` is an index into the file's accessors.
class Accessors {
 public:
  explicit Accessors(Document& document)
      : document_(document), buffers_(document), accessors_(document["accessors"].items()) {}

  Buffers& buffers() { return buffers_; }
  const Json& operator[](const Json& reference) const { return reference.among(accessors_); }

  /// `width` numbers for each element.
  std::vector<float> unchecked_floats(const Json& reference, std::size_t width);
  /// The same, all finite.
  std::vector<float> floats(const Json& reference, std::size_t width);
  std::vector<std::uint32_t> indices(const Json& reference);

 private:
  template <class T>
  std::vector<T> read(const Json& accessor, std::size_t width);
  template <class T>
  void overwrite_sparse(const Json& accessor, std::size_t width, std::vector<T>& values);

  Document& document_;
  Buffers buffers_;
  std::vector<Json> accessors_;
};

/// Whether an accessor's components are integers.
bool is_quantized(const Json& accessor);
/// Normalises an accessor's raw numbers if it says so.
void normalize_floats(const Json& accessor, std::span<float> values);
void require_finite(const Json& accessor, std::span<const float> values);

}  // namespace animkiln::importers::gltf
