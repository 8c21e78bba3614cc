#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "importers/text/json.h"

namespace animkiln::importers::gltf {

/// Throws a `Refusal`. Data URIs stay in `json`, which must outlive `data_uris`: in the tree they
/// read `data:N`, for an index into those.
JsonTree parse_json(std::string_view json, const std::string& file,
                    std::vector<std::string_view>& data_uris);

/// A value of a glTF file, or a member that it lacks. Asking for the wrong type, or for an absent
/// value without a fallback, throws a `Refusal` that gives the path, such as `nodes[2].scale`.
class Json {
 public:
  explicit Json(const JsonTree& tree) : tree_(&tree), node_(tree.nodes.data()) {}

  /// Whether it is there, and not null.
  explicit operator bool() const { return absent_ == nullptr && node_->kind != JsonNode::null; }
  bool is_array() const { return is(JsonNode::array); }
  bool is_string() const { return is(JsonNode::string); }
  bool is_number() const { return is(JsonNode::number); }

  /// `key` must outlive the result.
  Json operator[](const char* key) const;
  /// The same for `extras`, which may be anything.
  Json find(const char* key) const;
  /// An array's entries; none if it is absent.
  std::vector<Json> items() const;
  /// An object's values; none for anything else.
  std::vector<Json> members() const;
  /// The name of one of those.
  std::string_view key() const { return tree_->string(node_[-1]); }

  bool flag() const;  ///< False if absent.
  double number(double fallback) const;
  /// Fills `values` from an array of just that length, or leaves them if it is absent.
  void numbers(std::span<double> values) const;
  /// A whole number from 0 to 2^32 - 1.
  std::size_t size() const;
  std::size_t size(std::size_t fallback) const { return *this ? size() : fallback; }
  /// An index into a list of `count` entries.
  std::size_t index(std::size_t count) const;
  const Json& among(const std::vector<Json>& list) const { return list[index(list.size())]; }
  /// An absent or empty string gives the fallback.
  std::string_view string(std::string_view fallback = {}) const;

  std::string path() const;
  /// Refuses with `what` after the path.
  [[noreturn]] void fail(std::string_view code, std::string_view what) const;

 private:
  Json(const JsonTree* tree, const JsonNode* node, const char* absent = nullptr)
      : tree_(tree), node_(node), absent_(absent) {}
  bool is(JsonNode::Kind kind) const { return absent_ == nullptr && node_->kind == kind; }
  const JsonNode& expect(JsonNode::Kind kind, std::string_view name) const;

  const JsonTree* tree_;
  const JsonNode* node_;
  const char* absent_ = nullptr;  ///< The key that `node_` lacks.
};

}  // namespace animkiln::importers::gltf
