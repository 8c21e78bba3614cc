#include <fmt/core.h>

#include <algorithm>

#include "importers/diagnostics/diagnostics.h"
#include "importers/gltf/json.h"

namespace animkiln::importers::gltf {
namespace {

/// The position of the quote that closes the string opened at `open`, or npos.
std::size_t closing_quote(std::string_view json, std::size_t open) {
  for (std::size_t at = json.find('"', open + 1); at != json.npos; at = json.find('"', at + 1)) {
    if ((at - json.find_last_not_of('\\', at - 1)) % 2 == 1) return at;
  }
  return json.npos;
}

/// The JSON without its data URIs, which may be most of a large file. It is `json` itself if that
/// has none, and else in `copy`.
std::string_view lift_data_uris(std::string_view json, std::vector<std::string_view>& data_uris,
                                std::string& copy) {
  std::size_t copied = 0;
  std::string_view previous;
  for (std::size_t open = json.find('"'); open != json.npos;) {
    const std::size_t close = closing_quote(json, open);
    if (close == json.npos) break;
    const std::string_view content = json.substr(open + 1, close - open - 1);
    if (previous == "uri" && content.starts_with("data:")) {
      if (copy.size() + open - copied > max_json_bytes) break;
      copy += json.substr(copied, open + 1 - copied);
      copy += fmt::format("data:{}", data_uris.size());
      data_uris.push_back(content);
      copied = close;
    }
    previous = content;
    open = json.find('"', close + 1);
  }
  if (copied == 0) return json;
  return copy += json.substr(copied, max_json_bytes);  // enough to pass the limit
}

[[noreturn]] void refuse_json(const JsonError& error, std::string_view json,
                              const std::string& file) {
  if (error.is_too_deep()) {
    refuse("too-deep", {file}, "the JSON nests deeper than the limit of 64",
           "Export the model again without its custom properties.");
  }
  const std::string_view before = json.substr(0, error.offset), rest = json.substr(before.size());
  const Place place{file, static_cast<int>(std::count(before.begin(), before.end(), '\n')) + 1,
                    static_cast<int>(before.size() - before.rfind('\n'))};
  const std::string_view detail = error.detail;
  if (detail.starts_with("[json.exception.out_of_range") || rest.starts_with("NaN") ||
      rest.starts_with("Inf")) {
    refuse("not-finite", place, "this number is not finite", "Fix it, and export the model again.");
  }
  if (rest.empty()) {
    refuse("truncated-file", place, "the file is cut off: its JSON ends too early",
           "Copy or export it again.");
  }
  const std::string_view cause = detail.substr(detail.find(": ") + 2);
  refuse("damaged-file", place,
         fmt::format("this is not valid JSON: {}", cause.substr(0, cause.find("; last read"))),
         "Export the model again.");
}

}  // namespace

JsonTree parse_json(std::string_view json, const std::string& file,
                    std::vector<std::string_view>& data_uris) {
  std::string copy;
  json = lift_data_uris(json, data_uris, copy);
  if (json.size() > max_json_bytes) {
    refuse("too-large", {file}, "the JSON is larger than the limit of 64 MiB",
           "Split the model, or export its clips to several files.");
  }
  JsonTree tree{file};
  if (const auto error = parse_strict_json(json, tree)) refuse_json(*error, json, file);
  return tree;
}

}  // namespace animkiln::importers::gltf
