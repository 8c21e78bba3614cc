#include "importers/gltf/json.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers::gltf {
namespace {

// Far beyond any real file. They bound the cost of a look-up and the memory of a list.
constexpr std::uint32_t max_members = 1024;
constexpr std::uint32_t max_items = 1 << 21;

}  // namespace

std::uint32_t Json::after(std::uint32_t at) const {
  const JsonTape::Value& value = tape_->values[at];
  return value.kind >= Kind::array ? value.range.start : at + 1;
}

const JsonTape::Value& Json::expect(Kind kind, std::string_view name) const {
  if (!*this) fail("damaged-file", "is missing");
  if (value().kind != kind) fail("damaged-file", fmt::format("must be {}", name));
  return value();
}

Json Json::operator[](const char* key) const {
  if (!*this) return *this;
  if (expect(Kind::object, "an object").range.count > max_members) {
    fail("too-large", fmt::format("has more than {} members", max_members));
  }
  return find(key);
}

Json Json::find(const char* key) const {
  if (*this && value().kind == Kind::object) {
    for (std::uint32_t at = at_ + 1, end = after(at_); at < end; at = after(at)) {
      if (std::strcmp(&tape_->strings[tape_->values[at].key], key) == 0) return {tape_, at};
    }
  }
  return {tape_, at_, key};
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (!*this) return items;
  const std::uint32_t count = expect(Kind::array, "an array").range.count;
  if (count > max_items) fail("too-large", fmt::format("has more than {} entries", max_items));
  items.reserve(count);
  for (std::uint32_t at = at_ + 1; items.size() < count; at = after(at)) {
    items.push_back({tape_, at});
  }
  return items;
}

std::vector<Json> Json::members() const {
  std::vector<Json> members;
  if (!*this || value().kind != Kind::object) return members;
  for (std::uint32_t at = at_ + 1, end = after(at_); at < end; at = after(at)) {
    members.push_back({tape_, at});
  }
  return members;
}

bool Json::flag() const { return *this && expect(Kind::boolean, "true or false").number != 0; }

double Json::number(double fallback) const {
  if (!*this) return fallback;
  const double number = expect(Kind::number, "a number").number;
  if (std::abs(number) > std::numeric_limits<float>::max()) {
    fail("not-finite", "is not finite as a 32-bit number");
  }
  return number;
}

void Json::numbers(std::span<double> values) const {
  if (!*this) return;
  if (expect(Kind::array, "an array").range.count != values.size()) {
    fail("damaged-file", fmt::format("must have {} numbers", values.size()));
  }
  std::uint32_t at = at_;
  for (double& number : values) {
    const Json item(tape_, ++at);
    if (!item) item.fail("not-finite", "is null, as exporters write a number that is not finite");
    number = item.number(0);
  }
}

std::size_t Json::size() const {
  const double number = expect(Kind::number, "a number").number;
  if (number > std::numeric_limits<std::uint32_t>::max()) {
    fail("too-large", fmt::format("is {}, more than any model may hold", number));
  }
  if (number < 0 || number != std::floor(number)) {
    fail("damaged-file", fmt::format("must be a whole number from 0 up, not {}", number));
  }
  return static_cast<std::size_t>(number);
}

std::size_t Json::index(std::size_t count) const {
  const double number = expect(Kind::number, "a number").number;
  if (number < 0 || number >= static_cast<double>(count)) {
    fail("index-out-of-range", fmt::format("is {}, out of range for a list of {}", number, count));
  }
  return size();
}

std::string_view Json::text(std::string_view fallback) const {
  if (!*this) return fallback;
  const JsonTape::Range range = expect(Kind::string, "a string").range;
  return range.count == 0 ? fallback
                          : std::string_view(tape_->strings).substr(range.start, range.count);
}

std::string Json::path() const {
  std::string path;
  for (std::uint32_t at = 0; at != at_;) {
    const bool in_array = tape_->values[at].kind == Kind::array;
    std::size_t position = 0;
    for (++at; after(at) <= at_; at = after(at)) ++position;
    path += in_array ? fmt::format("[{}]", position)
                     : fmt::format(".{}", &tape_->strings[tape_->values[at].key]);
  }
  if (absent_ != nullptr) path += fmt::format(".{}", absent_);
  return path.starts_with('.') ? path.substr(1) : "the document" + path;
}

void Json::fail(std::string_view code, std::string_view what) const {
  refuse(code, {tape_->file}, fmt::format("{} {}", path(), what),
         code == "too-large"
             ? "If the file is sound, split the model or leave out what is not needed."
             : "Export the model again. If that does not help, the glTF Validator may tell more.");
}

}  // namespace animkiln::importers::gltf
