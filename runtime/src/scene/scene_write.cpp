#include <animkiln/scene.h>

#include <algorithm>
#include <bit>

#include "runtime/src/curve/stored.h"
#include "runtime/src/scene/stored.h"
#include "schemas/scene_generated.h"

namespace animkiln {
namespace {

using detail::FlatBuilder;
using detail::write_string;
using detail::write_tables;
using flatbuffers::Offset;

/// The schema's mirror of a value. Builders take structs by address, and copy them at once.
template <class Stored>
struct Twin {
  Stored value;
  operator const Stored*() const { return &value; }
};

Twin<schema::Vec2> stored(Vec2 v) { return {{v.x, v.y}}; }
Twin<schema::Vec3> stored(Vec3 v) { return {{v.x, v.y, v.z}}; }
Twin<schema::Color> stored(Color c) { return {{c.r, c.g, c.b, c.a}}; }

Offset<schema::NamedValue> write_value(FlatBuilder& builder, const NamedValue& named) {
  const schema::Value value = detail::to_stored(named.value);
  return schema::CreateNamedValue(builder, builder.CreateSharedString(named.name), &value);
}

Offset<schema::SceneSprite> write_sprite(FlatBuilder& builder, const Sprite& sprite) {
  return schema::CreateSceneSprite(builder, stored(sprite.position), stored(sprite.size),
                                   sprite.rotation, stored(sprite.tint), sprite.frame,
                                   stored(sprite.uv.min), stored(sprite.uv.max), sprite.image.hash);
}

Offset<schema::SceneLayer> write_layer(FlatBuilder& builder, const SceneLayer& layer) {
  const auto play = builder.CreateSharedString(layer.play);
  const auto mask = write_string(builder, layer.mask);
  return schema::CreateSceneLayer(builder, play, mask, layer.weight, layer.speed,
                                  layer.space == LayerSpace::model, layer.fade_out);
}

Offset<schema::SceneMorph> write_morph(FlatBuilder& builder, const SceneMorph& morph) {
  return schema::CreateSceneMorph(builder, builder.CreateSharedString(morph.name), morph.value,
                                  morph.weight);
}

Offset<schema::SceneDrive> write_drive(FlatBuilder& builder, const SceneDrive& drive) {
  const auto curve = builder.CreateSharedString(drive.curve);
  return schema::CreateSceneDrive(builder, curve, builder.CreateSharedString(drive.property));
}

Offset<schema::Event> write_event(FlatBuilder& builder, const CueEvent& event) {
  const auto name = builder.CreateSharedString(event.name);
  return schema::CreateEvent(builder, 0, name, event.value, write_string(builder, event.text));
}

auto write_chains(FlatBuilder& builder, std::span<const std::array<Name, 3>> chains) {
  std::vector<std::uint64_t> hashes;
  for (const auto& chain : chains) {
    for (const Name joint : chain) hashes.push_back(joint.hash);
  }
  return builder.CreateVector(hashes);
}

Offset<schema::SceneIk> write_ik(FlatBuilder& builder, const SceneIk& ik) {
  const IkGoal& goal = ik.goal;
  const auto joints = write_chains(builder, {&goal.joints, 1});
  const auto target = write_string(builder, ik.target);
  const auto pole = write_string(builder, ik.pole);
  return schema::CreateSceneIk(builder, static_cast<std::uint32_t>(goal.kind), joints,
                               stored(goal.target.point), target, stored(goal.pole.point), pole,
                               stored(goal.forward), goal.limit, goal.weight);
}

Offset<schema::SceneFeet> write_feet(FlatBuilder& builder, const FootPlanting& feet) {
  return schema::CreateSceneFeet(builder, feet.pelvis.hash, write_chains(builder, feet.legs),
                                 feet.max_step, feet.max_tilt, feet.weight,
                                 stored(feet.knee_forward), feet.smooth);
}

Offset<schema::SceneJointLimit> write_limit(FlatBuilder& builder, const JointLimit& limit) {
  return schema::CreateSceneJointLimit(builder, limit.joint.hash, stored(limit.hinge), limit.min,
                                       limit.max);
}

Offset<schema::SceneStride> write_stride(FlatBuilder& builder, const StrideWarp& warp) {
  return schema::CreateSceneStride(builder, warp.pelvis.hash, write_chains(builder, warp.legs),
                                   warp.velocity[0].hash, warp.velocity[1].hash, warp.chest.hash,
                                   warp.scales_stride);
}

Offset<schema::CueWarp> write_warp(FlatBuilder& builder, const CueWarp& warp) {
  return schema::CreateCueWarp(builder, warp.target.window.hash, stored(warp.target.point),
                               write_string(builder, warp.entity), warp.target.heading);
}

Offset<schema::SceneEmitter> write_emitter(FlatBuilder& builder, const SceneEntity& entity) {
  if (entity.emitter.empty()) return 0;
  const EmitterOptions& options = entity.emitter_options;
  return schema::CreateSceneEmitter(
      builder, write_string(builder, entity.emitter), options.joint.hash, options.delay,
      detail::store_optional<std::uint32_t>(options.seed), options.destroy_entity);
}

Offset<schema::SceneTrail> write_trail(FlatBuilder& builder, const SceneEntity& entity) {
  if (entity.trail.empty()) return 0;
  const auto& [from, to] = entity.trail_options;
  const auto to_offset = stored(to ? to->offset : Vec3{});
  return schema::CreateSceneTrail(builder, write_string(builder, entity.trail), from.joint.hash,
                                  stored(from.offset), to ? to->joint.hash : 0,
                                  to ? &to_offset.value : nullptr);
}

// Each part has a statement of its own, since compilers order a call's arguments differently.
Offset<schema::SceneEntity> write_entity(FlatBuilder& builder, const SceneEntity& entity) {
  const auto name = builder.CreateSharedString(entity.name);
  const auto model = write_string(builder, entity.model);
  const auto parent = write_string(builder, entity.parent);
  const auto joint = write_string(builder, entity.joint);
  const auto sprite = entity.sprite ? write_sprite(builder, *entity.sprite) : 0;
  const auto properties = write_tables(builder, entity.properties, write_value);
  const auto play = write_string(builder, entity.play);
  const auto parameters = write_tables(builder, entity.parameters, write_value);
  const auto layers = write_tables(builder, entity.layers, write_layer);
  const auto ik = write_tables(builder, entity.ik, write_ik);
  const auto feet = entity.plant_feet ? write_feet(builder, *entity.plant_feet) : 0;
  const auto tweens = write_tables(builder, entity.tweens, detail::write_tween);
  const auto follow = entity.follow ? detail::write_follow(builder, *entity.follow) : 0;
  const auto source = write_string(builder, entity.source);
  const auto target = write_string(builder, entity.target);
  const auto emitter = write_emitter(builder, entity);
  const auto trail = write_trail(builder, entity);
  const auto morphs = write_tables(builder, entity.morphs, write_morph);
  const auto drives = write_tables(builder, entity.drives, write_drive);
  const auto limits = write_tables(builder, entity.joint_limits, write_limit);
  const auto stride = entity.stride_warp ? write_stride(builder, *entity.stride_warp) : 0;
  const auto transform = std::bit_cast<schema::Transform>(entity.transform);
  const auto ground = std::bit_cast<schema::SceneGround>(entity.ground.value_or(Ground{}));
  return schema::CreateSceneEntity(builder, name, model, parent, joint,
                                   entity.transform == Transform{} ? nullptr : &transform, sprite,
                                   properties, play, entity.speed, parameters, layers, ik, feet,
                                   entity.ground ? &ground : nullptr, tweens, follow, source,
                                   target, emitter, trail, morphs, drives, limits, stride);
}

Offset<schema::Cue> write_cue(FlatBuilder& builder, const Cue& cue) {
  const auto entity = builder.CreateSharedString(cue.entity);
  const auto play = write_string(builder, cue.play);
  const auto options = detail::write_play(builder, cue.options);
  const auto set = write_tables(builder, cue.set, write_value);
  const auto state = write_string(builder, cue.state);
  const auto morphs = write_tables(builder, cue.morphs, write_morph);
  const auto parent = write_string(builder, cue.attach);
  const auto joint = write_string(builder, cue.joint);
  const auto event = cue.event ? write_event(builder, *cue.event) : 0;
  const auto warp = cue.warp ? write_warp(builder, *cue.warp) : 0;
  return schema::CreateCue(builder, cue.time, entity, play, options, set, state, cue.layer,
                           cue.layer_weight, cue.ik, cue.ik_weight, morphs, parent, joint,
                           cue.detach, event, warp);
}

bool needs_format_2(const SceneDesc& desc) {
  const auto is_new_layer = [](const SceneLayer& layer) {
    return layer.space != LayerSpace::local || layer.fade_out != 0;
  };
  const auto is_new_goal = [](const SceneIk& ik) { return ik.goal.kind > IkGoal::Kind::look_at; };
  const auto is_new_entity = [&](const SceneEntity& entity) {
    return !entity.morphs.empty() || !entity.drives.empty() || entity.stride_warp ||
           std::ranges::any_of(entity.ik, is_new_goal) ||
           (entity.plant_feet && entity.plant_feet->smooth != 0) ||
           std::ranges::any_of(entity.layers, is_new_layer);
  };
  const auto is_new_cue = [](const Cue& cue) {
    return detail::needs_format_2(cue.options) || !cue.state.empty() || cue.layer ||
           cue.layer_weight || cue.ik_weight || !cue.morphs.empty() || !cue.attach.empty() ||
           cue.detach || cue.event || cue.warp;
  };
  return desc.exact || std::ranges::any_of(desc.entities, is_new_entity) ||
         std::ranges::any_of(desc.cues, is_new_cue);
}

}  // namespace

EncodedAsset encode(const SceneDesc& desc) {
  FlatBuilder builder;
  const auto entities = write_tables(builder, desc.entities, write_entity);
  const auto cues = write_tables(builder, desc.cues, write_cue);
  return detail::finish_asset(
      builder, schema::CreateScene(builder, entities, cues, desc.exact, desc.duration),
      Scene::asset_kind, needs_format_2(desc) ? 2 : 1);
}

}  // namespace animkiln
