#include "importers/definitions/models.h"

#include "importers/definitions/values.h"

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

std::optional<AdditiveRequest> read_additive(const Field& field) {
  const AdditiveRequest own_start{{"", field.place()}, {0, field.place()}};
  if (field.is_flag()) return field.flag() ? std::optional(own_start) : std::nullopt;
  if (!field) return std::nullopt;
  Object object(field);
  const Field time = object["time"];
  return AdditiveRequest{placed_name(object["clip"]), {time.number(0, seconds), time.place()}};
}

ClipRequest read_clip_request(const Field& entry) {
  Object object(entry);
  ClipRequest clip{.name = entry.key_field().name(), .place = entry.key_field().place()};
  if (const Field from = object["from"]) clip.from = placed_name(from);
  if (const Field range = object["range"]) clip.range = {read_range(range), range.place()};
  if (const Field loop = object["loop"]) clip.loop = read_loop(loop);
  clip.events = read_events(object["events"]);
  clip.sounds = read_sounds(object["sounds"]);
  if (const Field root = object["root_motion"]) {
    clip.root_motion = placed_name(Object(root).required("joint"));
  }
  clip.additive = read_additive(object["additive"]);
  if (const Field tolerance = object["tolerance_mm"]) {
    clip.tolerance_mm = {tolerance.number(1, positive), tolerance.place()};
  }
  return clip;
}

}  // namespace

ModelRequest read_model_request(const Field& entry, const ModelRequest& defaults) {
  Object object(entry);
  ModelRequest model = defaults;
  model.name = entry.key();
  model.place = entry.key_field().place();

  const Field file = object.required("file");
  model.file = {file.path(), file.place()};
  for (const Field pattern : object["animations"].one_or_more()) {
    model.animations.push_back({pattern.path(), pattern.place()});
  }
  if (const Field scale = object["scale"]) {
    model.scale = {defaults.scale.value * scale.number(1, positive), scale.place()};
  }
  if (const Field tolerance = object["tolerance_mm"]) {
    model.tolerance_mm = {tolerance.number(1, positive), tolerance.place()};
  }
  model.exact = object["exact"].flag(defaults.exact);
  model.meshes = object["meshes"].flag(defaults.meshes);
  if (const Field shell = object["shell_mm"]) model.shell = read_shell(shell, defaults.shell);
  for (const Field joint : object["strip"].one_or_more()) model.strip.push_back(placed_name(joint));
  for (const Field clip : object["skip_clips"].one_or_more()) {
    model.skip_clips.push_back(placed_name(clip));
  }
  for (const Field mask : object["masks"].members()) {
    const Field name = mask.key_field();
    model.masks.push_back({name.name(), name.place(), read_joint_values(mask, zero_to_one)});
  }
  for (const Field clip : object["clips"].members()) model.clips.push_back(read_clip_request(clip));
  return model;
}

}  // namespace animkiln::importers::definitions
