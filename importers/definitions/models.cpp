#include "importers/definitions/models.h"

#include <animkiln/bundle.h>

#include "importers/definitions/curves.h"
#include "importers/definitions/values.h"
#include "importers/source/curve.h"

namespace animkiln::importers::definitions {
namespace {

Placed<std::string> placed_name(const Field& field) { return {field.name(), field.place()}; }

std::vector<JointValue> read_joint_values(const Field& field, Range range) {
  std::vector<JointValue> values;
  for (const Field member : field.members()) {
    const Field joint = member.key_field();
    values.push_back({joint.name(), member.number(0, range), joint.place()});
  }
  return values;
}

ShellRequest read_shell(const Field& field, ShellRequest shell) {
  shell.place = field.place();
  if (field.is_number()) {
    shell.mm = field.number(shell.mm, positive);
    shell.from_mesh = false;
  } else if (field.is_text()) {
    shell.from_mesh = field.word({{"mesh", true}}, false);
  } else if (field.is_object()) {
    shell.joints = read_joint_values(field, positive);
  } else {
    field.wrong_type("a number, an object with a number for each joint, or \"mesh\"");
  }
  return shell;
}

TimeRange read_range(const Field& field) {
  if (!field.is_list() || field.size() != 2) {
    field.wrong_type("[start, end], in seconds");
    return {};
  }
  const int errors = field.error_count();
  Children item = field.items();
  const double start = (*item).number(0, seconds);
  const double end = (*++item).number(0, seconds);
  if (end < start && field.error_count() == errors) {
    field.error("out-of-range", "this range ends before it starts", "Write [start, end].");
  }
  return {start, end};
}

std::vector<SoundRequest> read_sounds(const Field& field) {
  std::vector<SoundRequest> sounds;
  for (const Field item : field.items()) {
    Object object(item);
    const Field time = object.required("time");
    sounds.push_back({time.number(0, seconds), object.required("name").name(),
                      object["gain"].real(1, not_negative), time.place()});
  }
  return sounds;
}

/// Each name has a range, or a list of them.
std::vector<WindowRequest> read_windows(const Field& field) {
  std::vector<WindowRequest> windows;
  for (const Field member : field.members()) {
    const auto add = [&](const Field& range) {
      windows.push_back({member.key_field().name(), read_range(range), range.place()});
    };
    if (!member.is_list() || member.size() == 0 || !(*member.items()).is_list()) {
      add(member);
      continue;
    }
    for (const Field range : member.items()) add(range);
  }
  return windows;
}

std::vector<source::Curve> read_clip_curves(const Field& field) {
  std::vector<source::Curve> curves;
  for (const Field member : field.members()) {
    if (member.is_text()) {
      member.wrong_type("a list of keys, or an object with them");
      continue;
    }
    Context no_names;
    const CurveDesc desc = read_curve(no_names, member, ValueType::scalar);
    BundleBuilder builder;
    builder.add("curve", encode(desc));
    const Result<Bundle> bundle = builder.finish();
    if (!bundle) continue;  // Its reader has said why.
    const Curve curve = *bundle->find<Curve>("curve");
    std::vector<double> corners;
    corners.reserve(desc.keys.size());
    for (const CurveKey& key : desc.keys) corners.push_back(key.time);
    curves.push_back(source::trace_curve(
        member.key_field().name(), [&](double time) { return curve.sample(time).as<float>(); },
        std::max(curve.end_time(), 0.0), corners));
  }
  return curves;
}

PoseRequest read_pose(const Field& field) {
  Object object(field);
  const Field time = object["time"];
  return {placed_name(object["clip"]), {time.number(0, seconds), time.place()}};
}

bool is_false(const Field& field) { return field.is_flag() && !field.flag(); }

std::optional<bool> read_switch(const Field& field) {
  return field ? std::optional(field.flag()) : std::nullopt;
}

std::optional<PoseRequest> read_additive(const Field& field) {
  if (!field || is_false(field)) return std::nullopt;
  return field.is_flag() ? PoseRequest{{"", field.place()}, {0, field.place()}} : read_pose(field);
}

RootTurn read_turn(const Field& field) {
  if (field.is_text()) return field.word({{"smooth", RootTurn::smooth}}, RootTurn::joint);
  if (!field.is_flag()) field.wrong_type("true, false or \"smooth\"");
  return is_false(field) ? RootTurn::none : RootTurn::joint;
}

std::optional<RootMotionRequest> read_root_motion(const Field& field) {
  if (!field || is_false(field)) return std::nullopt;
  Object object(field);
  return RootMotionRequest{placed_name(object.required("joint")), read_turn(object["turn"]),
                           object["height"].flag(), object["recenter"].flag()};
}

ClipCodec read_codec(const Field& field, ClipCodec fallback = ClipCodec::compact) {
  return field.word({{"compact", ClipCodec::compact}, {"fast", ClipCodec::fast}}, fallback);
}

/// The keys that a clip and an entry's `each` share.
void read_clip_settings(Object& object, ClipRequest& clip) {
  if (const Field range = object["range"]) clip.range = {read_range(range), range.place()};
  if (const Field loop = object["loop"]) clip.loop = read_loop(loop);
  clip.events = read_clip_events(object["events"]);
  clip.windows = read_windows(object["windows"]);
  clip.curves = read_clip_curves(object["curves"]);
  if (const Field markers = object["markers"]; markers.is_text()) {
    clip.markers_from_contacts = markers.word({{"contacts", true}}, false);
  } else {
    clip.markers = read_clip_events(markers);
  }
  clip.sounds = read_sounds(object["sounds"]);
  const Field root_motion = object["root_motion"], additive = object["additive"];
  clip.root_motion = read_root_motion(root_motion);
  clip.drops_root_motion = is_false(root_motion);
  clip.additive = read_additive(additive);
  clip.drops_additive = is_false(additive);
  if (const Field tolerance = object["tolerance_mm"]) {
    clip.tolerance_mm = {tolerance.number(1, positive), tolerance.place()};
  }
  if (const Field codec = object["codec"]) clip.codec = read_codec(codec);
  clip.mirror = read_switch(object["mirror"]);
  clip.close_loop = read_switch(object["close_loop"]);
  clip.contacts = read_switch(object["contacts"]);
}

ClipRequest read_clip_request(const Field& entry) {
  Object object(entry);
  ClipRequest clip{.name = entry.key_field().name(), .place = entry.key_field().place()};
  if (const Field from = object["from"]) clip.from = placed_name(from);
  read_clip_settings(object, clip);
  return clip;
}

/// `false` in place of a name leaves the key without one.
std::vector<NamePair> read_name_pairs(const Field& field) {
  std::vector<NamePair> pairs;
  for (const Field member : field.members()) {
    pairs.push_back(
        {placed_name(member.key_field()), {is_false(member) ? "" : member.name(), member.place()}});
  }
  return pairs;
}

HumanoidRequest read_humanoid(Object& object) {
  const Field field = object["humanoid"];
  HumanoidRequest humanoid{.place = field.place()};
  if (field) humanoid.is_humanoid = !is_false(field);
  if (field.is_object()) {
    humanoid.roles = read_name_pairs(field);
  } else if (!field.is_flag()) {
    field.wrong_type("true, false, or an object with a joint for each role");
  }
  if (const Field pose = object["reference_pose"]) humanoid.reference = read_pose(pose);
  return humanoid;
}

AnimationsRequest read_animations(const Field& field) {
  if (!field.is_object()) return {{field.path(), field.place()}};
  Object object(field);
  const Field file = object.required("file");
  AnimationsRequest entry{{file.path(), file.place()}, object["prefix"].text()};
  for (const Field take : object["only"].one_or_more()) entry.only.push_back(placed_name(take));
  if (const Field scale = object["scale"]) entry.scale = {scale.number(1, positive), scale.place()};
  const Field map = object["map"];
  entry.map = read_name_pairs(map);
  entry.has_map = static_cast<bool>(map);
  entry.retarget = object["retarget"].flag();
  entry.contacts = object["contacts"].flag(true);
  entry.humanoid = read_humanoid(object);
  if (const Field each = object["each"]) {
    Object settings(each);
    read_clip_settings(settings, entry.each.emplace(ClipRequest{.place = each.place()}));
  }
  return entry;
}

ColliderRequest read_collider(const Field& field) {
  using Shape = source::SpringCollider::Shape;
  Object object(field);
  ColliderRequest collider{placed_name(object.required("joint"))};
  source::SpringCollider& shape = collider.shape;
  shape.a = read_vec3(object["offset"]);
  const auto [key, size] = object.one_of({"radius", "normal"});
  if (key == "normal") {
    shape.shape = Shape::plane;
    shape.b = normalize(read_direction(size, {0, 0, 1}));
    return collider;
  }
  shape.shape = object["inside"].flag() ? Shape::inside_capsule : Shape::capsule;
  shape.b = read_vec3(object["to"], shape.a);
  shape.radius = size.real(0, not_negative);
  return collider;
}

SpringRequest read_spring(const Field& field) {
  Object object(field);
  SpringRequest spring{.root = placed_name(object.required("joint")),
                       .tip = object["tip"].number(0, not_negative)};
  source::SpringBone& bone = spring.settings;
  bone.stiffness = object["stiffness"].real(bone.stiffness, not_negative);
  bone.drag = object["drag"].real(bone.drag, zero_to_one);
  bone.gravity = read_vec3(object["gravity"]);
  bone.radius = object["radius"].real(0, not_negative);
  if (const Field center = object["center"]) spring.center = placed_name(center);
  for (const Field collider : object["colliders"].one_or_more())
    spring.colliders.push_back(read_collider(collider));
  return spring;
}

}  // namespace

ModelRequest read_model_request(const Field& entry, const ModelRequest& defaults) {
  Object object(entry);
  ModelRequest model = defaults;
  model.name = entry.key();
  model.place = entry.key_field().place();

  const Field file = object.required("file");
  model.file = {file.path(), file.place()};
  for (const Field animations : object["animations"].one_or_more()) {
    model.animations.push_back(read_animations(animations));
  }
  model.humanoid = read_humanoid(object);
  if (const Field scale = object["scale"]) {
    model.scale = {defaults.scale.value * scale.number(1, positive), scale.place()};
  }
  if (const Field tolerance = object["tolerance_mm"]) {
    model.tolerance_mm = {tolerance.number(1, positive), tolerance.place()};
  }
  model.exact = object["exact"].flag(defaults.exact);
  model.codec = read_codec(object["codec"], defaults.codec);
  model.share_rig = object["share_rig"].flag(defaults.share_rig);
  model.meshes = object["meshes"].flag(defaults.meshes);
  model.textures = object["textures"].flag(defaults.textures);
  model.compact_meshes = object["compact_meshes"].flag(defaults.compact_meshes);
  if (const Field shell = object["shell_mm"]) model.shell = read_shell(shell, defaults.shell);
  for (const Field joint : object["strip"].one_or_more()) model.strip.push_back(placed_name(joint));
  for (const Field clip : object["skip_clips"].one_or_more()) {
    model.skip_clips.push_back(placed_name(clip));
  }
  for (const Field mask : object["masks"].members()) {
    const Field name = mask.key_field();
    model.masks.push_back({name.name(), name.place(), read_joint_values(mask, zero_to_one)});
  }
  for (const Field lod : object["lods"].members()) {
    model.lods.push_back({lod.key_field().name()});
    for (const Field joint : lod.one_or_more())
      model.lods.back().dropped.push_back(placed_name(joint));
  }
  if (const Field springs = object["springs"]; springs.is_flag()) {
    model.keeps_springs = springs.flag();
  } else {
    for (const Field spring : springs.one_or_more()) model.springs.push_back(read_spring(spring));
  }
  for (const Field clip : object["clips"].members()) model.clips.push_back(read_clip_request(clip));
  return model;
}

}  // namespace animkiln::importers::definitions
