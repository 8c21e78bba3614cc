#include "tests/fuzz/targets.h"

#include <stdexcept>

#include "importers/bake/add_models.h"
#include "importers/definitions/definitions.h"

namespace animkiln::fuzz {
namespace {

using namespace importers;

constexpr double quick_samples = 400;

/// What passes the checks must bake, and what fails them must have said why.
std::optional<Bundle> finish(std::vector<PreparedModel> models, double most_samples,
                             BundleBuilder& builder, Diagnostics& diagnostics) {
  if (diagnostics.error_count() > 0) return std::nullopt;
  for (auto& [model, settings, compact] : models) {
    const auto rows = static_cast<double>(model.joints.size() + model.morphs.size());
    for (std::size_t i = model.clips.size(); i-- > 0;) {
      const source::Clip& clip = model.clips[i];
      if (i < 16 && (1 + clip.duration * frame_rate(clip)) * rows <= most_samples) continue;
      model.clips.erase(model.clips.begin() + static_cast<std::ptrdiff_t>(i));
      settings.erase(settings.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  add_models(models, {.jobs = 1}, builder, diagnostics);
  Result<Bundle> bundle = builder.finish();
  if (!bundle) throw std::logic_error("passed the checks, but " + bundle.error().message);
  return *std::move(bundle);
}

bool played(const std::optional<Bundle>& bundle) {
  if (bundle) play_everything(*bundle);
  return bundle.has_value();
}

bool run_model(const std::string& name, std::string_view bytes) {
  InputFiles files;
  files.replace_disk({{name, bytes}});
  Diagnostics diagnostics;
  std::vector<PreparedModel> models;
  if (auto model =
          prepare_model({.file = {name}, .shell = {.from_mesh = true}}, files, diagnostics)) {
    models.push_back(*std::move(model));
  } else if (diagnostics.error_count() == 0) {
    throw std::logic_error("refused without an error");
  }
  BundleBuilder builder;
  return played(finish(std::move(models), quick_samples, builder, diagnostics));
}

bool run_bundle(std::string_view bytes) {
  const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
  const Result<Bundle> bundle = Bundle::adopt({first, first + bytes.size()});
  if (bundle) play_everything(*bundle);
  return bundle.ok();
}

/// Also retargets a take to the model, and cleans it up.
bool run_humanoid(const std::string& model, const std::string& take, std::string_view bytes) {
  if (!run_model(take == "input.bvh" ? take : model, bytes)) return false;
  played(bake_definitions(
      R"({"models": {"body": {"file": ")" + model + R"(", "animations": {"file": ")" + take + R"(",
      "retarget": true, "prefix": "new_", "each": {"loop": true, "close_loop": true, "contacts": true, "mirror": true,
      "root_motion": {"joint": "hips", "turn": "smooth", "recenter": true}}}}}})",
      quick_samples, bytes));
  return true;
}

std::string sample_asset(const std::string& name) {
  return InputFiles().read(ANIMKILN_SOURCE_DIR "/samples/assets/" + name, max_model_bytes);
}

}  // namespace

std::optional<Bundle> bake_definitions(std::string_view text, double most_samples,
                                       std::string_view other) {
  static const std::string rig = rig_model(true), body = humanoid_bvh();
  static const std::string hero = sample_asset("hero.glb"),
                           hero_settings = sample_asset("hero.json"),
                           cape = sample_asset("cape.glb");
  InputFiles files;
  files.replace_disk({{"main.json", text},
                      {"rig.glb", rig},
                      {"hero.glb", hero},
                      {"hero.json", hero_settings},
                      {"cape.glb", cape},
                      {"body.bvh", body},
                      {"input.bvh", other},
                      {"input.vrm", other}});
  Diagnostics diagnostics;
  Definitions definitions(files, diagnostics);
  definitions.add_file("main.json");
  std::vector<PreparedModel> prepared;
  std::vector<source::Model> models;
  std::vector<ModelRequest> requests = definitions.model_requests({.tolerance_mm = {5}});
  definitions.add_matcher_needs(requests);
  for (ModelRequest& request : requests) {
    if (request.file.value == "hero.glb") request.meshes = false;
    if (auto model = prepare_model(request, files, diagnostics)) {
      models.push_back(prepared.emplace_back(*std::move(model)).model);
    }
  }
  BundleBuilder builder;
  definitions.build(models, builder);
  return finish(std::move(prepared), most_samples, builder, diagnostics);
}

const char* golden_bundle_path() { return ANIMKILN_SOURCE_DIR "/tests/golden/v2/everything.akb"; }

std::span<const Target> targets() {
  static constexpr Target all[] = {
      {"gltf", [](std::string_view bytes) { return run_model("model.glb", bytes); }},
      {"fbx", [](std::string_view bytes) { return run_model("model.fbx", bytes); }},
      {"bvh", [](std::string_view bytes) { return run_humanoid("body.bvh", "input.bvh", bytes); }},
      {"vrm", [](std::string_view bytes) { return run_humanoid("input.vrm", "body.bvh", bytes); }},
      {"definitions",
       [](std::string_view text) { return played(bake_definitions(text, quick_samples)); }},
      {"bundle", run_bundle},
      {"fast-codec", run_bundle},
      {"matcher", run_bundle},
      {"state", load_state},
      {"c-api", call_c_api},
  };
  return all;
}

}  // namespace animkiln::fuzz
