#include "importers/process/prepare_model.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "importers/check/check_model.h"
#include "importers/process/bind_clips.h"
#include "importers/process/clip_settings.h"
#include "importers/process/joint_values.h"
#include "importers/process/name_index.h"
#include "importers/process/scale.h"
#include "importers/process/strip.h"
#include "importers/read_model.h"

namespace animkiln::importers {
namespace {

bool check_positive(const Placed<double>& setting, std::string_view name, const std::string& file,
                    Diagnostics& diagnostics) {
  if (setting.value > 0 && std::isfinite(setting.value)) return true;
  diagnostics.error("out-of-range", place_or(setting.place, file),
                    fmt::format("{} is {}", name, setting.value), "Use a number above 0.");
  return false;
}

/// Each file once. A glob that also matches the character's own file passes over it.
std::vector<Placed<std::string>> animation_files(const ModelRequest& request, InputFiles& files,
                                                 Diagnostics& diagnostics) {
  std::vector<Placed<std::string>> paths;
  std::set<std::string> seen;
  for (const Placed<std::string>& pattern : request.animations) {
    const std::vector<std::string> matches = files.expand(pattern.value);
    if (matches.empty()) {
      diagnostics.error("missing-file", place_or(pattern.place, pattern.value),
                        fmt::format("no file matches \"{}\"", pattern.value),
                        "Check the path and its letter case.");
    }
    for (const std::string& path : matches) {
      const bool is_character = path == request.file.value && path != pattern.value;
      if (!is_character && seen.insert(path).second) paths.push_back({path, pattern.place});
    }
  }
  return paths;
}

/// The character with its clips. Clears `whole` if an animation file could not be read: settings
/// should not be blamed for naming the clips that it may have.
std::optional<source::Model> read_all(const ModelRequest& request, InputFiles& files,
                                      Diagnostics& diagnostics, bool& whole) {
  const bool meshes = request.meshes || request.shell.from_mesh;
  std::optional<source::Model> model = read_valid_parts(request.file, meshes, files, diagnostics);
  for (const Placed<std::string>& path : animation_files(request, files, diagnostics)) {
    const std::optional<source::Model> moves = read_valid_parts(path, false, files, diagnostics);
    if (!moves) whole = false;
    if (model && moves) bind_clips(*model, *moves, diagnostics);
  }
  return model;
}

std::vector<CompressSettings> compress_settings(const source::Model& model,
                                                const ModelRequest& request,
                                                const std::vector<double>& shell_mm) {
  std::map<std::string_view, double> own_tolerances;
  for (const ClipRequest& clip : request.clips) {
    if (clip.tolerance_mm) own_tolerances[clip.name] = clip.tolerance_mm->value;
  }
  std::vector<CompressSettings> settings;
  for (const source::Clip& clip : model.clips) {
    const auto own = own_tolerances.find(clip.name);
    settings.push_back({own == own_tolerances.end() ? request.tolerance_mm.value : own->second,
                        request.exact, shell_mm});
  }
  return settings;
}

}  // namespace

std::optional<PreparedModel> prepare_model(const ModelRequest& request, InputFiles& files,
                                           Diagnostics& diagnostics) {
  const int errors = diagnostics.error_count();
  const std::string& file = request.file.value;
  const bool can_scale = check_positive(request.scale, "scale", file, diagnostics);
  check_positive(request.tolerance_mm, "tolerance_mm", file, diagnostics);
  for (const ClipRequest& clip : request.clips) {
    if (clip.tolerance_mm) check_positive(*clip.tolerance_mm, "tolerance_mm", file, diagnostics);
  }
  bool has_all_clips = true;
  std::optional<source::Model> model = read_all(request, files, diagnostics, has_all_clips);
  if (!model) return std::nullopt;

  if (!request.name.empty()) model->name = request.name;
  if (can_scale) scale_model(*model, request.scale.value);
  strip_joints(*model, request.strip, diagnostics);
  add_masks(*model, request.masks, diagnostics);
  if (has_all_clips) apply_clip_settings(*model, request, diagnostics);
  check_model(*model, diagnostics);

  // The shell indexes by a mesh's numbers, which only the checks vouch for.
  if (diagnostics.error_count() > errors) model->meshes.clear();
  const std::vector<double> shell_mm = shell_distances(*model, request.shell, diagnostics);
  if (diagnostics.error_count() > errors) return std::nullopt;
  if (!request.meshes) model->meshes.clear();
  std::vector<CompressSettings> settings = compress_settings(*model, request, shell_mm);
  return PreparedModel{*std::move(model), std::move(settings)};
}

}  // namespace animkiln::importers
