#include "importers/process/animations.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "importers/compress/compress.h"
#include "importers/motion/frames.h"
#include "importers/process/anatomy.h"
#include "importers/process/bind_clips.h"
#include "importers/process/name_index.h"
#include "importers/process/scale.h"
#include "importers/process/takes.h"
#include "importers/read_model.h"
#include "importers/retarget/retarget.h"

namespace animkiln::importers {
namespace {

/// Lists each file once for a prefix and a choice of takes. A glob passes over the character's own.
class FileLister {
 public:
  FileLister(const ModelRequest& request, InputFiles& files, Diagnostics& diagnostics)
      : request_(request), files_(files), diagnostics_(diagnostics) {}

  std::vector<std::string> paths_of(const AnimationsRequest& entry) {
    const Placed<std::string>& pattern = entry.file;
    std::vector<std::string> paths = files_.expand(pattern.value);
    if (paths.empty()) {
      diagnostics_.error("missing-file", place_or(pattern.place, pattern.value),
                         fmt::format("no file matches \"{}\"", pattern.value),
                         "Check the path and its letter case.");
    }
    std::vector<std::string> only;
    only.reserve(entry.only.size());
    for (const Placed<std::string>& take : entry.only) only.push_back(take.value);
    std::erase_if(paths, [&](const std::string& path) {
      return (path == request_.file.value && path != pattern.value) ||
             !seen_.emplace(path, entry.prefix, only).second;
    });
    return paths;
  }

 private:
  const ModelRequest& request_;
  InputFiles& files_;
  Diagnostics& diagnostics_;
  std::set<std::tuple<std::string, std::string, std::vector<std::string>>> seen_;
};

class AnimationAdder {
 public:
  AnimationAdder(source::Model& character, const ModelRequest& request, InputFiles& files,
                 Diagnostics& diagnostics)
      : character_(character),
        request_(request),
        files_(files),
        diagnostics_(diagnostics),
        own_clip_count_(character.clips.size()),
        takes_(own_clip_count_) {}

  std::optional<std::vector<Take>> run() {
    FileLister lister(request_, files_, diagnostics_);
    for (const AnimationsRequest& entry : request_.animations)
      add_entry(entry, lister.paths_of(entry));
    return is_complete_ ? std::optional(std::move(takes_)) : std::nullopt;
  }

 private:
  void add_entry(const AnimationsRequest& entry, const std::vector<std::string>& paths) {
    const int errors = diagnostics_.error_count();
    TakePicker picker(entry);
    for (const std::string& path : paths) {
      std::optional<source::Model> moves =
          read_valid_parts({path, entry.file.place}, ModelParts::motion, files_, diagnostics_);
      if (moves) {
        add_file(*std::move(moves), entry, picker);
      } else {
        is_complete_ = false;
      }
    }
    if (diagnostics_.error_count() == errors) picker.report_unmatched(diagnostics_);
  }

  void add_file(source::Model moves, const AnimationsRequest& entry, TakePicker& picker) {
    if (moves.clips.empty()) {
      return diagnostics_.warning("no-animation", {moves.file}, "the file has no animation",
                                  "Export it with its animation, or take it off the list.");
    }
    if (entry.scale) scale_model(moves, entry.scale->value);
    const std::vector<PickedTake> picked = picker.pick(moves);
    if (picked.empty()) return;
    std::vector<source::Clip> clips;
    clips.reserve(picked.size());
    for (const PickedTake& take : picked) {
      clips.emplace_back(moves.clips[take.index]).name = take.name;
    }

    if (entry.retarget) {
      clips = retarget(std::move(moves), std::move(clips), entry);
    } else {
      moves.clips = std::move(clips);
      clips = bind_clips(character_, moves, {entry.map, entry.scale.has_value()}, diagnostics_);
    }
    is_complete_ = is_complete_ && !clips.empty();
    for (std::size_t i = 0; i < clips.size(); ++i) {
      const auto is_repeat = [&](const source::Clip& known) {
        return known.name == clips[i].name && is_same_take(character_, known, clips[i]);
      };
      if (std::ranges::any_of(character_.clips, is_repeat)) continue;
      character_.clips.push_back(std::move(clips[i]));
      takes_.push_back({picked[i].alias, entry.each ? &*entry.each : nullptr});
    }
  }

  /// The character as it is now: a file that is bound by name may have given it helper joints.
  const std::shared_ptr<const RetargetRig>& target() {
    if (target_ && target_->model.joints.size() == character_.joints.size()) return target_;
    source::Model rig{character_.name, character_.file, character_.joints, character_.morphs,
                      character_.skins};
    rig.clips.assign(character_.clips.begin(),
                     character_.clips.begin() + static_cast<std::ptrdiff_t>(own_clip_count_));
    std::optional<source::Pose> reference = given_reference(rig, request_.humanoid, diagnostics_);
    const std::optional<source::Humanoid> roles = roles_of(character_);
    return target_ = std::make_shared<const RetargetRig>(
               RetargetRig{std::move(rig), roles, std::move(reference),
                           roles ? TrunkHull(character_, *roles) : TrunkHull()});
  }

  bool check_lengths(const std::vector<source::Clip>& clips) {
    const auto too_long = std::ranges::find_if_not(clips, has_valid_length);
    if (too_long == clips.end()) return true;
    diagnostics_.error("too-many-frames",
                       {.file = too_long->file, .subject = "clip \"" + too_long->name + '"'},
                       fmt::format("at {:g} s it is too long to retarget", too_long->duration),
                       "Look for a stray late key, or split the take.");
    return false;
  }

  /// Empty after an error.
  std::vector<source::Clip> retarget(source::Model moves, std::vector<source::Clip> clips,
                                     const AnimationsRequest& entry) {
    const int errors = diagnostics_.error_count();
    const bool needs_roles = retargets_by_roles(request_, entry);
    assign_roles(moves, entry.humanoid, needs_roles, diagnostics_);
    std::optional<source::Pose> reference = given_reference(moves, entry.humanoid, diagnostics_);
    const RigMatch match = match_rigs(character_, moves, entry.map, diagnostics_);
    const std::optional<source::Humanoid> roles = roles_of(moves);
    const bool are_humanoids = target()->roles && roles;
    // Why the character is no humanoid has been said already.
    if (diagnostics_.error_count() > errors || (needs_roles && !are_humanoids)) return {};
    if (!check_lengths(clips)) return {};
    if (!are_humanoids && !check_coverage(character_, moves, match, diagnostics_)) return {};

    moves.meshes.clear();
    const auto source = std::make_shared<const RetargetRig>(
        RetargetRig{std::move(moves), roles, std::move(reference)});
    for (source::Clip& clip : clips) {
      clip = retarget_clip(std::move(clip), source, target(), match, entry.contacts);
    }
    return clips;
  }

  source::Model& character_;
  const ModelRequest& request_;
  InputFiles& files_;
  Diagnostics& diagnostics_;
  std::size_t own_clip_count_;
  std::vector<Take> takes_;
  std::shared_ptr<const RetargetRig> target_;
  bool is_complete_ = true;
};

bool needs_retargeting(const source::Model& character, const source::Model& moves) {
  if (!roles_of(character) || !roles_of(moves) || moves.clips.empty()) return false;
  source::Model rig{character.name, character.file, character.joints, character.morphs,
                    character.skins};
  Diagnostics found;
  bind_clips(rig, moves, {}, found);
  // Extra fingers or props in the clips do no harm, so long as the bodies match.
  const auto is_harmless = [](const Diagnostic& each) { return each.code == "unmatched-joints"; };
  if (!std::ranges::all_of(found.all(), is_harmless)) return true;
  const RigMatch match = match_rigs(character, moves, {}, found);
  const source::Humanoid ours = *roles_of(character);
  for (int number = 0; number < source::Role::count; ++number) {
    const source::Role role(number);
    if (role.is_required() && match.joints[ours[role]] < 0) return true;
  }
  return false;
}

}  // namespace

std::optional<std::vector<Take>> add_animations(source::Model& character,
                                                const ModelRequest& request, InputFiles& files,
                                                Diagnostics& diagnostics) {
  return AnimationAdder(character, request, files, diagnostics).run();
}

void check_animation_files(const ModelRequest& request, InputFiles& files,
                           Diagnostics& diagnostics) {
  FileLister lister(request, files, diagnostics);
  for (const AnimationsRequest& entry : request.animations) {
    for (const std::string& path : lister.paths_of(entry)) {
      read_valid_parts({path, entry.file.place}, ModelParts::motion, files, diagnostics);
    }
  }
}

std::vector<AnimationsRequest> propose_animations(const std::string& character_file,
                                                  const std::vector<std::string>& patterns,
                                                  InputFiles& files) {
  Diagnostics unheard;
  const auto read = [&](const std::string& path) {
    std::optional<source::Model> model = read_model(path, files, unheard);
    if (model) assign_roles(*model, {}, false, unheard);
    return model;
  };
  const std::optional<source::Model> character =
      patterns.empty() ? std::nullopt : read(character_file);
  const ModelRequest request{.file = {character_file}};
  FileLister lister(request, files, unheard);
  std::vector<AnimationsRequest> entries;
  for (const std::string& pattern : patterns) {
    if (files.expand(pattern).empty()) entries.push_back({{pattern}});
    for (const std::string& path : lister.paths_of({{pattern}})) {
      const std::optional<source::Model> moves = read(path);
      entries.push_back({.file = {path},
                         .retarget = character && moves && needs_retargeting(*character, *moves)});
    }
  }
  return entries;
}

}  // namespace animkiln::importers
