#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "importers/definitions/report.h"

namespace animkiln::importers::definitions {

inline constexpr std::size_t max_json_depth = 64;
/// For one file, and for all those of a bake.
inline constexpr std::size_t max_json_bytes = std::size_t{64} << 20;

/// A JSON value, or a member's key. It is small, so that the largest file fits in memory.
struct Node {
  enum Kind : std::uint32_t { null, boolean, number, text, list, object, repeated_key };

  /// For a text, a stretch of `Document::texts`. For a list or an object, the nodes below it, which
  /// follow it, and how many items or members they make.
  struct Extent {
    std::uint32_t span;
    std::uint32_t size;
  };

  Kind kind : 4;
  std::uint32_t line : 28;
  std::uint32_t column;  ///< In characters, from 1.
  union {
    double value;
    Extent extent;
  };

  /// What follows it and all below it.
  const Node* next() const { return this + 1 + (kind == list || kind == object ? extent.span : 0); }
};

/// A parsed file: its nodes in the order written, each member's key just before its value.
struct Document {
  std::string file;
  std::vector<Node> nodes;
  std::string texts;

  std::string_view text(const Node& node) const {
    return std::string_view(texts).substr(node.extent.span, node.extent.size);
  }
  Place place(const Node& node) const {
    return {file, static_cast<int>(node.line), static_cast<int>(node.column)};
  }
};

/// Takes a file's bytes as people save them. Null if it is too broken to read on.
std::unique_ptr<const Document> parse_json(std::string file, std::string bytes, Report& report);

}  // namespace animkiln::importers::definitions
