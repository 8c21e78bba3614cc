#include "importers/text/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace animkiln::importers {
namespace {

/// Takes the events of nlohmann's SAX parser.
struct TreeBuilder {
  JsonTree& tree;
  JsonError state;

  bool null() { return add_value(JsonNode::null, 0); }
  bool boolean(bool value) { return add_value(JsonNode::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*token*/) { return add_number(value); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonNode::object); }
  bool start_array(std::size_t /*size*/) { return open(JsonNode::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(const std::string& value) {
    count_item();
    return key(value);
  }

  bool key(const std::string& value) {
    add(JsonNode::string).extent = {static_cast<std::uint32_t>(tree.strings.size()),
                                    static_cast<std::uint32_t>(value.size())};
    tree.strings += value;
    return true;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/, const std::exception& error) {
    state.offset = std::max<std::size_t>(read, 1) - 1;
    state.detail = error.what();
    return false;
  }

  JsonNode& add(JsonNode::Kind kind) {
    ++state.tokens;
    return tree.nodes.emplace_back(JsonNode{kind});
  }

  void count_item() {
    if (!state.open.empty()) ++tree.nodes[state.open.back()].extent.size;
  }

  bool add_value(JsonNode::Kind kind, double value) {
    count_item();
    add(kind).value = value;
    return true;
  }
  bool add_number(double value) { return add_value(JsonNode::number, value); }

  bool open(JsonNode::Kind kind) {
    count_item();
    state.open.push_back(tree.nodes.size());
    add(kind).extent = {0, 0};
    return !state.is_too_deep();
  }

  bool close() {
    ++state.tokens;
    tree.nodes[state.open.back()].extent.span =
        static_cast<std::uint32_t>(tree.nodes.size() - state.open.back() - 1);
    state.open.pop_back();
    return true;
  }
};

/// Reserving this many keeps the largest file from needing its nodes' memory twice.
std::size_t most_nodes(std::string_view json) {
  std::size_t signs = 0;
  for (const char c : json) signs += (c == ',') + (c == ':') + (c == '[') + (c == '{');
  return std::min(signs, json.size() / 2) + max_json_depth + 1;
}

}  // namespace

std::optional<JsonError> parse_strict_json(std::string_view json, JsonTree& tree) {
  tree.nodes.reserve(most_nodes(json));
  TreeBuilder builder{tree};
  if (nlohmann::json::sax_parse(json, &builder)) return std::nullopt;
  return std::move(builder.state);
}

}  // namespace animkiln::importers
