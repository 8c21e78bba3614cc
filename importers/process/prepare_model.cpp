#include "importers/process/prepare_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/check/check_model.h"
#include "importers/motion/check_feet.h"
#include "importers/process/anatomy.h"
#include "importers/process/animations.h"
#include "importers/process/clip_settings.h"
#include "importers/process/joint_values.h"
#include "importers/process/name_index.h"
#include "importers/process/scale.h"
#include "importers/process/share_rigs.h"
#include "importers/process/spring_settings.h"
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

bool needs_roles(const ModelRequest& request) {
  const auto has_contacts = [](const ClipRequest& clip) { return clip.needs_contacts(); };
  return !request.matched.empty() || std::ranges::any_of(request.clips, has_contacts) ||
         std::ranges::any_of(request.animations, [&](const AnimationsRequest& entry) {
           return retargets_by_roles(request, entry) || (entry.each && has_contacts(*entry.each));
         });
}

std::vector<CompressSettings> compress_settings(const std::vector<ClipRequest>& clips,
                                                const ModelRequest& request,
                                                const std::vector<double>& shell_mm) {
  std::vector<CompressSettings> settings;
  settings.reserve(clips.size());
  for (const ClipRequest& clip : clips) {
    settings.push_back({clip.tolerance_mm.value_or(request.tolerance_mm).value, request.exact,
                        shell_mm, clip.codec.value_or(request.codec)});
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
  const bool reads_meshes = request.meshes || request.shell.from_mesh || request.share_rig ||
                            std::ranges::any_of(request.animations, &AnimationsRequest::retarget);
  std::optional<source::Model> model =
      read_valid_parts(request.file,
                       request.meshes && request.textures ? ModelParts::images
                       : reads_meshes                     ? ModelParts::meshes
                                                          : ModelParts::motion,
                       files, diagnostics);
  if (!model) {
    check_animation_files(request, files, diagnostics);
    return std::nullopt;
  }
  assign_roles(*model, request.humanoid, needs_roles(request), diagnostics);
  const std::optional<std::vector<Take>> takes =
      add_animations(*model, request, files, diagnostics);

  if (!request.name.empty()) model->name = request.name;
  if (can_scale) scale_model(*model, request.scale.value);
  strip_joints(*model, request.strip, diagnostics);
  if (request.share_rig && diagnostics.error_count() == errors) reduce_to_rig(*model);
  add_springs(*model, request, diagnostics);
  add_lods(*model, request.lods, diagnostics);
  std::vector<ClipRequest> clips;
  if (takes) {
    clips = apply_clip_settings(*model, request, *takes, diagnostics);
  } else if (request.clips.empty() && request.skip_clips.empty()) {
    // No setting can be blamed for a missing clip, so clashes among the others are still found.
    apply_clip_settings(*model, request, std::vector<Take>(model->clips.size()), diagnostics);
  }
  add_masks(*model, request.masks, diagnostics);
  check_model(*model, diagnostics);
  if (diagnostics.error_count() == errors &&
      (request.checks_feet || request.humanoid.is_humanoid)) {
    check_feet(*model, diagnostics);
  }

  // The shell indexes by a mesh's numbers, which only the checks vouch for.
  if (diagnostics.error_count() > errors) model->meshes.clear();
  const std::vector<double> shell_mm = shell_distances(*model, request.shell, diagnostics);
  if (diagnostics.error_count() > errors) return std::nullopt;
  if (!request.meshes) model->meshes.clear();
  std::vector<CompressSettings> settings = compress_settings(clips, request, shell_mm);
  return PreparedModel{*std::move(model), std::move(settings), request.compact_meshes};
}

}  // namespace animkiln::importers
