#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importers/gltf/document.h"

namespace animkiln::importers::gltf {

/// The code of a refusal for compressed data. For a mesh it is only a warning.
inline constexpr std::string_view undecodable = "undecodable";

/// The bytes behind a file's buffer views.
class Buffers {
 public:
  struct View {
    std::string_view bytes;
    std::size_t stride = 0;  ///< 0 for tightly packed.
  };

  /// Reads every buffer, and reports those that it cannot.
  explicit Buffers(Document& document);

  /// The view that an index names, decoded if meshopt compressed it.
  View view(const Json& reference);

 private:
  struct Buffer {
    std::string storage;
    std::string_view bytes;
    std::optional<Refusal> problem;
  };

  void load(const Json& json, Buffer& buffer);
  std::string_view slice(const Json& view) const;
  std::string decode_meshopt(const Json& compression);

  Document& document_;
  std::vector<Json> views_;
  std::vector<Buffer> buffers_;
  std::map<std::size_t, std::string> decoded_;
};

}  // namespace animkiln::importers::gltf
