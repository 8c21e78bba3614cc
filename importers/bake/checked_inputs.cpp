#include "importers/bake/checked_inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "importers/bake/write_file.h"
#include "importers/definitions/definitions.h"
#include "importers/process/share_rigs.h"
#include "importers/read_model.h"

namespace animkiln::importers {
namespace {

bool check_settings(const BakeOptions& options, Diagnostics& diagnostics) {
  if (options.retarget && options.animations.empty()) {
    diagnostics.error("bad-option", {}, "--retarget acts on --animations, and there are none",
                      R"(In a definitions file, give the "animations" entry "retarget": true.)");
    return false;
  }
  const auto usable = [](double number) { return std::isfinite(number) && number > 0; };
  if (usable(options.tolerance_mm) && usable(options.scale)) return true;
  diagnostics.error("bad-option", {}, "the tolerance and the scale must be finite and above 0",
                    "Leave them out for 0.1 mm and 1.");
  return false;
}

void reject_input(const std::string& path, CheckedInputs& checked) {
  try {
    checked.files.read(path, max_model_bytes);
    checked.diagnostics.error(
        "unknown-format", {path},
        path_extension(path) == ".akb" ? "this is a bundle, which has been baked already"
                                       : "its name tells of neither a model nor definitions",
        "Name a model, such as a .glb, .gltf, .fbx, .bvh or .dae, or a .json.");
  } catch (const Refusal& refusal) {
    checked.diagnostics.add(refusal.diagnostic);
  }
}

void drop_name_clashes(std::vector<ModelRequest>& requests, Diagnostics& diagnostics) {
  std::map<std::string, std::string> file_of;
  std::erase_if(requests, [&](const ModelRequest& request) {
    const auto [first, is_new] = file_of.emplace(request.name, request.file.value);
    if (is_new) return false;
    if (!request.place.file.empty() || !same_file(first->second, request.file.value)) {
      diagnostics.error("duplicate-model",
                        request.place.file.empty() ? Place{request.file.value} : request.place,
                        fmt::format(R"("{}" and "{}" would both be the model "{}")", first->second,
                                    request.file.value, request.name),
                        "Give each a name of its own under \"models\" in a definitions file, and "
                        "pass only that.");
    }
    return true;
  });
}

void add_animations(std::vector<ModelRequest>& requests, const BakeOptions& options,
                    Diagnostics& diagnostics) {
  if (requests.size() == 1) {
    for (const std::string& path : options.animations) {
      requests[0].animations.push_back({.file = {path}, .retarget = options.retarget});
    }
  } else if (!options.animations.empty() && diagnostics.error_count() == 0) {
    diagnostics.error(
        "needs-one-model", {options.animations.front()},
        fmt::format("--animations needs exactly one model, and there are {}", requests.size()),
        "Name one model, or give each its own \"animations\" in a definitions file.");
  }
}

std::vector<ModelRequest> gather_requests(std::span<const std::string> inputs,
                                          const BakeOptions& options, Definitions& definitions,
                                          CheckedInputs& checked) {
  const ModelRequest defaults{.scale = {options.scale},
                              .tolerance_mm = {options.tolerance_mm},
                              .exact = options.exact,
                              .meshes = options.meshes,
                              .shell = {options.shell_mm, options.shell_from_mesh},
                              .share_rig = options.share_rigs,
                              .codec = options.codec,
                              .textures = options.textures,
                              .compact_meshes = options.compact_meshes};
  std::vector<ModelRequest> requests;
  for (const std::string& path : inputs) {
    if (is_definitions_path(path)) {
      definitions.add_file(path);
    } else if (is_model_path(path)) {
      ModelRequest& request = requests.emplace_back(defaults);
      request.name = path_stem(path);
      request.file = {path};
    } else {
      reject_input(path, checked);
    }
  }
  for (ModelRequest& request : definitions.model_requests(defaults)) {
    requests.push_back(std::move(request));
  }
  drop_name_clashes(requests, checked.diagnostics);
  add_animations(requests, options, checked.diagnostics);
  definitions.add_matcher_needs(requests);
  return requests;
}

/// Definitions may name, for a model that shares its rig, the clips of the others that have it.
void build_definitions(Definitions& definitions, CheckedInputs& checked) {
  std::vector<source::Model> models;
  std::vector<std::size_t> own_counts;
  for (PreparedModel& prepared : checked.models) {
    own_counts.push_back(prepared.model.clips.size());
    models.push_back(std::move(prepared.model));
  }
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (models[i].shares_rig) borrow_clips(models[i], models);
  }
  definitions.build(models, checked.builder);
  for (std::size_t i = 0; i < models.size(); ++i) {
    models[i].clips.resize(own_counts[i]);
    checked.models[i].model = std::move(models[i]);
  }
}

}  // namespace

CheckedInputs check_inputs(std::span<const std::string> inputs, const BakeOptions& options,
                           Scrutiny scrutiny) {
  CheckedInputs checked{InputFiles(options.allow_outside)};
  if (!check_settings(options, checked.diagnostics)) return checked;

  Definitions definitions(checked.files, checked.diagnostics, options.textures);
  for (ModelRequest& request : gather_requests(inputs, options, definitions, checked)) {
    request.checks_feet = scrutiny == Scrutiny::validate;
    if (auto prepared = prepare_model(request, checked.files, checked.diagnostics)) {
      checked.models.push_back(*std::move(prepared));
    }
  }
  unify_rigs(checked.models, checked.diagnostics);
  build_definitions(definitions, checked);
  drop_repeated_clips(checked.models);
  return checked;
}

bool is_definitions_path(std::string_view path) { return path_extension(path) == ".json"; }

bool judge(std::vector<Diagnostic>& diagnostics, const BakeOptions& options) {
  const auto is_warning = [](const Diagnostic& each) { return each.severity == Severity::warning; };
  const std::vector<std::string>& allowed = options.allowed_codes;
  std::erase_if(diagnostics, [&](const Diagnostic& each) {
    return is_warning(each) && std::count(allowed.begin(), allowed.end(), each.code) > 0;
  });
  return options.warnings_are_errors
             ? diagnostics.empty()
             : std::all_of(diagnostics.begin(), diagnostics.end(), is_warning);
}

}  // namespace animkiln::importers
