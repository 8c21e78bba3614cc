#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "importers/gltf/json.h"
#include "importers/source/reader.h"

namespace animkiln::importers::gltf {

/// An open glTF file: its JSON, its binary chunk, and what all parts of the reader share.
class Document {
 public:
  /// Throws a `Refusal` unless the bytes are glTF 2.0 that needs no unknown extension.
  explicit Document(const ReadContext& context);

  const ReadContext& context() const { return context_; }
  Json root() const { return Json(tree_); }
  Json operator[](const char* key) const { return root()[key]; }
  /// Empty, but for a .glb that has one.
  std::string_view binary_chunk() const { return binary_chunk_; }
  /// The bytes of a data URI, or of the file that a URI names.
  std::string read_uri(const Json& uri);

  /// Reads a part that the rest can do without. A refusal is reported, once, under `subject`.
  void attempt(const std::string& subject, const std::function<void()>& read);
  /// Reads a part that no motion depends on. A refusal is a warning that ends in `outcome`, and
  /// the result is false.
  bool tolerate(const std::string& subject, std::string_view outcome,
                const std::function<void()>& read);
  /// An object's name, or else `<kind>_<index>`.
  std::string name_of(const Json& object, std::string_view kind, std::size_t index);
  void warn(std::string_view code, std::string subject, std::string message, std::string advice);

  /// Counts memory before it is taken. Sparse, shared and compressed data let a small file stand
  /// for any amount, so a file may only decode to a bounded multiple of its own size.
  void spend(const Json& cause, std::uint64_t bytes);
  void refund(std::uint64_t bytes) { allowance_ += bytes; }

 private:
  void check_asset();

  const ReadContext& context_;
  std::string_view binary_chunk_;
  JsonTree tree_;
  std::vector<std::string_view> data_uris_;
  std::uint64_t allowance_;
  std::set<std::string> reported_;
  int failures_ = 0;
};

/// `clip "walk"`, for a `Place`.
std::string subject(std::string_view kind, std::string_view name);

}  // namespace animkiln::importers::gltf
