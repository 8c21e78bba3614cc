#include "tests/importers/gltf/fixture.h"

#include <algorithm>
#include <cstdint>

namespace animkiln::test {
namespace {

using std::to_string;

std::string add(std::vector<std::string>& list, const std::string& members) {
  list.push_back('{' + members + '}');
  return to_string(list.size() - 1);
}

std::string array(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ",") + item;
  return '[' + text + ']';
}

std::string base64(std::string_view bytes) {
  const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto byte = [&](std::size_t i) { return i < bytes.size() ? bytes[i] & 0xFF : 0; };
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const int bits = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
    for (std::size_t k = 0; k < 4; ++k)
      text += i + k <= bytes.size() ? digits[bits >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

std::string word(std::size_t value) {
  return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
}

}  // namespace

std::string GltfFixture::range(std::string_view bytes) {
  const std::size_t offset = buffer_.size();
  buffer_ += bytes;
  buffer_.resize((buffer_.size() + 3) / 4 * 4);
  return "'buffer':0,'byteOffset':" + to_string(offset) +
         ",'byteLength':" + to_string(bytes.size());
}

std::string GltfFixture::view(std::string_view bytes, const std::string& more) {
  return add(views_, range(bytes) + (more.empty() ? "" : ',' + more));
}

std::string GltfFixture::meshopt_view(std::string_view packed, const std::string& members,
                                      int stride) {
  const std::string spacing = stride == 0 ? "" : "'byteStride':" + to_string(stride) + ',';
  return add(views_, spacing +
                         "'buffer':1,'byteLength':4,'extensions':{'EXT_meshopt_compression':{" +
                         range(packed) + ',' + members + "}}");
}

std::string GltfFixture::accessor(const std::string& members) { return add(accessors_, members); }

std::string GltfFixture::floats(const std::string& type, const std::vector<float>& values) {
  return integers(type, 5126, bytes_of(values));
}

std::string GltfFixture::integers(const std::string& type, int component, std::string_view bytes,
                                  bool normalized) {
  const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  const std::size_t size = component < 5122 ? 1 : component < 5125 ? 2 : 4;
  return accessor("'bufferView':" + view(bytes) + ",'type':'" + type + "','componentType':" +
                  to_string(component) + ",'count':" + to_string(bytes.size() / width / size) +
                  (normalized ? ",'normalized':true" : ""));
}

void GltfFixture::channel(int node, const std::string& path, const std::string& input,
                          const std::string& output, const std::string& interpolation) {
  const std::string sampler = add(samplers_, "'input':" + input + ",'output':" + output +
                                                 ",'interpolation':'" + interpolation + "'");
  add(channels_,
      "'sampler':" + sampler + ",'target':{'node':" + to_string(node) + ",'path':'" + path + "'}");
}

void GltfFixture::keys(int node, const std::string& path, const std::vector<float>& times,
                       const std::vector<float>& values, const std::string& interpolation) {
  const std::string input = floats("SCALAR", times);
  const char* type = path == "rotation" ? "VEC4" : path == "weights" ? "SCALAR" : "VEC3";
  channel(node, path, input, floats(type, values), interpolation);
}

void GltfFixture::end_clip(const std::string& name) {
  add(clips_,
      "'name':'" + name + "','channels':" + array(channels_) + ",'samplers':" + array(samplers_));
  channels_.clear();
  samplers_.clear();
}

std::string GltfFixture::json(const std::string& members, const std::string& buffer_members) const {
  GltfFixture closed = *this;
  if (!channels_.empty()) closed.end_clip("");
  std::string text = "{'asset':{'version':'2.0'}," + members +
                     ",'animations':" + array(closed.clips_) + ",'accessors':" + array(accessors_) +
                     ",'bufferViews':" + array(views_);
  if (!buffer_.empty()) {
    text += ",'buffers':[{'byteLength':" + to_string(buffer_.size()) + buffer_members +
            "},{'byteLength':4,'extensions':{'EXT_meshopt_compression':{'fallback':true}}}]";
  }
  std::replace(text.begin(), text.end(), '\'', '"');
  return text + '}';
}

std::string GltfFixture::gltf(const std::string& members, const std::string& uri) const {
  return json(members,
              ",'uri':'" +
                  (uri.empty() ? "data:application/octet-stream;base64," + base64(buffer_) : uri) +
                  "'");
}

std::string GltfFixture::glb(const std::string& members) const {
  std::string text = json(members, "");
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const std::string chunks =
      word(text.size()) + "JSON" + text + word(buffer_.size()) + "BIN" + '\0' + buffer_;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

}  // namespace animkiln::test
