#include <algorithm>
#include <memory>

#include "cli/baking/input.h"
#include "cli/inspect/poser.h"
#include "cli/shell/failure.h"
#include "cli/shell/json_writer.h"
#include "cli/shell/log.h"
#include "cli/shell/output.h"

namespace animkiln::cli {
namespace {

void write_pose(JsonWriter& json, Poser& poser) {
  const Model& model = poser.model();
  json.key("joints").begin_object();
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    json.field(model.joint_name(joint), to_transform(poser.joints()[joint]));
  }
  json.end_object().key("morphs").begin_object();
  for (std::size_t morph = 0; morph < model.morph_count(); ++morph) {
    json.field(model.morph_name(morph), poser.morphs()[morph]);
  }
  json.end_object();
}

void write_curves(JsonWriter& json, const Clip& clip, double time) {
  if (clip.curve_count() == 0) return;
  json.key("curves").begin_object();
  for (std::size_t i = 0; i < clip.curve_count(); ++i)
    json.field(clip.curve_name(i), clip.curve(clip.curve_name(i), time));
  json.end_object();
}

class Sample : public Command {
 public:
  Usage usage() override {
    Usage usage{"sample",
                "Print a clip's poses in model space, as JSON",
                {"animkiln sample hero.akb --clip walk --time 0 --time 0.25"}};
    input_.add_argument(usage);
    usage.option("--clip", "NAME", &clip_, "A model's clip").required();
    usage.option("--time", "T", &times_, "Seconds, clamped to the clip; repeat it for more poses")
        .required();
    usage.option("--model", "NAME", &model_, "Whose clip, where several models have the name");
    usage.flag("--skin-bounds", &skin_bounds_, "Add the box round the skinned vertices");
    input_.add_options(usage);
    return usage;
  }

  Exit run() override {
    const Bundle bundle = input_.open();
    Poser poser(take(model_.empty() ? bundle.clip(clip_) : take(bundle.model(model_)).clip(clip_)));
    const std::vector<Mesh> meshes = meshes_to_skin(poser.model());
    const double duration = poser.clip().duration();

    JsonWriter json;
    json.begin_object().field("name", clip_).field("duration", duration);
    json.key("samples").begin_array();
    for (const double asked : times_) {
      const double time = std::clamp(asked, 0.0, duration);
      poser.pose_at(time);
      write_pose(json.begin_object().field("time", time), poser);
      write_curves(json, poser.clip(), time);
      if (const std::optional<Bounds> box = poser.skin_bounds(meshes)) {
        json.key("skin_bounds").begin_object().field("min", box->min).field("max", box->max);
        json.end_object();
      }
      print(json.end_object().take());
    }
    return finish(json.end_array().end_object().end_line().take(), Exit::done);
  }

 private:
  std::vector<Mesh> meshes_to_skin(const Model& model) const {
    std::vector<Mesh> meshes;
    if (!skin_bounds_) return meshes;
    for (const Asset& asset : model.bundle().assets(Mesh::asset_kind, &model)) {
      if (const Mesh mesh = take(Mesh::from(asset)); mesh.skin()) meshes.push_back(mesh);
    }
    if (meshes.empty()) log_warning(model.error("has no skinned mesh, so no skin bounds").message);
    return meshes;
  }

  Input input_;
  std::string clip_;
  std::string model_;
  std::vector<double> times_;
  bool skin_bounds_ = false;
};

}  // namespace

std::unique_ptr<Command> sample_command() { return std::make_unique<Sample>(); }

}  // namespace animkiln::cli
