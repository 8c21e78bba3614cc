#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animkiln::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Writes small glTF files. JSON is given with single quotes. Views and accessors are numbered in
/// the order that they are added; the functions that add them return that number as text.
class GltfFixture {
 public:
  /// `more` has further members, such as `'byteStride':16`.
  std::string view(std::string_view bytes, const std::string& more = {});
  /// A view whose bytes meshopt has packed. `members` are the extension's but for the range.
  std::string meshopt_view(std::string_view packed, const std::string& members, int stride = 0);
  std::string accessor(const std::string& members);
  /// An accessor with a view of its own.
  std::string floats(const std::string& type, const std::vector<float>& values);
  std::string integers(const std::string& type, int component, std::string_view bytes,
                       bool normalized = false);

  /// Adds a channel to the clip that is being written, from accessors or from numbers.
  void channel(int node, const std::string& path, const std::string& input,
               const std::string& output, const std::string& interpolation = "LINEAR");
  void keys(int node, const std::string& path, const std::vector<float>& times,
            const std::vector<float>& values, const std::string& interpolation = "LINEAR");
  /// Closes that clip. The last one need not be closed, and then has no name.
  void end_clip(const std::string& name);

  const std::string& buffer() const { return buffer_; }
  /// A .gltf with these further members. Without a `uri`, its buffer is embedded.
  std::string gltf(const std::string& members, const std::string& uri = {}) const;
  std::string glb(const std::string& members) const;

 private:
  std::string range(std::string_view bytes);
  std::string json(const std::string& members, const std::string& buffer_members) const;

  std::string buffer_;
  std::vector<std::string> views_, accessors_, channels_, samplers_, clips_;
};

}  // namespace animkiln::test
