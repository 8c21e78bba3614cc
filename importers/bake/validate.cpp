#include <animkiln/bake.h>

#include <algorithm>
#include <set>

#include "importers/bake/bundle_file.h"
#include "importers/bake/checked_inputs.h"
#include "importers/bake/find_inputs.h"
#include "importers/bake/write_file.h"

namespace animkiln {
namespace {

using namespace importers;

/// What is kept of one check; the models go at once, so that a folder needs no more memory than its
/// largest file.
struct Check {
  std::string identity;
  std::set<std::string> identities_read;
  Diagnostics diagnostics;
};

Check check_together(std::span<const std::string> paths, const BakeOptions& options) {
  CheckedInputs checked = check_inputs(paths, options, Scrutiny::validate);
  Check check{file_identity(paths.front()), {}, std::move(checked.diagnostics)};
  for (const std::string& file : checked.files.files()) {
    check.identities_read.insert(file_identity(file));
  }
  return check;
}

bool is_read_by_another(const std::string& identity, const std::vector<Check>& checks,
                        const Check* own = nullptr) {
  return std::any_of(checks.begin(), checks.end(), [&](const Check& check) {
    return &check != own && check.identities_read.contains(identity);
  });
}

// A file that another includes may lean on that one's names, so only the outer check counts.
std::vector<Check> check_definitions(const std::vector<std::string>& paths,
                                     const BakeOptions& options) {
  std::vector<Check> checks;
  for (const std::string& path : paths) {
    if (!is_definitions_path(path) || is_read_by_another(file_identity(path), checks)) continue;
    checks.push_back(check_together({&path, 1}, options));
  }
  for (auto check = checks.begin(); check != checks.end();) {
    check = is_read_by_another(check->identity, checks, &*check) ? checks.erase(check) : check + 1;
  }
  return checks;
}

std::vector<Check> check_sources(const std::vector<std::string>& paths, bool may_be_one_bake,
                                 const BakeOptions& options) {
  if (!options.animations.empty() && !paths.empty()) return {check_together(paths, options)};

  std::vector<Check> checks = check_definitions(paths, options);
  const bool failed = std::any_of(checks.begin(), checks.end(), [](const Check& check) {
    return check.diagnostics.error_count() > 0;
  });
  // Definitions may name what another input holds. What would bake is valid.
  if (failed && may_be_one_bake && paths.size() > 1) {
    Check together = check_together(paths, options);
    if (together.diagnostics.error_count() == 0) return {std::move(together)};
  }
  // A model that definitions name has been checked with their settings, such as its scale.
  for (const std::string& path : paths) {
    if (is_definitions_path(path) || is_read_by_another(file_identity(path), checks)) continue;
    checks.push_back(check_together({&path, 1}, options));
  }
  return checks;
}

}  // namespace

ValidateResult validate(const BakeOptions& options) {
  Diagnostics general;
  FoundInputs found = find_inputs(options.inputs, general);
  std::vector<std::string> sources;
  for (const std::string& path : found.files) {
    if (is_bundle_file(path)) {
      open_verified_bundle(path, general);
    } else {
      sources.push_back(path);
    }
  }

  ValidateResult result{.diagnostics = general.all()};
  std::set<std::string> said;
  for (const Check& check : check_sources(sources, found.files == options.inputs, options)) {
    for (const Diagnostic& diagnostic : check.diagnostics.all()) {
      if (said.insert(to_string(diagnostic)).second) result.diagnostics.push_back(diagnostic);
    }
  }
  result.passed = judge(result.diagnostics, options);
  result.files = std::move(found.files);
  result.skipped = std::move(found.skipped);
  return result;
}

}  // namespace animkiln
