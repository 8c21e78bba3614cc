#include "cli/export/export.h"

#include <animkiln/animator.h>
#include <animkiln/play.h>
#include <animkiln/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "cli/baking/input.h"
#include "cli/inspect/description.h"
#include "cli/preview/output_file.h"
#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "cli/shell/text.h"
#include "importers/io/fs_path.h"
#include "importers/io/wildcard.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::cli {
namespace {

std::pair<std::string, float> parse_setting(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  float value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + equals + 1, end, value);
  if (equals == std::string::npos || parsed.ec != std::errc() || parsed.ptr != end ||
      !std::isfinite(value))
    fail_usage(fmt::format(R"(--set "{}" is not NAME=NUMBER, such as speed=2.5)", text));
  return {text.substr(0, equals), value};
}

void check_parameter(const Bundle& bundle, const std::string& name) {
  std::vector<std::string> known;
  for (const Asset& asset : bundle.assets()) {
    if (asset.owner()) continue;
    for (const Mention& mention : describe(asset).mentions) {
      if (mention.group == "parameters") known.push_back(mention.name);
    }
  }
  if (std::ranges::find(known, name) != known.end()) return;
  const std::vector<std::string_view> names(known.begin(), known.end());
  fail(fmt::format("--set: nothing has a parameter \"{}\"; {}", name,
                   detail::suggest_names(name, names)));
}

class Export : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "export",
        "Write a model with its clips, or a scene or blend as it plays, as glTF",
        {"animkiln export hero.akb --clip walk --clip 'jump*' -o out.glb",
         "animkiln export game.akb --blend strafe --set forward=2 --duration 4 -o strafe.glb"}};
    input_.add_argument(usage);
    usage.option("-o,--output", "OUT.glb", &output_, "The file to write").required();
    usage.option("--model", "NAME", &model_, "Which model, where there are several");
    usage.option("--clip", "PATTERN", &clips_, "The clips to write (all); repeat it for more");
    usage.flag("--no-clips", &no_clips_, "Write the model alone");
    usage.flag("--in-place", &options_.in_place, "Leave root motion out");
    usage.option("--hide", "PATTERN", &hidden_,
                 "Leave out the meshes that match; repeat it for more");
    usage.option("--scene", "NAME", &scene_, "Record a scene as it plays");
    usage.option("--blend", "NAME", &blend_,
                 "Record a blend, or anything else that plays on a model");
    usage.option("--set", "NAME=NUMBER", &settings_,
                 "A parameter for the recording; repeat it for more");
    usage.option("--duration", "T", &duration_, "Seconds to record; by default all that it does")
        .between(0, 600)
        .positive();
    usage.option("--rate,--fps", "N", &rate_, "A recording's frames a second (60)").between(1, 240);
    input_.add_options(usage);
    return usage;
  }

  Exit run() override {
    const bool records = !scene_.empty() || !blend_.empty();
    if (std::ranges::count(std::array{!scene_.empty(), !blend_.empty(), !clips_.empty(), no_clips_},
                           true) > 1)
      fail_usage("give only one of --clip, --no-clips, --scene and --blend");
    if (!records && (duration_ || rate_ || !settings_.empty()))
      fail_usage("--set, --duration and --rate go with --scene or --blend");
    preview::known_extension(output_, "export", {".glb"});
    if (importers::same_file(output_, input_.path()))
      fail_usage(output_ + ": will not overwrite an input");
    preview::check_output(output_);

    const Bundle bundle = input_.open(true);
    for (const std::string& file : input_.files()) {
      if (importers::same_file(output_, file))
        fail_usage(output_ + ": will not overwrite an input");
    }
    options_.hides = mesh_hider(bundle, hidden_);
    const std::string bytes = records ? record(bundle) : write_clips(chosen_model(bundle, model_));
    preview::write_output(output_, bytes);
    log_info(fmt::format("wrote {} ({})", output_, format_bytes(bytes.size())));
    return Exit::done;
  }

 private:
  std::string write_clips(const Model& model) const {
    std::vector<Clip> clips;
    // With shared rigs, some of a model's clips lie under another.
    for (const Asset& asset : model.bundle().assets(Clip::asset_kind)) {
      const Result<Clip> clip = model.clip(asset.name());
      if (clip && clip->index() == asset.index() && clip->fits(model) && !no_clips_)
        clips.push_back(*clip);
    }
    const auto matches = [](const std::string& pattern, const Clip& clip) {
      return clip.name() == pattern || importers::matches_wildcard(pattern, clip.name());
    };
    for (const std::string& pattern : clips_) {
      // Asking for it by name gives the error that offers the nearest ones.
      if (std::ranges::none_of(clips, [&](const Clip& clip) { return matches(pattern, clip); }))
        take(model.clip(pattern));
    }
    std::erase_if(clips, [&](const Clip& clip) {
      return !clips_.empty() && std::ranges::none_of(clips_, [&](const std::string& pattern) {
        return matches(pattern, clip);
      });
    });
    return exporter::export_clips(model, clips, options_);
  }

  std::string record(const Bundle& bundle) const {
    std::optional<Model> model;
    if (!model_.empty()) model = take(bundle.model(model_));
    const Asset subject =
        take(scene_.empty() ? find_playable(bundle, blend_, model ? &*model : nullptr)
                            : bundle.find(Scene::asset_kind, scene_));
    const auto set_up = [&] {
      auto stage = take(preview::Stage::make(subject, model));
      for (const std::string& setting : settings_) {
        const auto [name, value] = parse_setting(setting);
        check_parameter(bundle, name);
        for (const preview::Actor& actor : stage->actors()) {
          if (auto* animator = stage->world().find<Animator>(actor.entity))
            animator->set(name, value);
        }
      }
      if (!settings_.empty()) stage->world().update(0);
      return stage;
    };
    const auto rehearsal = set_up();
    if (rehearsal->actors().empty()) fail(subject.error("has no entity to export").message);
    if (!duration_ && !scene_.empty()) rehearsal->find_ending();
    return exporter::export_stage(*set_up(), std::string(subject.name()),
                                  duration_.value_or(std::min(rehearsal->duration(), 600.0)),
                                  rate_.value_or(60), options_);
  }

  Input input_;
  std::string output_, model_, scene_, blend_;
  std::vector<std::string> clips_, hidden_, settings_;
  std::optional<double> duration_;
  std::optional<double> rate_;
  bool no_clips_ = false;
  exporter::ExportOptions options_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace animkiln::cli
