#include "importers/definitions/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importers/definitions/text.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::size_t no_offset = std::string_view::npos;

/// Follows the parser through its tokens, and gives each node its place. Returns where the next
/// token starts.
std::size_t place_nodes(JsonTree& tree, std::string_view json, std::size_t tokens) {
  const auto next_token = [&](std::size_t from) { return json.find_first_not_of(" \t\n,:", from); };
  TextCursor cursor;
  auto node = tree.nodes.begin();
  std::size_t at = next_token(0);
  for (; tokens > 0 && at != no_offset; --tokens, at = next_token(token_end(json, at))) {
    if (json[at] == ']' || json[at] == '}' || node == tree.nodes.end()) continue;
    cursor.move_to(json, at);
    node->line = static_cast<std::uint32_t>(cursor.line) & 0xFFFFFFFU;
    node->column = static_cast<std::uint32_t>(cursor.column);
    ++node;
  }
  return at;
}

/// An object that was never closed has no extent, and is passed over.
void mark_repeated_keys(JsonTree& tree, Report& report) {
  std::vector<JsonNode*> keys;
  for (JsonNode& object : tree.nodes) {
    if (object.kind != JsonNode::object) continue;
    keys.clear();
    for (JsonNode* key = &object + 1; key != object.next(); key += (key + 1)->next() - key) {
      keys.push_back(key);
    }
    std::sort(keys.begin(), keys.end(), [&](const JsonNode* a, const JsonNode* b) {
      return std::pair(tree.string(*a), a) < std::pair(tree.string(*b), b);
    });
    for (std::size_t i = 1; i < keys.size() && !report.full(); ++i) {
      const std::string_view name = tree.string(*keys[i]);
      if (name != tree.string(*keys[i - 1])) continue;
      keys[i]->kind = JsonNode::repeated_key;
      report.error("repeated-key", tree.place(*keys[i]),
                   fmt::format("the key \"{}\" is repeated: it is on line {} too", name,
                               static_cast<int>(keys[i - 1]->line)),
                   "Remove or rename one of them.");
    }
  }
}

std::pair<std::string, std::string> explain_string(std::string_view detail) {
  if (detail.find("surrogate") != no_offset) {
    return {"this string has a \\u escape that is not Unicode", "Write the character in UTF-8."};
  }
  if (detail.find("backslash") != no_offset || detail.find("hex digits") != no_offset) {
    return {"this string has a backslash that starts no escape", "Write \\\\, or / in a path."};
  }
  return {"this string is not closed on its line, or holds a control character",
          "Close it with a double quote, and write a tab as \\t."};
}

/// What is wrong with the token at `start`, and how to fix it.
std::pair<std::string, std::string> explain(const JsonError& error, const JsonTree& tree,
                                            std::string_view json, std::size_t start) {
  const std::string_view detail = error.detail;
  if (start >= json.size()) {
    if (error.open.empty()) return {"the file holds no JSON", "Write at least {}."};
    const JsonNode& node = tree.nodes[error.open.back()];
    return {
        fmt::format("the file ends inside the {} that starts on line {}",
                    node.kind == JsonNode::array ? "list" : "object", static_cast<int>(node.line)),
        "Close every bracket."};
  }
  if (detail.find("invalid string") != no_offset) return explain_string(detail);
  const std::string_view token = json.substr(start, token_end(json, start) - start);
  const std::string message = fmt::format("unexpected {:.40}", token);
  if (error.open.empty() && !tree.nodes.empty()) {
    return {message + " after the end of the JSON", "Look for a bracket that closes too early."};
  }
  if (detail.find("invalid number") != no_offset || detail.find("overflow") != no_offset) {
    return {message, "Write a number such as 12, -0.5 or 1e-3."};
  }
  if (detail.find("invalid literal") != no_offset) {
    return {message, "Keys and strings go in straight double quotes; numbers start with a digit."};
  }
  if (detail.ends_with("':'")) return {message, "A colon is missing before it."};
  if (detail.ends_with("']'") || detail.ends_with("'}'")) {
    return {message, fmt::format("A comma or a {} is missing before it.", detail.end()[-2])};
  }
  return {message, detail.ends_with("string literal") ? "A key in double quotes belongs here."
                                                      : "A value belongs here."};
}

}  // namespace

std::unique_ptr<const JsonTree> parse_json(std::string file, std::string bytes, Report& report) {
  std::optional<std::string> json = decode_text(file, std::move(bytes), report);
  if (!json || !make_strict(file, *json, report)) return nullptr;

  auto tree = std::make_unique<JsonTree>(JsonTree{std::move(file)});
  const std::optional<JsonError> error = parse_strict_json(*json, *tree);
  const std::size_t next_token = place_nodes(*tree, *json, error ? error->tokens : SIZE_MAX);
  mark_repeated_keys(*tree, report);
  if (report.full()) return nullptr;
  if (!error) return tree;

  if (error->is_too_deep()) {
    report.error("limit", tree->place(tree->nodes.back()),
                 fmt::format("the JSON is nested more than {} deep", max_json_depth),
                 "Give the inner parts names of their own, or flatten them.");
    return nullptr;
  }
  // The token at fault is the next that no node was made of, or a stray sign before it.
  const std::size_t start = std::min({next_token, error->offset, json->size()});
  TextCursor cursor;
  cursor.move_to(*json, start);
  const auto [message, advice] = explain(*error, *tree, *json, start);
  report.error("syntax", cursor.place(tree->file), message, advice);
  return nullptr;
}

}  // namespace animkiln::importers::definitions
