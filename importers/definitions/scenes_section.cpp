#include "importers/definitions/scene_reading.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/sequences.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

Sprite read_sprite(Context& context, const Field& field) {
  Object object(field);
  return {.position = read_vec2(object["position"]),
          .size = read_vec2(object["size"], Sprite{}.size),
          .rotation = read_degrees(object["rotation"]),
          .tint = read_color(object["tint"]),
          .frame = object["frame"].whole(),
          .image = context.name_image(object["image"])};
}

class SceneReader {
 public:
  SceneReader(Context& context, const Field& entry)
      : context_(context), cast_(context, entry), plays_(context, cast_), values_(context) {}

  SceneDesc read(const Field& entry) {
    Object object(entry);
    object["entities"];
    SceneDesc scene;
    for (const CastMember& member : cast_.members()) {
      // The copies that `count` makes differ in their names alone.
      const bool is_copy = member.copy > 1;
      scene.entities.push_back(is_copy ? scene.entities.back() : read_entity(member));
      scene.entities.back().name = member.name;
    }
    cast_.check_parents();
    read_cues(context_, cast_, plays_, values_, object["cues"], scene);
    scene.exact = object["exact"].flag();
    if (const Field duration = object["duration"]) scene.duration = duration.number(0, seconds);
    return scene;
  }

 private:
  SceneEntity read_entity(const CastMember& member) {
    Object object(member.field);
    object["name"];
    object["count"];
    SceneEntity entity{.model = object["model"].name(),
                       .transform = read_transform(object["transform"])};
    read_parent(object, entity);
    if (const Field sprite = object["sprite"]) entity.sprite = read_sprite(context_, sprite);
    for (const Field property : object["properties"].members()) {
      entity.properties.push_back(values_.property(property));
    }

    entity.play = plays_.check(member, object["play"], Field());
    entity.speed = object["speed"].real(1, {.min = -1e6, .max = 1e6});
    if (object["parameters"].size() > 0) member.require_model(object["parameters"]);
    for (const Field parameter : object["parameters"].members()) {
      entity.parameters.push_back(values_.parameter(parameter));
    }
    read_rig(context_, cast_, plays_, member, object, entity);
    read_motion(object, entity);
    return entity;
  }

  void read_parent(Object& object, SceneEntity& entity) const {
    const CastMember* parent = cast_.resolve(object["parent"]);
    const Field joint = object["joint"];
    entity.joint = joint.name();
    if (parent != nullptr) {
      entity.parent = parent->name;
      parent->require_model(joint);
      context_.resolve_joint(parent->model, joint);
    } else if (joint && !object["parent"]) {
      joint.error("missing-key", "\"joint\" needs \"parent\"",
                  "Name the entity whose model has the joint.");
    }
  }

  void read_motion(Object& object, SceneEntity& entity) {
    for (const Field tween : object["tweens"].one_or_more()) {
      entity.tweens.push_back(read_tween(tween));
    }
    if (const Field follow = object["follow"]) {
      entity.follow = read_follow(context_, follow);
      cast_.resolve(follow.peek("source"));
      cast_.resolve(follow.peek("target"));
    }
    entity.source = cast_.resolve_name(object["source"]);
    entity.target = cast_.resolve_name(object["target"]);
  }

  Context& context_;
  Cast cast_;
  PlayCheck plays_;
  ValueReader values_;
};

SceneDesc read_scene(Context& context, const Field& entry) {
  return SceneReader(context, entry).read(entry);
}

}  // namespace

Section scenes_section() { return make_section<read_scene>("scenes", "scene"); }

}  // namespace animkiln::importers::definitions
