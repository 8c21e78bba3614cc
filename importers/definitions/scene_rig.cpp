#include <animkiln/animator.h>
#include <fmt/core.h>

#include <algorithm>

#include "importers/definitions/properties.h"
#include "importers/definitions/scene_reading.h"
#include "importers/definitions/values.h"
#include "importers/source/model.h"

namespace animkiln::importers::definitions {
namespace {

constexpr Range half_turn{.min = 0, .max = 180};

Vec3 read_direction(const Field& field, Vec3 fallback) {
  const Vec3 direction = read_vec3(field, fallback);
  if (normalize(direction) == Vec3{}) {
    field.error("out-of-range", fmt::format("\"{}\" has no direction", field.key()),
                "Give an axis, such as [0, 0, 1].");
  }
  return direction;
}

class RigReader {
 public:
  RigReader(const Context& context, const Cast& cast, const CastMember& member)
      : context_(context), cast_(cast), member_(member) {}

  SceneLayer layer(const Field& field, PlayCheck& plays) const {
    Object object(field);
    context_.resolve_mask(member_.model, object["mask"]);
    return {.play = plays.check_layer(member_, object.required("play")),
            .mask = object["mask"].name(),
            .weight = object["weight"].real(1, zero_to_one),
            .speed = object["speed"].real(1, {.min = -1e6, .max = 1e6}),
            .space = object["space"].word(
                {{"local", LayerSpace::local}, {"model", LayerSpace::model}}, LayerSpace::local),
            .fade_out = object["fade_out"].number(0, seconds)};
  }

  /// The key is the property, and the value the curve.
  SceneDrive drive(const Field& field) const {
    SceneDrive drive{field.name(), read_target(field.key_field()).name};
    if (member_.model == nullptr || drive.curve.empty()) return drive;
    std::set<std::string_view> known;
    for (const source::Clip& clip : member_.model->clips) {
      for (const source::Curve& curve : clip.curves) known.insert(curve.name);
    }
    if (!known.contains(drive.curve))
      field.unknown_name("curve", std::vector(known.begin(), known.end()));
    return drive;
  }

  SceneIk goal(const Field& field) const {
    Object object(field);
    SceneIk ik;
    const auto [kind, joints] = object.one_of({"two_bone", "look_at"});
    ik.goal.target.point = point(object.required("target"), ik.target);
    ik.goal.weight = object["weight"].real(1, zero_to_one);
    if (kind != "look_at") {
      ik.goal.joints = chain(joints, {});
      // A pole on the target leaves the joint bending the way that it is animated.
      ik.goal.pole.point = point(object["pole"] ? object["pole"] : object["target"], ik.pole);
    }
    if (kind != "two_bone") {
      ik.goal.kind = IkGoal::Kind::look_at;
      ik.goal.joints = {joint(joints)};
      ik.goal.forward = read_direction(object["forward"], ik.goal.forward);
      ik.goal.limit = read_degrees(object["limit"], 0, not_negative);
    }
    return ik;
  }

  void feet(const Field& field, SceneEntity& entity) const {
    Object object(field);
    FootPlanting& feet = entity.plant_feet.emplace();
    feet.pelvis = joint(object.required("pelvis"));
    const Field legs = object.required("legs");
    if (legs.is_list() && (legs.size() == 0 || legs.size() > max_planted_legs)) {
      legs.error("out-of-range", fmt::format("\"legs\" takes 1 to {} legs", max_planted_legs),
                 "List each as its hip, knee and ankle.");
    }
    std::size_t count = 0;
    for (const Field leg : legs.items()) {
      feet.legs[std::min(count++, max_planted_legs - 1)] = chain(leg, object["pelvis"]);
    }
    feet.max_step = object["max_step"].real(feet.max_step, not_negative);
    feet.max_tilt = read_degrees(object["max_tilt"], feet.max_tilt, half_turn);
    feet.weight = object["weight"].real(1, zero_to_one);
    feet.knee_forward = read_direction(object["knee_forward"], feet.knee_forward);
    feet.smooth = object["smooth"].number(0, {.min = 0, .max = 1e6});
    if (const Field given = object["ground"]) {
      Object ground(given);
      entity.ground = {ground["height"].real(), read_direction(ground["normal"], {0, 1, 0})};
    }
  }

  void emitter(const Field& field, SceneEntity& entity) const {
    Object object(field.is_object() ? field : Field());
    const Field effect = field.is_object() ? object.required("effect") : field;
    if (context_.resolve("particles", effect) != nullptr) entity.emitter = effect.name();
    entity.emitter_options = {.joint = joint(object["joint"]),
                              .delay = object["delay"].number(0, seconds),
                              .destroy_entity = object["destroy"].flag()};
    if (const Field seed = object["seed"]) entity.emitter_options.seed = seed.whole();
  }

  void trail(const Field& field, SceneEntity& entity) const {
    Object object(field.is_object() ? field : Field());
    const Field trail = field.is_object() ? object.required("trail") : field;
    if (context_.resolve("trails", trail) != nullptr) entity.trail = trail.name();
    entity.trail_options.from = anchor(object["from"]);
    if (const Field to = object["to"]) entity.trail_options.to = anchor(to);
  }

 private:
  Name joint(const Field& name) const {
    member_.require_model(name);
    context_.resolve_joint(member_.model, name);
    return name.name();
  }

  /// Three joints, each below the one before, and the first below `top` if there is one.
  std::array<Name, 3> chain(const Field& list, Field top) const {
    if (list.is_list() && list.size() != 3) {
      list.error("wrong-type", fmt::format("a chain has 3 joints, and this has {}", list.size()),
                 "List its root, its middle and its end, as in [\"hip\", \"knee\", \"foot\"].");
      return {};
    }
    std::array<Name, 3> names;
    std::size_t count = 0;
    for (const Field link : list.items()) {
      names[count++] = link.name();
      check_below(link, top);
      top = link;
    }
    return names;
  }

  void check_below(const Field& lower, const Field& upper) const {
    const std::optional<std::size_t> low = context_.resolve_joint(member_.model, lower);
    const std::optional<std::size_t> high = context_.resolve_joint(member_.model, upper);
    if (!low || !high) return;
    const std::vector<source::Joint>& joints = member_.model->joints;
    for (int above = joints[*low].parent; above >= 0; above = joints[above].parent) {
      if (static_cast<std::size_t>(above) == *high) return;
    }
    const int parent = joints[*low].parent;
    lower.error("not-a-chain",
                fmt::format("joint \"{}\" is not below \"{}\", so they are no chain; {}",
                            lower.name(), upper.name(),
                            parent < 0 ? "it is a root"
                                       : fmt::format("its parent is \"{}\"", joints[parent].name)),
                "List the joints from the body outward, each a descendant of the one before.");
  }

  /// A point, an entity's name, or both as `entity` and `offset`.
  Vec3 point(const Field& field, std::string& entity) const {
    if (field.is_text()) {
      entity = cast_.resolve_name(field);
      return {};
    }
    if (!field.is_object()) return read_vec3(field);
    Object object(field);
    entity = cast_.resolve_name(object.required("entity"));
    return read_vec3(object["offset"]);
  }

  /// A joint's name, an offset, or both as `joint` and `offset`.
  TrailAnchor anchor(const Field& field) const {
    if (field.is_text()) return {joint(field)};
    if (!field.is_object()) return {.offset = read_vec3(field)};
    Object object(field);
    return {joint(object["joint"]), read_vec3(object["offset"])};
  }

  const Context& context_;
  const Cast& cast_;
  const CastMember& member_;
};

}  // namespace

std::vector<SceneMorph> read_morphs(const Context& context, const CastMember& member,
                                    const Field& field) {
  if (field.size() > 0) member.require_model(field);
  std::vector<SceneMorph> morphs;
  for (const Field each : field.members()) {
    context.resolve_morph(member.model, each.key_field());
    SceneMorph& morph = morphs.emplace_back(SceneMorph{each.key_field().name()});
    Object object(each.is_object() ? each : Field());
    const bool clears = each.is_flag() && !each.flag();
    morph.value = clears ? 0 : (each.is_object() ? object.required("value") : each).real();
    morph.weight = clears ? 0 : object["weight"].real(1, zero_to_one);
  }
  return morphs;
}

void read_rig(const Context& context, const Cast& cast, PlayCheck& plays, const CastMember& member,
              Object& object, SceneEntity& entity) {
  const RigReader reader(context, cast, member);
  for (const std::string_view key : {"layers", "ik", "plant_feet", "drive"}) {
    if (object[key].size() > 0) member.require_model(object[key]);
  }
  for (const Field layer : object["layers"].one_or_more()) {
    entity.layers.push_back(reader.layer(layer, plays));
  }
  if (entity.layers.size() > max_layers) {
    object["layers"].error("limit", fmt::format("an entity has {} layers at most", max_layers),
                           "Merge some of them into a blend.");
  }
  for (const Field goal : object["ik"].one_or_more()) entity.ik.push_back(reader.goal(goal));
  entity.morphs = read_morphs(context, member, object["morphs"]);
  for (const Field drive : object["drive"].members()) entity.drives.push_back(reader.drive(drive));
  if (const Field feet = object["plant_feet"]) reader.feet(feet, entity);
  if (const Field emitter = object["emitter"]) reader.emitter(emitter, entity);
  if (const Field trail = object["trail"]) reader.trail(trail, entity);
}

}  // namespace animkiln::importers::definitions
