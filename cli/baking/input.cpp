#include "cli/baking/input.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "importers/io/fs_path.h"
#include "importers/io/wildcard.h"
#include "importers/read_model.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::cli {
namespace {

bool is_named_by(std::string_view pattern, const Asset& mesh) {
  // The parts of a mesh with several materials are "body/0", "body/1" and so on.
  const std::string_view name = mesh.name();
  return importers::matches_wildcard(pattern, name) ||
         importers::matches_wildcard(pattern, name.substr(0, name.rfind('/')));
}

}  // namespace

void Input::add_argument(Usage& usage) {
  usage.positional("BUNDLE", &path_, "A bundle, or a model or a .json to bake in memory")
      .required();
}

void Input::add_options(Usage& usage) {
  usage.option("--animations", "FILE", &options_.animations, "With a model: more clips, as in bake")
      .greedy();
  usage.flag("--retarget", &options_.retarget, "Retarget the clips of --animations");
  usage.option("--scale", "K", &options_.scale, "With a model: multiply its lengths").positive();
  usage.flag("--allow-outside", &options_.allow_outside,
             "Let a model read files from outside the project's folder");
}

bool Input::is_bundle() const {
  return !importers::is_model_path(path_) && importers::path_extension(path_) != ".json";
}

Bundle Input::open(bool with_textures) {
  if (is_bundle()) {
    if (!options_.animations.empty() || options_.retarget || options_.scale != 1)
      fail_usage(path_ +
                 ": is baked already; --animations, --retarget and --scale go with a model");
    return open_bundle(path_);
  }
  // A bundle opens whatever it is named.
  if (Bundle::open(path_)) return open_bundle(path_);
  options_.inputs = {path_};
  options_.textures = with_textures;
  options_.on_diagnostic = log_diagnostic;
  options_.on_progress = [](const BakeProgress& progress) {
    show_progress("compressing", progress.done, progress.total);
  };
  const BakeResult result = bake(options_);
  if (!result.bundle) throw Failure{};
  files_ = result.files;
  const std::span<const std::byte> bytes = result.bundle->bytes();
  return take(Bundle::adopt({bytes.begin(), bytes.end()}, path_));
}

Model chosen_model(const Bundle& bundle, const std::string& name) {
  if (!name.empty()) return take(bundle.model(name));
  const std::vector<Asset> models = bundle.assets(Model::asset_kind);
  if (models.size() == 1) return take(Model::from(models.front()));
  std::vector<std::string_view> names(models.size());
  std::ranges::transform(models, names.begin(), &Asset::name);
  fail(models.empty() ? fmt::format("{}: has no model", bundle.label())
                      : fmt::format("{}: has several models; choose one of {} with --model",
                                    bundle.label(), fmt::join(names, ", ")));
}

std::function<bool(const Mesh&)> mesh_hider(const Bundle& bundle,
                                            const std::vector<std::string>& patterns) {
  const std::vector<Asset> meshes = bundle.assets(Mesh::asset_kind);
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(meshes, [&](const Asset& mesh) { return is_named_by(pattern, mesh); }))
      continue;
    std::vector<std::string_view> names(meshes.size());
    std::ranges::transform(meshes, names.begin(), &Asset::name);
    log_warning(fmt::format("--hide: no mesh matches \"{}\"; {}", pattern,
                            detail::suggest_names(pattern, names)));
  }
  return [patterns](const Mesh& mesh) {
    return std::ranges::any_of(
        patterns, [&](const std::string& pattern) { return is_named_by(pattern, mesh); });
  };
}

}  // namespace animkiln::cli
