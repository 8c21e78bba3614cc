#include "importers/gltf/json.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers::gltf {
namespace {

// Far beyond any real file. They bound the cost of a look-up and the memory of a list.
constexpr std::uint32_t max_members = 1024;
constexpr std::uint32_t max_items = 1 << 21;

}  // namespace

const JsonNode& Json::expect(JsonNode::Kind kind, std::string_view name) const {
  if (!*this) fail("damaged-file", "is missing");
  if (!is(kind)) fail("damaged-file", fmt::format("must be {}", name));
  return *node_;
}

Json Json::operator[](const char* key) const {
  if (!*this) return *this;
  if (expect(JsonNode::object, "an object").extent.size > max_members) {
    fail("too-large", fmt::format("has more than {} members", max_members));
  }
  return find(key);
}

Json Json::find(const char* key) const {
  if (is(JsonNode::object)) {
    const std::string_view wanted = key;
    for (const JsonNode *at = node_ + 1, *end = node_->next(); at != end; at = at[1].next()) {
      if (tree_->string(*at) == wanted) return {tree_, at + 1};
    }
  }
  return {tree_, node_, key};
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (!*this) return items;
  const std::uint32_t count = expect(JsonNode::array, "an array").extent.size;
  if (count > max_items) fail("too-large", fmt::format("has more than {} entries", max_items));
  items.reserve(count);
  for (const JsonNode* at = node_ + 1; items.size() < count; at = at->next()) {
    items.push_back({tree_, at});
  }
  return items;
}

std::vector<Json> Json::members() const {
  std::vector<Json> members;
  if (!is(JsonNode::object)) return members;
  for (const JsonNode* at = node_ + 1; at != node_->next(); at = at[1].next()) {
    members.push_back({tree_, at + 1});
  }
  return members;
}

bool Json::flag() const { return *this && expect(JsonNode::boolean, "true or false").value != 0; }

double Json::number(double fallback) const {
  if (!*this) return fallback;
  const double number = expect(JsonNode::number, "a number").value;
  if (std::abs(number) > std::numeric_limits<float>::max()) {
    fail("not-finite", "is not finite as a 32-bit number");
  }
  return number;
}

void Json::numbers(std::span<double> values) const {
  if (!*this) return;
  if (expect(JsonNode::array, "an array").extent.size != values.size()) {
    fail("damaged-file", fmt::format("must have {} numbers", values.size()));
  }
  const JsonNode* at = node_;
  for (double& number : values) {
    const Json item(tree_, ++at);
    if (!item) item.fail("not-finite", "is null, as exporters write a number that is not finite");
    number = item.number(0);
  }
}

std::size_t Json::size() const {
  const double number = expect(JsonNode::number, "a number").value;
  if (number > std::numeric_limits<std::uint32_t>::max()) {
    fail("too-large", fmt::format("is {}, more than any model may hold", number));
  }
  if (number < 0 || number != std::floor(number)) {
    fail("damaged-file", fmt::format("must be a whole number from 0 up, not {}", number));
  }
  return static_cast<std::size_t>(number);
}

std::size_t Json::index(std::size_t count) const {
  const double number = expect(JsonNode::number, "a number").value;
  if (number < 0 || number >= static_cast<double>(count)) {
    fail("index-out-of-range", fmt::format("is {}, out of range for a list of {}", number, count));
  }
  return size();
}

std::string_view Json::string(std::string_view fallback) const {
  if (!*this) return fallback;
  const std::string_view value = tree_->string(expect(JsonNode::string, "a string"));
  return value.empty() ? fallback : value;
}

std::string Json::path() const {
  std::string path;
  for (const JsonNode* at = tree_->nodes.data(); at != node_;) {
    const bool in_array = at->kind == JsonNode::array;
    const int step = in_array ? 0 : 1;  // over a key
    std::size_t position = 0;
    for (at += 1 + step; at->next() <= node_; at = at->next() + step) ++position;
    path += in_array ? fmt::format("[{}]", position) : fmt::format(".{}", tree_->string(at[-1]));
  }
  if (absent_ != nullptr) path += fmt::format(".{}", absent_);
  return path.starts_with('.') ? path.substr(1) : "the document" + path;
}

void Json::fail(std::string_view code, std::string_view what) const {
  refuse(code, {tree_->file}, fmt::format("{} {}", path(), what),
         code == "too-large"
             ? "If the file is valid, split the model or leave out what is not needed."
             : "Export the model again. If that does not help, the glTF Validator may tell more.");
}

}  // namespace animkiln::importers::gltf
