#include "importers/definitions/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "importers/definitions/text.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Follows nlohmann's parser through the text, token by token, to give each node its place.
class TreeBuilder {
 public:
  TreeBuilder(Document& document, std::string_view text, Report& report)
      : document_(document), text_(text), report_(report) {}

  bool null() { return add_value(Node::null, 0); }
  bool boolean(bool value) { return add_value(Node::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add_number(value); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }

  bool string(const std::string& value) {
    count_item();
    return key(value);
  }
  bool key(const std::string& value) {
    add(Node::text).extent = {static_cast<std::uint32_t>(document_.texts.size()),
                              static_cast<std::uint32_t>(value.size())};
    document_.texts += value;
    return true;
  }

  bool start_object(std::size_t /*size*/) { return open(Node::object); }
  bool start_array(std::size_t /*size*/) { return open(Node::list); }
  bool end_array() { return close(); }
  bool end_object() {
    mark_repeated_keys(document_.nodes[open_.back()]);
    return close() && !report_.full();
  }

  bool parse_error(std::size_t read, const std::string& /*token*/, const std::exception& error) {
    // The token at fault is the next that no node was made of, or a stray sign before it.
    const std::size_t last_read = std::max<std::size_t>(read, 1) - 1;
    const std::size_t start = std::min({next_token(), last_read, text_.size()});
    cursor_.move_to(text_, start);
    const auto [message, advice] = explain(start, error.what());
    report_.error("syntax", cursor_.place(document_.file), message, advice);
    return false;
  }

 private:
  std::size_t next_token() const { return text_.find_first_not_of(" \t\n,:", offset_); }

  Node& add(Node::Kind kind) {
    const std::size_t start = next_token();
    cursor_.move_to(text_, start);
    offset_ = token_end(text_, start);
    Node& node = document_.nodes.emplace_back();
    node.kind = kind;
    node.line = static_cast<std::uint32_t>(cursor_.line) & 0xFFFFFFFU;
    node.column = static_cast<std::uint32_t>(cursor_.column);
    return node;
  }

  void count_item() {
    if (!open_.empty()) ++document_.nodes[open_.back()].extent.size;
  }

  bool add_value(Node::Kind kind, double value) {
    count_item();
    add(kind).value = value;
    return true;
  }
  bool add_number(double value) { return add_value(Node::number, value); }

  bool open(Node::Kind kind) {
    count_item();
    open_.push_back(document_.nodes.size());
    add(kind).extent = {0, 0};
    if (open_.size() <= max_json_depth) return true;
    report_.error("limit", cursor_.place(document_.file),
                  fmt::format("the JSON is nested more than {} deep", max_json_depth),
                  "Give the inner parts names of their own, or flatten them.");
    return false;
  }

  bool close() {
    document_.nodes[open_.back()].extent.span =
        static_cast<std::uint32_t>(document_.nodes.size() - open_.back() - 1);
    open_.pop_back();
    offset_ = next_token() + 1;
    return true;
  }

  void mark_repeated_keys(Node& object) {
    keys_.clear();
    Node* key = &object + 1;
    for (std::uint32_t i = 0; i < object.extent.size; ++i, key += (key + 1)->next() - key) {
      keys_.push_back(key);
    }
    std::sort(keys_.begin(), keys_.end(), [&](const Node* a, const Node* b) {
      return std::pair(document_.text(*a), a) < std::pair(document_.text(*b), b);
    });
    for (std::size_t i = 1; i < keys_.size() && !report_.full(); ++i) {
      const std::string_view name = document_.text(*keys_[i]);
      if (name != document_.text(*keys_[i - 1])) continue;
      keys_[i]->kind = Node::repeated_key;
      report_.error("repeated-key", document_.place(*keys_[i]),
                    fmt::format("the key \"{}\" is repeated: it is on line {} too", name,
                                static_cast<int>(keys_[i - 1]->line)),
                    "Remove or rename one of them.");
    }
  }

  /// What is wrong with the token at `start`, and how to mend it.
  std::pair<std::string, std::string> explain(std::size_t start, std::string_view detail) const {
    if (start >= text_.size()) {
      if (open_.empty()) return {"the file holds no JSON", "Write at least {}."};
      const Node& node = document_.nodes[open_.back()];
      return {fmt::format("the file ends inside the {} that starts on line {}",
                          node.kind == Node::list ? "list" : "object", static_cast<int>(node.line)),
              "Close every bracket."};
    }
    if (detail.find("invalid string") != nowhere) return explain_string(detail);
    const std::string_view token = text_.substr(start, token_end(text_, start) - start);
    const std::string message = fmt::format("unexpected {:.40}", token);
    if (open_.empty() && !document_.nodes.empty()) {
      return {message + " after the end of the JSON", "Look for a bracket that closes too early."};
    }
    if (detail.find("invalid number") != nowhere || detail.find("overflow") != nowhere) {
      return {message, "Write a number such as 12, -0.5 or 1e-3."};
    }
    if (detail.find("invalid literal") != nowhere) {
      return {message, "Keys and texts go in straight double quotes; numbers start with a digit."};
    }
    if (detail.ends_with("':'")) return {message, "A colon is missing before it."};
    if (detail.ends_with("']'") || detail.ends_with("'}'")) {
      return {message, fmt::format("A comma or a {} is missing before it.", detail.end()[-2])};
    }
    return {message, detail.ends_with("string literal") ? "A key in double quotes belongs here."
                                                        : "A value belongs here."};
  }

  static std::pair<std::string, std::string> explain_string(std::string_view detail) {
    if (detail.find("surrogate") != nowhere) {
      return {"this text has a \\u escape that is not Unicode", "Write the character in UTF-8."};
    }
    if (detail.find("backslash") != nowhere || detail.find("hex digits") != nowhere) {
      return {"this text has a backslash that starts no escape", "Write \\\\, or / in a path."};
    }
    return {"this text is not closed on its line, or holds a control character",
            "Close it with a double quote, and write a tab as \\t."};
  }

  Document& document_;
  std::string_view text_;
  Report& report_;
  TextCursor cursor_;
  std::size_t offset_ = 0;
  std::vector<std::size_t> open_;
  std::vector<Node*> keys_;
};

/// Reserving this many keeps the largest file from needing its nodes' memory twice.
std::size_t most_nodes(std::string_view text) {
  const auto signs = std::count_if(text.begin(), text.end(), [](char c) {
    return c == ',' || c == ':' || c == '[' || c == '{';
  });
  return std::min(static_cast<std::size_t>(signs), text.size() / 2) + max_json_depth + 1;
}

}  // namespace

std::unique_ptr<const Document> parse_json(std::string file, std::string bytes, Report& report) {
  std::optional<std::string> text = decode_text(file, std::move(bytes), report);
  if (!text || !make_strict(file, *text, report)) return nullptr;

  auto document = std::make_unique<Document>();
  document->file = std::move(file);
  document->nodes.reserve(most_nodes(*text));
  TreeBuilder builder(*document, *text, report);
  if (!nlohmann::json::sax_parse(*text, &builder)) return nullptr;
  return document;
}

}  // namespace animkiln::importers::definitions
