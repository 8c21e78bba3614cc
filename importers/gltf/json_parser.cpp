#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "importers/diagnostics/diagnostics.h"
#include "importers/gltf/json.h"

namespace animkiln::importers::gltf {
namespace {

using Kind = JsonTape::Kind;

constexpr std::size_t max_json_bytes = std::size_t{64} << 20;
constexpr std::size_t max_json_depth = 64;

/// The position of the quote that closes the string opened at `open`, or npos.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  for (std::size_t at = text.find('"', open + 1); at != text.npos; at = text.find('"', at + 1)) {
    if ((at - text.find_last_not_of('\\', at - 1)) % 2 == 1) return at;
  }
  return text.npos;
}

/// Copies the text without its data URIs, which may be most of a large file.
std::string lift_data_uris(std::string_view text, JsonTape& tape) {
  std::string rest;
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    if (rest.size() + end - copied > max_json_bytes) {
      refuse("too-large", {tape.file}, "the JSON is larger than the limit of 64 MiB",
             "Split the model, or export its clips to several files.");
    }
    rest += text.substr(copied, end - copied);
  };
  std::string_view previous;
  for (std::size_t open = text.find('"'); open != text.npos;) {
    const std::size_t close = closing_quote(text, open);
    if (close == text.npos) break;
    const std::string_view content = text.substr(open + 1, close - open - 1);
    if (previous == "uri" && content.starts_with("data:")) {
      copy_to(open + 1);
      rest += fmt::format("data:{}", tape.data_uris.size());
      tape.data_uris.push_back(content);
      copied = close;
    }
    previous = content;
    open = text.find('"', close + 1);
  }
  copy_to(text.size());
  return rest;
}

/// Takes the events of nlohmann's SAX parser.
class TapeWriter {
 public:
  TapeWriter(JsonTape& tape, std::string_view text) : tape_(tape), text_(text) {}

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Kind::number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) {
    return add(Kind::number, static_cast<double>(value));
  }
  bool number_float(double value, const std::string&) { return add(Kind::number, value); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Kind::object); }
  bool start_array(std::size_t) { return open(Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    key_ = store(name);
    return true;
  }

  bool string(const std::string& value) {
    add(Kind::string);
    tape_.values.back().range = {store(value), static_cast<std::uint32_t>(value.size())};
    return true;
  }

  bool parse_error(std::size_t position, const std::string&,
                   const nlohmann::json::exception& error) {
    const std::string_view before = text_.substr(0, position - 1);
    const Place place{tape_.file,
                      static_cast<int>(std::count(before.begin(), before.end(), '\n')) + 1,
                      static_cast<int>(before.size() - before.rfind('\n'))};
    const std::string_view rest = text_.substr(before.size());
    constexpr int number_overflow = 406;
    if (error.id == number_overflow || rest.starts_with("NaN") || rest.starts_with("Inf")) {
      refuse("not-finite", place, "this number is not finite",
             "Mend it, and export the model again.");
    }
    if (rest.empty()) {
      refuse("truncated-file", place, "the file is cut off: its JSON ends too early",
             "Copy or export it again.");
    }
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find(": ") + 2);
    refuse("damaged-file", place,
           fmt::format("this is not valid JSON: {}", cause.substr(0, cause.find("; last read"))),
           "Export the model again.");
  }

 private:
  std::uint32_t store(const std::string& text) {
    const auto start = static_cast<std::uint32_t>(tape_.strings.size());
    tape_.strings.append(text).push_back('\0');
    return start;
  }

  bool add(Kind kind, double number = 0) {
    if (!open_.empty()) ++open_.back()->range.count;
    tape_.values.push_back({kind, key_, {number}});
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == max_json_depth) {
      refuse("too-deep", {tape_.file}, "the JSON nests deeper than the limit of 64",
             "Export the model again without its custom properties.");
    }
    add(kind);
    tape_.values.back().range = {};
    open_.push_back(&tape_.values.back());
    return true;
  }

  bool close() {
    open_.back()->range.start = static_cast<std::uint32_t>(tape_.values.size());
    open_.pop_back();
    return true;
  }

  JsonTape& tape_;
  std::string_view text_;
  std::vector<JsonTape::Value*> open_;
  std::uint32_t key_ = 0;
};

}  // namespace

JsonTape parse_json(std::string_view text, const std::string& file) {
  JsonTape tape{.file = file};
  const std::string rest = lift_data_uris(text, tape);
  TapeWriter writer(tape, rest);
  nlohmann::json::sax_parse(rest, &writer);
  return tape;
}

}  // namespace animkiln::importers::gltf
