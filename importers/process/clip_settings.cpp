#include "importers/process/clip_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "importers/motion/frames.h"
#include "importers/motion/matcher_take.h"
#include "importers/process/clip_editor.h"
#include "importers/process/clip_edits.h"
#include "importers/process/name_index.h"

namespace animkiln::importers {
namespace {

constexpr int longest_from_chain = 16;

/// A clip to bake: its source among the model's clips, and all the settings that hold for it.
struct Recipe {
  std::size_t source = 0;
  ClipRequest settings;
  bool replaces_source = false;
};

/// `own`, with the settings of `base` for what it does not say. Mirroring twice is no mirroring.
ClipRequest inherit(ClipRequest own, const ClipRequest& base, bool flips) {
  const auto fill = [](auto& setting, const auto& inherited) {
    if (!setting) setting = inherited;
  };
  // Times count from the start of a range, so they do not carry over to another.
  if (!own.range || !base.range) {
    if (own.events.empty()) own.events = base.events;
    if (own.sounds.empty()) own.sounds = base.sounds;
    if (own.windows.empty()) own.windows = base.windows;
    if (own.markers.empty()) own.markers = base.markers;
    if (own.curves.empty()) own.curves = base.curves;
  }
  own.markers_from_contacts |= base.markers_from_contacts;
  fill(own.range, base.range);
  fill(own.loop, base.loop);
  fill(own.tolerance_mm, base.tolerance_mm);
  fill(own.codec, base.codec);
  fill(own.close_loop, base.close_loop);
  fill(own.contacts, base.contacts);
  if (!own.drops_root_motion) fill(own.root_motion, base.root_motion);
  if (!own.drops_additive) fill(own.additive, base.additive);
  if (flips && own.mirror == true) own.mirror = base.mirror != true;
  fill(own.mirror, base.mirror);
  return own;
}

bool changes_motion(const ClipRequest& request) {
  return request.range || request.root_motion || request.additive || request.mirror == true ||
         request.close_loop == true;
}

class ClipSettings {
 public:
  ClipSettings(source::Model& model, const ModelRequest& request, std::span<const Take> takes,
               Diagnostics& diagnostics)
      : model_(model),
        request_(request),
        takes_(takes),
        diagnostics_(diagnostics),
        names_(std::vector<source::Clip>{}, "clip", model.file, diagnostics) {
    for (std::size_t i = 0; i < takes.size(); ++i) add_source(model.clips[i].name, i);
    for (std::size_t i = 0; i < takes.size(); ++i) {
      if (!takes[i].alias.empty()) add_source(takes[i].alias, i);
    }
    for (const ClipRequest& clip : request.clips) requests_.emplace(clip.name, &clip);
  }

  std::vector<ClipRequest> apply() {
    std::vector<Recipe> recipes = plan();
    for (const MatchedClips& matched : request_.matched) prepare_matched(matched, recipes);
    ClipEditor editor(model_, request_.humanoid, diagnostics_);
    std::vector<source::Clip> clips;
    std::vector<ClipRequest> settings;
    for (const Recipe& recipe : recipes) {
      clips.push_back(editor.edit(model_.clips[recipe.source], recipe.settings));
      settings.push_back(recipe.settings);
    }
    make_additives(clips, settings, editor);
    model_.clips = std::move(clips);
    return settings;
  }

 private:
  void add_source(std::string_view name, std::size_t source) {
    const auto [entry, is_new] = sources_.try_emplace(name);
    entry->second.push_back(source);
    if (!is_new) return;
    names_.add(name);
    distinct_names_.push_back(name);
  }

  void report_clash(const Place& place, std::string_view name, std::size_t first,
                    std::size_t second) {
    const source::Clip &a = model_.clips[first], &b = model_.clips[second];
    diagnostics_.error(
        "name-clash",
        place.file.empty() ? Place{.file = b.file, .subject = fmt::format("clip \"{}\"", name)}
                           : place,
        fmt::format("{} and {} both give a clip named \"{}\"", a.file, b.file, name),
        R"(Give one of the files a "prefix" in "animations", or list the clip under "skip_clips". )"
        R"(A file with a single take names its clip after itself.)");
  }

  std::optional<std::size_t> find_source(const Placed<std::string>& name) {
    if (!names_.find(name)) return std::nullopt;
    const std::vector<std::size_t>& found = sources_.at(name.value);
    if (found.size() == 1) return found.front();
    report_clash(name.place, name.value, found[0], found[1]);
    return std::nullopt;
  }

  /// `from` names a source clip. It names another request if no source has the name, or if the clip
  /// is to mirror that one.
  std::optional<Recipe> resolve(const ClipRequest& own, int depth = 0) {
    const Placed<std::string> from = own.from.value_or(Placed<std::string>{own.name, own.place});
    const auto other = requests_.find(from.value);
    if (other != requests_.end() && other->second != &own &&
        (own.mirror == true || !names_.contains(from.value))) {
      if (depth == longest_from_chain) {
        diagnostics_.error("cycle", place_or(from.place, model_.file),
                           fmt::format("\"{}\" is made from itself, or through more than {} clips",
                                       own.name, longest_from_chain),
                           "Let \"from\" name a clip of the model's files.");
        return std::nullopt;
      }
      const std::optional<Recipe> base = resolve(*other->second, depth + 1);
      if (!base) return std::nullopt;
      return Recipe{base->source, inherit(own, base->settings, true)};
    }
    const std::optional<std::size_t> source = find_source(from);
    if (!source) return std::nullopt;
    const ClipRequest* each = takes_[*source].each;
    return Recipe{
        *source, each != nullptr ? inherit(own, *each, false) : own,
        own.name == from.value || own.name == model_.clips[*source].name || !changes_motion(own)};
  }

  std::vector<bool> skipped_sources() const {
    const std::vector<bool> matched = names_.match(request_.skip_clips);
    std::vector<bool> skipped(takes_.size());
    for (std::size_t i = 0; i < matched.size(); ++i) {
      if (!matched[i]) continue;
      for (const std::size_t source : sources_.at(distinct_names_[i])) skipped[source] = true;
    }
    return skipped;
  }

  std::vector<Recipe> plan() {
    std::vector<std::vector<Recipe>> made_from(takes_.size());
    for (const ClipRequest& clip : request_.clips) {
      if (std::optional<Recipe> recipe = resolve(clip)) {
        made_from[recipe->source].push_back(*std::move(recipe));
      }
    }
    const std::vector<bool> skipped = skipped_sources();
    std::vector<Recipe> recipes;
    std::unordered_map<std::string_view, std::size_t> kept;
    for (std::size_t source = 0; source < takes_.size(); ++source) {
      const std::string& name = model_.clips[source].name;
      if (!skipped[source] && std::ranges::none_of(made_from[source], &Recipe::replaces_source)) {
        if (const auto [first, is_new] = kept.emplace(name, source); is_new) {
          const ClipRequest* each = takes_[source].each;
          recipes.push_back({source, each != nullptr ? *each : ClipRequest{}});
          recipes.back().settings.name = name;
        } else {
          report_clash({}, name, first->second, source);
        }
      }
      recipes.insert(recipes.end(), made_from[source].begin(), made_from[source].end());
    }
    for (const std::vector<Recipe>& made : made_from) {
      for (const Recipe& recipe : made) {
        if (!kept.contains(recipe.settings.name)) continue;
        diagnostics_.error(
            "name-clash", place_or(recipe.settings.place, model_.file),
            fmt::format("\"{}\" has a clip \"{}\" already", model_.file, recipe.settings.name),
            "Choose another name, or list the file's own under `skip_clips`.");
      }
    }
    return recipes;
  }

  /// Gives a matcher's clips root motion, and their mirrored copies.
  void prepare_matched(const MatchedClips& matched, std::vector<Recipe>& recipes) const {
    for (std::size_t i = 0, count = recipes.size(); i < count && !model_.roles.empty(); ++i) {
      ClipRequest& settings = recipes[i].settings;
      if (!is_matched(matched.patterns, settings.name) || settings.additive) continue;
      if (!settings.root_motion && !settings.drops_root_motion) {
        settings.root_motion = {.joint = {model_.roles.at("hips")},
                                .turn = RootTurn::smooth,
                                .recenter = true,
                                .smooth_path = true};
      }
      Recipe copy = recipes[i];
      copy.settings.name += mirrored_suffix;
      copy.settings.mirror = settings.mirror != true;
      const auto is_copy = [&](const Recipe& other) {
        return other.settings.name == copy.settings.name;
      };
      if (matched.mirror && std::ranges::none_of(recipes, is_copy))
        recipes.push_back(std::move(copy));
    }
  }

  /// All references are taken first, since one may come from a clip that becomes additive itself.
  void make_additives(std::vector<source::Clip>& clips, const std::vector<ClipRequest>& settings,
                      ClipEditor& editor) {
    NameIndex names(clips, "clip", model_.file, diagnostics_);
    for (const source::Clip& clip : model_.clips) names.add(clip.name);

    struct Reference {
      source::Pose pose;
      double time = 0;
      std::vector<source::Curve> curves;
    };
    std::map<std::size_t, Reference> references;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      const std::optional<PoseRequest>& additive = settings[i].additive;
      if (!additive) continue;
      const auto found = additive->clip.value.empty() ? i : names.find(additive->clip);
      if (!found) continue;
      const bool is_edited = *found < clips.size();
      source::Clip reference = is_edited ? clips[*found] : model_.clips[*found - clips.size()];
      if (settings[i].mirror == true && !(is_edited && settings[*found].mirror == true)) {
        editor.mirror(reference);
      }
      const double time =
          time_within(reference, additive->time.value, place_or(additive->time.place, model_.file),
                      "the reference pose", diagnostics_);
      references[i] = {pose_at(model_, reference, time), time, std::move(reference.curves)};
    }
    for (auto& [i, reference] : references) {
      // Those that the definitions give say what to add.
      std::erase_if(reference.curves, [&own = settings[i].curves](const source::Curve& curve) {
        return std::ranges::find(own, curve.name, &source::Curve::name) != own.end();
      });
      make_additive(clips[i], std::move(reference.pose));
      subtract_curves(clips[i], reference.curves, reference.time);
    }
  }

  source::Model& model_;
  const ModelRequest& request_;
  std::span<const Take> takes_;
  Diagnostics& diagnostics_;
  NameIndex names_;  ///< Of the source clips, each once.
  std::vector<std::string_view> distinct_names_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> sources_;
  std::unordered_map<std::string_view, const ClipRequest*> requests_;
};

}  // namespace

std::vector<ClipRequest> apply_clip_settings(source::Model& model, const ModelRequest& request,
                                             std::span<const Take> takes,
                                             Diagnostics& diagnostics) {
  return ClipSettings(model, request, takes, diagnostics).apply();
}

}  // namespace animkiln::importers
