#include "importers/bake/find_inputs.h"

#include <algorithm>
#include <fstream>

#include "importers/bake/checked_inputs.h"
#include "importers/definitions/json.h"
#include "importers/definitions/sections.h"
#include "importers/io/fs_path.h"
#include "importers/read_model.h"
#include "runtime/src/bundle/nearest_names.h"
#include "schemas/bundle_generated.h"

namespace animkiln::importers {
namespace {

namespace fs = std::filesystem;

// A mistyped section counts, since catching it is what validating is for.
bool tells_of_definitions(std::string_view key, const JsonNode& value) {
  std::vector<std::string_view> keys{"include"};
  if (value.kind == JsonNode::object) {
    for (const definitions::Section& section : definitions::sections()) keys.push_back(section.key);
  }
  return detail::suggest_names(key, keys).starts_with("did you mean");
}

// A file that cannot be read may be ours, and its check will say what is wrong.
bool may_be_definitions(const std::string& path) {
  Diagnostics unheard;
  definitions::Report report(unheard);
  std::unique_ptr<const JsonTree> document;
  try {
    document = parse_json(path, InputFiles().read(path, max_json_bytes), report);
  } catch (const Refusal&) {
    return true;
  }
  if (document == nullptr) return true;
  const JsonNode& root = document->nodes.front();
  if (root.kind != JsonNode::object) return false;
  for (const JsonNode* key = &root + 1; key < root.next(); key = key[1].next()) {
    if (tells_of_definitions(document->string(*key), key[1])) return true;
  }
  return false;
}

void search(const fs::path& folder, FoundInputs& found, Diagnostics& diagnostics) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!from_path(entry->path().filename()).starts_with('.')) entries.push_back(entry->path());
  }
  if (error) {
    diagnostics.error("unreadable-file", {from_path(folder)},
                      "the folder cannot be listed: " + error.message(), "Check its permissions.");
  }
  std::sort(entries.begin(), entries.end());
  for (const fs::path& entry : entries) {
    const std::string path = from_path(entry);
    if (fs::is_directory(entry, error)) {
      if (!fs::is_symlink(entry, error)) search(entry, found, diagnostics);
    } else if (is_definitions_path(path)) {
      (may_be_definitions(path) ? found.files : found.skipped).push_back(path);
    } else if (is_surely_model_path(path) || path_extension(path) == ".akb") {
      found.files.push_back(path);
    }
  }
}

}  // namespace

FoundInputs find_inputs(const std::vector<std::string>& paths, Diagnostics& diagnostics) {
  FoundInputs found;
  for (const std::string& path : paths) {
    if (std::error_code ignored; !fs::is_directory(to_path(path), ignored)) {
      found.files.push_back(path);
      continue;
    }
    const std::size_t before = found.files.size();
    search(to_path(path), found, diagnostics);
    if (found.files.size() > before) continue;
    diagnostics.warning("nothing-to-check", {path},
                        "the folder holds no model, definitions or bundle", "Check the path.");
  }
  return found;
}

bool is_bundle_file(const std::string& path) {
  if (path_extension(path) == ".akb") return true;
  if (std::error_code ignored; !fs::is_regular_file(to_path(path), ignored)) return false;
  char start[8] = {};
  std::ifstream(to_path(path), std::ios::binary).read(start, sizeof start);
  return schema::BundleBufferHasIdentifier(start);
}

}  // namespace animkiln::importers
