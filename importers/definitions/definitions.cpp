#include "importers/definitions/definitions.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "importers/definitions/models.h"
#include "importers/definitions/sections.h"
#include "importers/io/fs_path.h"
#include "importers/source/model.h"

namespace animkiln::importers {
namespace {

using definitions::Field;
using definitions::Section;
using definitions::Symbol;

constexpr std::uint32_t definitions_version = 1;
constexpr std::size_t max_include_depth = 64;
// What is read from a few bytes can take hundreds, so the files' size alone does not bound memory.
constexpr std::size_t max_includes = 10'000;
constexpr std::size_t max_entries = 200'000;
constexpr std::size_t max_items = 2'000'000;

/// The same for every path, link or not, that leads to one file.
std::string identity_of(const std::string& path) {
  std::error_code failure;
  const auto real = std::filesystem::canonical(to_path(path), failure);
  return failure ? path : from_path(real);
}

/// Adds the items of a file's lists and objects to `count`, but for those as short as a vector.
void count_items(const JsonTree& document, std::size_t& count) {
  for (const JsonNode& node : document.nodes) {
    if (node.is_container() && node.extent.size > 4) count += node.extent.size;
    if (count <= max_items) continue;
    refuse("limit", document.place(node),
           fmt::format("the definitions' lists and objects hold more than {} items", max_items),
           "Split them over several bundles.");
  }
}

bool has_known_version(const Field& version) {
  const std::uint32_t number = version.whole(definitions_version, 1);
  if (number == definitions_version) return true;
  version.error(
      "unsupported-version",
      fmt::format("these definitions are of version {}, and this animkiln reads version {}", number,
                  definitions_version),
      "Use a newer animkiln.");
  return false;
}

}  // namespace

Definitions::Definitions(InputFiles& files, Diagnostics& diagnostics, bool holds_images)
    : files_(files), diagnostics_(diagnostics), holds_images_(holds_images), report_(diagnostics) {}

void Definitions::add_file(const std::string& path) {
  // An include must not widen the project, or any JSON file higher up would open its folder.
  files_.add_project_folder(path_beside(path, "."));
  load(path, {});
  report_.flush();
}

void Definitions::load(const std::string& path, const Field& named_by) {
  const std::string identity = identity_of(path);
  const auto again = std::find_if(open_.begin(), open_.end(),
                                  [&](const auto& file) { return file.first == identity; });
  if (again != open_.end()) {
    std::string chain;
    for (auto file = again; file != open_.end(); ++file) chain += file->second + " -> ";
    return named_by.error("cycle", "the includes form a cycle: " + chain + path,
                          "Move what both files need into a third one.");
  }
  if (!loaded_.insert(identity).second) return;

  std::unique_ptr<const JsonTree> document;
  try {
    const Place place = named_by ? named_by.place() : Place{path};
    if (open_.size() >= max_include_depth) {
      refuse("limit", place,
             fmt::format("includes are nested more than {} deep", max_include_depth),
             "Include the files side by side.");
    }
    std::string bytes = files_.read(path, max_json_bytes, named_by.place());
    bytes_ += bytes.size();
    if (bytes_ > max_json_bytes) {
      refuse("limit", place, "the definitions files hold more than 64 MiB in all",
             "Split them over several bundles.");
    }
    document = definitions::parse_json(path, std::move(bytes), report_);
    if (document != nullptr) count_items(*document, items_);
  } catch (const Refusal& refusal) {
    report_.add(refusal.diagnostic);
    document.reset();
  }
  if (document == nullptr) return context_.mark_incomplete();

  open_.emplace_back(identity, path);
  read_root(Field(*documents_.emplace_back(std::move(document)), report_));
  open_.pop_back();
}

bool Definitions::within(std::size_t count, std::size_t limit, std::string_view things,
                         const Field& field) {
  if (count <= limit || !field) return true;
  field.error("limit", fmt::format("the definitions have more than {} {}", limit, things),
              "Split them over several bundles.");
  context_.mark_incomplete();
  return false;
}

void Definitions::read_root(const Field& root) {
  definitions::Object object(root);
  object["$schema"].text();
  if (!has_known_version(object["version"])) {
    object.ignore_rest();
    return context_.mark_incomplete();
  }
  const Field patterns = object["include"];
  includes_ += patterns.size();
  if (within(includes_, max_includes, "includes", patterns)) {
    for (const Field pattern : patterns.one_or_more()) include(pattern);
  }
  for (const Section& section : definitions::sections()) {
    const Field entries = object[section.key];
    if (!within(context_.symbols().size() + entries.size(), max_entries, "named entries", entries))
      continue;
    for (const Field entry : entries.members()) context_.declare(section, entry);
  }
}

void Definitions::include(const Field& pattern) {
  const std::string path = pattern.path();
  if (path.empty()) return context_.mark_incomplete();
  const std::vector<std::string> matches = files_.expand(path);
  if (matches.empty()) {
    pattern.error("missing-file", fmt::format("no file matches \"{}\"", path),
                  "Paths are relative to the file that names them.");
    context_.mark_incomplete();
  }
  for (const std::string& match : matches) {
    // "*.json" may match a file that is being read, which is no cycle.
    if (match == path || !loaded_.contains(identity_of(match))) load(match, pattern);
  }
}

std::vector<ModelRequest> Definitions::model_requests(const ModelRequest& defaults) {
  std::vector<ModelRequest> requests;
  for (const Symbol& symbol : context_.symbols()) {
    if (symbol.section->key != definitions::models_key) continue;
    const int errors = report_.error_count();
    ModelRequest request = definitions::read_model_request(symbol.field, defaults);
    const bool first_of_its_name = context_.find(definitions::models_key, symbol.name) == &symbol;
    if (report_.error_count() == errors && !report_.full() && first_of_its_name) {
      requests.push_back(std::move(request));
    }
  }
  report_.flush();
  return requests;
}

void Definitions::add_matcher_needs(std::span<ModelRequest> requests) const {
  for (const Symbol& symbol : context_.symbols()) {
    if (symbol.section->key == "matchers") definitions::add_matched_clips(symbol.field, requests);
  }
}

void Definitions::build(std::span<const source::Model> models, BundleBuilder& builder) {
  context_.set_models(models);
  for (const Section& section : definitions::sections()) {
    for (Symbol& symbol : context_.symbols()) {
      if (symbol.section != &section || section.read == nullptr || report_.full()) continue;
      const int errors = report_.error_count();
      symbol.desc = section.read(context_, symbol.field);
      symbol.valid = report_.error_count() == errors;
    }
  }
  for (const Symbol& symbol : context_.symbols()) {
    if (symbol.valid && symbol.section->check != nullptr) symbol.section->check(context_, symbol);
  }
  report_.flush();
  if (report_.error_count() > 0) return;
  for (const Symbol& symbol : context_.symbols()) {
    if (symbol.valid) builder.add(symbol.name, symbol.section->encode(symbol.desc));
  }
  add_images(builder);
}

void Definitions::add_images(BundleBuilder& builder) {
  for (const auto& [name, field] : context_.images()) {
    const Place place = field.place();
    const auto read = [&, &path = field] {
      return files_.read_beside(place.file, path.text(), max_model_bytes);
    };
    const std::optional<ImageDesc> image =
        holds_images_ ? load_image(name, read, place, diagnostics_) : std::nullopt;
    builder.add(name, encode(image.value_or(ImageDesc{})));
  }
}

}  // namespace animkiln::importers
