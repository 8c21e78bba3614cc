#include "importers/gltf/buffers.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

namespace animkiln::importers::gltf {
namespace {

Json meshopt_extension(const Json& owner) {
  const Json extension = owner["extensions"]["EXT_meshopt_compression"];
  return extension ? extension : owner["extensions"]["KHR_meshopt_compression"];
}

// The library asserts what these two check.
bool decode_mode(std::string_view mode, std::string_view packed, void* out, std::size_t count,
                 std::size_t stride) {
  const auto* data = reinterpret_cast<const unsigned char*>(packed.data());
  if (mode == "ATTRIBUTES") {
    return stride > 0 && stride <= 256 && stride % 4 == 0 &&
           meshopt_decodeVertexBuffer(out, count, stride, data, packed.size()) == 0;
  }
  if (stride != 2 && stride != 4) return false;
  if (mode == "TRIANGLES") {
    return count % 3 == 0 &&
           meshopt_decodeIndexBuffer(out, count, stride, data, packed.size()) == 0;
  }
  return mode == "INDICES" &&
         meshopt_decodeIndexSequence(out, count, stride, data, packed.size()) == 0;
}

bool decode_filter(std::string_view filter, void* out, std::size_t count, std::size_t stride) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(out, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(out, count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(out, count, stride);
  } else {
    return filter == "NONE";
  }
  return true;
}

/// The first byte of an attribute stream is 0xA0 plus its version.
void refuse_newer_stream(std::string_view mode, std::string_view packed, const std::string& file) {
  constexpr int reads_version_1 = 230;
  if (MESHOPTIMIZER_VERSION >= reads_version_1) return;
  if (mode != "ATTRIBUTES" || !packed.starts_with('\xA1')) return;
  refuse("undecodable", {file},
         fmt::format("its meshopt attribute streams are of version 1, as `gltfpack -cz` writes "
                     "them, which needs meshoptimizer 0.23; animkiln was built with 0.{}",
                     MESHOPTIMIZER_VERSION / 10),
         "Pack it with `gltfpack -cc` (EXT_meshopt_compression), or build animkiln with "
         "meshoptimizer 0.23 or newer.");
}

}  // namespace

Buffers::Buffers(Document& document)
    : document_(document), views_(document["bufferViews"].items()) {
  const std::vector<Json> buffers = document["buffers"].items();
  document.spend(document["buffers"], buffers.size() * (sizeof(Buffer) + 1024));
  buffers_.resize(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    document.attempt({}, [&] {
      try {
        load(buffers[i], buffers_[i]);
      } catch (const Refusal& refusal) {
        buffers_[i].problem = refusal;
        throw;
      }
    });
  }
}

void Buffers::load(const Json& json, Buffer& buffer) {
  if (meshopt_extension(json)["fallback"].flag()) return;
  const std::size_t length = json["byteLength"].size();
  if (json["uri"]) {
    buffer.bytes = buffer.storage = document_.read_uri(json["uri"]);
  } else if (&buffer == buffers_.data()) {
    buffer.bytes = document_.binary_chunk();
    if (buffer.bytes.empty()) json.fail("missing-file", "has no uri, and no binary chunk holds it");
  } else {
    return;  // a fallback need not say that it is one
  }
  if (buffer.bytes.size() < length) {
    const std::string_view uri = json["uri"].string("data:");
    json.fail("truncated-file",
              fmt::format("{}is cut off: it has {} of its {} bytes",
                          uri.starts_with("data:") ? "" : fmt::format("(\"{}\") ", uri),
                          buffer.bytes.size(), length));
  }
  buffer.bytes = buffer.bytes.substr(0, length);
}

std::string_view Buffers::slice(const Json& view) const {
  const Buffer& buffer = buffers_[view["buffer"].index(buffers_.size())];
  if (buffer.problem) throw Refusal(*buffer.problem);
  const std::size_t offset = view["byteOffset"].size(0), length = view["byteLength"].size();
  if (std::uint64_t{offset} + length > buffer.bytes.size()) {
    view.fail("index-out-of-range",
              fmt::format("claims {} bytes from byte {}, but its buffer holds {}", length, offset,
                          buffer.bytes.size()));
  }
  return buffer.bytes.substr(offset, length);
}

std::string Buffers::decode_meshopt(const Json& compression) {
  const std::string_view packed = slice(compression);
  const std::size_t count = compression["count"].size(), stride = compression["byteStride"].size();
  refuse_newer_stream(compression["mode"].string(), packed, document_.context().file);
  document_.spend(compression, std::uint64_t{count} * stride);
  std::string bytes(count * stride, '\0');
  if (!decode_mode(compression["mode"].string(), packed, bytes.data(), count, stride) ||
      !decode_filter(compression["filter"].string("NONE"), bytes.data(), count, stride)) {
    compression.fail(undecodable,
                     "cannot be decoded: it is damaged, or has an unknown mode or filter");
  }
  return bytes;
}

Buffers::View Buffers::view(const Json& reference) {
  const std::size_t index = reference.index(views_.size());
  const Json& view = views_[index];
  const std::size_t stride = view["byteStride"].size(0);
  const Json compression = meshopt_extension(view);
  if (!compression) return {slice(view), stride};
  if (!decoded_.contains(index)) decoded_.emplace(index, decode_meshopt(compression));
  return {decoded_.at(index), stride};
}

}  // namespace animkiln::importers::gltf
