#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The JSON tree of glTF and of the definitions.
namespace animkiln::importers {

inline constexpr std::size_t max_json_depth = 64;
inline constexpr std::size_t max_json_bytes = std::size_t{64} << 20;

/// A value, or a member's key. It is small, so that the largest file fits in memory.
struct JsonNode {
  enum Kind : std::uint32_t { null, boolean, number, string, array, object, repeated_key };

  /// For a string, its start and size in `JsonTree::strings`. For an array or an object, how many
  /// nodes are below it, which follow it, and how many items or members they make.
  struct Extent {
    std::uint32_t span;
    std::uint32_t size;
  };

  Kind kind : 4;
  std::uint32_t line : 28;  ///< 0 unless a reader fills it in, as is `column`.
  std::uint32_t column;     ///< In characters, from 1.
  union {
    double value;
    Extent extent;
  };

  bool is_container() const { return kind == array || kind == object; }
  /// What follows it and all below it.
  const JsonNode* next() const { return this + 1 + (is_container() ? extent.span : 0); }
};

/// A parsed file: its nodes in the order written, each member's key just before its value.
struct JsonTree {
  std::string file;
  std::vector<JsonNode> nodes;
  std::string strings;

  std::string_view string(const JsonNode& node) const {
    return {strings.data() + node.extent.span, node.extent.size};
  }
  Place place(const JsonNode& node) const {
    return {file, static_cast<int>(node.line), static_cast<int>(node.column)};
  }
};

struct JsonError {
  std::size_t offset = 0;         ///< Of the last byte that the parser read.
  std::string detail;             ///< The parser's own words.
  std::size_t tokens = 0;         ///< How many nodes and closing brackets came before it.
  std::vector<std::size_t> open;  ///< The nodes that were not closed, outermost first.

  bool is_too_deep() const { return open.size() > max_json_depth; }
};

/// Parses strict JSON into an empty tree. After an error, the tree has the nodes before it.
std::optional<JsonError> parse_strict_json(std::string_view json, JsonTree& tree);

}  // namespace animkiln::importers
