#include <animkiln/controller.h>
#include <fmt/core.h>

#include "importers/definitions/scene_reading.h"
#include "importers/definitions/sequences.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

class CueReader {
 public:
  CueReader(const Context& context, const Cast& cast, PlayCheck& plays, const ValueReader& values)
      : context_(context), cast_(cast), plays_(plays), values_(values) {}

  Cue read(const Field& field, const SceneDesc& scene) const {
    Object object(field);
    Cue cue{.time = object.required("time").number(0, seconds),
            .options = read_play_options(object)};
    const CastMember* member = cast_.resolve(object.required("entity"));
    const std::initializer_list<std::string_view> actions = {
        "play",   "set",    "state",  "layer_weight", "ik_weight",
        "morphs", "attach", "detach", "event",        "warp"};
    bool acts = false;
    for (const std::string_view key : actions) acts |= static_cast<bool>(object[key]);
    if (!acts) object.one_of(actions);
    if (const Field layer = object["layer"]) cue.layer = layer.whole(0, 0, max_layers - 1);
    cue.ik = object["ik"].whole();
    read_event(object["event"], cue);
    read_attachment(object, cue);
    if (const Field warp = object["warp"]) cue.warp = read_warp(warp);
    if (member == nullptr) return cue;

    cue.entity = member->name;
    const Field play = object["play"];
    cue.play = cue.layer ? plays_.check_layer(*member, play) : plays_.check(*member, play, field);
    for (const Field each : object["set"].members())
      cue.set.push_back(values_.setting(*member, each));
    for (const std::string_view key : {"state", "layer", "layer_weight", "ik_weight", "warp"})
      member->require_model(object[key]);
    cue.state = object["state"].name();
    cue.morphs = read_morphs(context_, *member, object["morphs"]);
    if (const Field weight = object["layer_weight"]) cue.layer_weight = weight.real(1, zero_to_one);
    if (const Field weight = object["ik_weight"]) {
      cue.ik_weight = weight.real(1, zero_to_one);
      const std::size_t goals = scene.entities[member - cast_.members().data()].ik.size();
      if (cue.ik >= goals) {
        weight.error("out-of-range", fmt::format(R"("{}" has no IK goal {})", cue.entity, cue.ik),
                     R"(Give the entity its "ik"; the first goal is 0.)");
      }
    }
    return cue;
  }

  /// It must be a state of a controller that the entity plays. If the scene gives it none, the game
  /// may, and any controller will do.
  void check_state(const Cue& cue, const Field& name, const SceneDesc& scene) const {
    const SceneEntity& entity = scene.entities[cast_.find(cue.entity) - cast_.members().data()];
    std::set<std::string_view> played{entity.play};
    for (const SceneLayer& layer : entity.layers) played.insert(layer.play);
    for (const Cue& other : scene.cues) {
      if (other.entity == cue.entity) played.insert(other.play);
    }
    std::set<std::string_view> own, all;
    for (const Symbol& symbol : context_.symbols()) {
      if (context_.find("controllers", symbol.name) != &symbol) continue;
      const auto* controller = symbol.as<ControllerDesc>();
      if (controller == nullptr) return;
      for (const ControllerState& state : controller->states)
        (played.contains(symbol.name) ? own : all).insert(state.name);
    }
    const std::set<std::string_view>& known = own.empty() ? all : own;
    if (!known.contains(cue.state))
      name.unknown_name("state", std::vector(known.begin(), known.end()));
  }

 private:
  /// A name, or an object with one.
  static void read_event(const Field& field, Cue& cue) {
    if (!field) return;
    Object object(field.is_object() ? field : Field());
    cue.event = {.name = (field.is_object() ? object.required("name") : field).name(),
                 .text = object["text"].text()};
    if (const Field value = object["value"]) cue.event->value = value.real();
  }

  CueWarp read_warp(const Field& field) const {
    Object object(field);
    CueWarp warp{{context_.resolve_window(object.required("window"))}};
    warp.target.point = cast_.read_point(object.required("to"), warp.entity);
    if (const Field heading = object["heading"]) warp.target.heading = read_degrees(heading);
    return warp;
  }

  void read_attachment(Object& object, Cue& cue) const {
    const Field joint = object["joint"];
    cue.detach = object["detach"].flag();
    cue.joint = joint.name();
    if (const CastMember* parent =
            cast_.resolve(joint ? object.required("attach") : object["attach"])) {
      cue.attach = parent->name;
      parent->require_model(joint);
      context_.resolve_joint(parent->model, joint);
    }
  }

  const Context& context_;
  const Cast& cast_;
  PlayCheck& plays_;
  const ValueReader& values_;
};

}  // namespace

void read_cues(const Context& context, const Cast& cast, PlayCheck& plays,
               const ValueReader& values, const Field& list, SceneDesc& scene) {
  const CueReader reader(context, cast, plays, values);
  std::vector<Field> states;
  for (const Field field : list.items()) {
    scene.cues.push_back(reader.read(field, scene));
    states.push_back(field.peek("state"));
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (!scene.cues[i].state.empty()) reader.check_state(scene.cues[i], states[i], scene);
  }
}

}  // namespace animkiln::importers::definitions
