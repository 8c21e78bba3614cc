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
    const auto [kind, joints] = object.one_of({"two_bone", "look_at", "chain"});
    ik.goal.target.point = cast_.read_point(object.required("target"), ik.target);
    ik.goal.weight = object["weight"].real(1, zero_to_one);
    if (kind != "look_at") {
      if (kind != "chain") ik.goal.joints = chain(joints, {});
      // A pole on the target leaves the joint bending the way that it is animated.
      ik.goal.pole.point =
          cast_.read_point(object["pole"] ? object["pole"] : object["target"], ik.pole);
    }
    if (kind == "chain" || kind.empty()) long_chain(joints, object, ik.goal);
    if (kind == "look_at" || kind.empty()) look_at(joints, object, ik.goal);
    return ik;
  }

  /// The key is the joint.
  JointLimit limit(const Field& field) const {
    Object object(field);
    JointLimit limit{joint(field.key_field())};
    const auto [kind, value] = object.one_of({"cone", "hinge"});
    if (kind == "cone") limit.max = read_degrees(value, 0, half_turn);
    if (kind != "hinge") return limit;
    limit.hinge = read_direction(value, {1, 0, 0});
    limit.min = read_degrees(object["min"], -pi, {.min = -180, .max = 180});
    limit.max = read_degrees(object["max"], pi, {.min = -180, .max = 180});
    if (limit.min > limit.max) field.error("out-of-range", R"("min" is above "max")", "Swap them.");
    return limit;
  }

  StrideWarp stride(const Field& field) const {
    Object object(field);
    const auto [x, z] = read_parameter_pair(object.required("velocity"));
    StrideWarp warp{.pelvis = joint(object.required("pelvis")),
                    .velocity = {x, z},
                    .chest = joint(object["chest"]),
                    .scales_stride = object["scale_stride"].flag(true)};
    check_below(object["chest"], object["pelvis"]);
    const Field legs = object.required("legs");
    if (legs.size() != 2) legs.wrong_type("two legs, each as its hip, knee and ankle");
    std::size_t count = 0;
    for (const Field leg : (legs.size() == 2 ? legs : Field()).items())
      warp.legs[count++] = chain(leg, object["pelvis"]);
    return warp;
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

  void look_at(const Field& name, Object& object, IkGoal& goal) const {
    const Field from = object["from"];
    const bool upright = object["upright"].flag(static_cast<bool>(from));
    goal.kind = upright ? IkGoal::Kind::upright_look_at : IkGoal::Kind::look_at;
    goal.joints = {joint(name), joint(from)};
    if (from && !upright)
      from.key_field().error("conflicting-keys", "only an upright look-at is shared",
                             R"(Remove "upright": false.)");
    check_path(name, from);
    goal.forward = read_direction(object["forward"], goal.forward);
    goal.limit = read_degrees(object["limit"], 0, not_negative);
  }

  void long_chain(const Field& ends, Object& object, IkGoal& goal) const {
    goal.kind = IkGoal::Kind::chain;
    goal.limit = read_degrees(object["cone"], 0, half_turn);
    if (!ends.is_list() || ends.size() != 2) return ends.wrong_type("its first joint and its last");
    Children end = ends.items();
    const Field first = *end, last = *++end;
    goal.joints = {joint(first), joint(last)};
    check_path(last, first);
  }

  void check_path(const Field& lower, const Field& upper) const {
    if (check_below(lower, upper) <= max_chain_bones) return;
    lower.error("limit", fmt::format("a goal spans at most {} bones", max_chain_bones),
                "Split it into two goals.");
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

  /// Gives the bones between them, or 0.
  std::size_t check_below(const Field& lower, const Field& upper) const {
    const std::optional<std::size_t> low = context_.resolve_joint(member_.model, lower);
    const std::optional<std::size_t> high = context_.resolve_joint(member_.model, upper);
    if (!low || !high) return 0;
    const std::vector<source::Joint>& joints = member_.model->joints;
    std::size_t bones = 1;
    for (int above = joints[*low].parent; above >= 0; above = joints[above].parent, ++bones) {
      if (static_cast<std::size_t>(above) == *high) return bones;
    }
    const int parent = joints[*low].parent;
    lower.error("not-a-chain",
                fmt::format("joint \"{}\" is not below \"{}\", so they are no chain; {}",
                            lower.name(), upper.name(),
                            parent < 0 ? "it is a root"
                                       : fmt::format("its parent is \"{}\"", joints[parent].name)),
                "List the joints from the body outward, each a descendant of the one before.");
    return 0;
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
  for (const Field limit : object["joint_limits"].members())
    entity.joint_limits.push_back(reader.limit(limit));
  if (const Field stride = object["warp_stride"]) entity.stride_warp = reader.stride(stride);
  entity.morphs = read_morphs(context, member, object["morphs"]);
  for (const Field drive : object["drive"].members()) entity.drives.push_back(reader.drive(drive));
  if (const Field feet = object["plant_feet"]) reader.feet(feet, entity);
  if (const Field emitter = object["emitter"]) reader.emitter(emitter, entity);
  if (const Field trail = object["trail"]) reader.trail(trail, entity);
}

}  // namespace animkiln::importers::definitions
