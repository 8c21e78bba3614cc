#include "cli/play/frame_writer.h"

#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/particles.h>
#include <animkiln/properties.h>
#include <animkiln/sequence.h>

namespace animkiln::cli {
namespace {

void write_value(JsonWriter& json, const Value& value) {
  if (value.type == ValueType::scalar) {
    json.value(value.as<float>());
    return;
  }
  json.begin_array();
  for (std::size_t i = 0; i < number_count(value.type); ++i) json.value(value.numbers[i]);
  json.end_array();
}

void write_sprite(JsonWriter& json, const Sprite& sprite) {
  json.key("sprite").begin_object().field("position", sprite.position).field("size", sprite.size);
  json.field("rotation", degrees(sprite.rotation)).field("tint", sprite.tint);
  json.field("frame", sprite.frame).key("uv").begin_object();
  json.field("min", sprite.uv.min).field("max", sprite.uv.max).end_object().end_object();
}

std::string_view word_for(StepPhase phase) {
  constexpr std::string_view words[] = {"start", "end", "failed"};
  return words[static_cast<std::size_t>(phase)];
}

}  // namespace

FrameWriter::FrameWriter(World& world, const preview::StagedScene& staged, FrameParts parts)
    : world_(world), staged_(staged), parts_(parts) {
  for (std::size_t i = 0; i < staged.entities.size(); ++i) {
    names_[staged.entities[i].index] = staged.desc.entities[i].name;
  }
}

std::string FrameWriter::line(std::uint64_t frame, double time) {
  json_.begin_object().field("frame", frame).field("time", time).key("entities").begin_object();
  for (std::size_t i = 0; i < staged_.entities.size(); ++i) {
    const Entity entity = staged_.entities[i];
    if (world_.alive(entity)) write_entity(staged_.desc.entities[i], entity);
  }
  json_.end_object();
  write_events();
  if (parts_.trace) write_trace();
  return json_.end_object().end_line().take();
}

void FrameWriter::write_entity(const SceneEntity& desc, Entity entity) {
  json_.key(desc.name).begin_object().fields(world_transform(world_, entity));
  if (const auto* sprite = world_.find<Sprite>(entity)) write_sprite(json_, *sprite);
  if (!desc.properties.empty()) write_properties(desc, entity);
  if (const Model* model = model_of(world_, entity)) {
    write_animator(entity);
    if (parts_.joints) write_pose(*model, entity);
  }
  if (has_particles(world_, entity)) write_particles(entity);
  json_.end_object();
}

void FrameWriter::write_properties(const SceneEntity& desc, Entity entity) {
  json_.key("properties").begin_object();
  for (const NamedValue& property : desc.properties) {
    std::optional<Value> value = get_property(world_, entity, property.name);
    if (value && property.name == "sprite.rotation") value = degrees(value->as<float>());
    if (value) write_value(json_.key(property.name), *value);
  }
  json_.end_object();
}

void FrameWriter::write_animator(Entity entity) {
  const Animator& animator = world_.get<Animator>(entity);
  if (!animator.state().empty()) json_.field("state", animator.state());
  if (const std::vector<std::string_view> windows = animator.windows(); !windows.empty()) {
    json_.key("windows").begin_array();
    for (const std::string_view window : windows) json_.value(window);
    json_.end_array();
  }
  if (const std::vector<CurveValue> curves = animator.curves(); !curves.empty()) {
    json_.key("curves").begin_object();
    for (const CurveValue& curve : curves) json_.field(curve.name, curve.value);
    json_.end_object();
  }
  const std::vector<ClipWeight> weights = animator.weights();
  if (weights.empty()) return;
  json_.key("weights").begin_object();
  for (const ClipWeight& each : weights) json_.field(each.clip, each.weight);
  json_.end_object().field("phase", animator.phase());
}

void FrameWriter::write_pose(const Model& model, Entity entity) {
  const std::span<const Matrix> joints = joint_matrices(world_, entity);
  json_.key("joints").begin_object();
  for (std::size_t i = 0; i < joints.size(); ++i) {
    json_.field(model.joint_name(i), to_transform(joints[i]));
  }
  json_.end_object();

  const std::span<const float> morphs = morph_weights(world_, entity);
  if (morphs.empty()) return;
  json_.key("morphs").begin_object();
  for (std::size_t i = 0; i < morphs.size(); ++i) json_.field(model.morph_name(i), morphs[i]);
  json_.end_object();
}

void FrameWriter::write_particles(Entity entity) {
  const ParticleCounts counts = particle_counts(world_, entity);
  json_.key("particles").begin_object().field("alive", counts.alive);
  json_.field("spawned", counts.spawned).field("dropped", counts.dropped);
  if (parts_.particles) {
    json_.key("list").begin_array();
    for (const Particle& particle : list_particles(world_, entity)) {
      json_.begin_object().field("position", particle.position).field("age", particle.age);
      json_.field("size", particle.size).field("color", particle.color).end_object();
    }
    json_.end_array();
  }
  json_.end_object();
}

void FrameWriter::write_events() {
  json_.key("events").begin_array();
  for (const Event& event : world_.events()) {
    json_.begin_object().field("entity", name_of(event.entity));
    json_.field("type", event.type == EventType::finished ? "finished" : "event");
    json_.field("name", event.name);
    if (!event.clip.empty()) json_.field("clip", event.clip);
    json_.field("time", event.time).field("weight", event.weight);
    if (event.value) json_.field("value", *event.value);
    if (!event.text.empty()) json_.field("text", event.text);
    json_.end_object();
  }
  json_.end_array();
}

void FrameWriter::write_trace() {
  json_.key("trace").begin_array();
  for (const StepTrace& row : sequence_trace(world_)) {
    json_.begin_object().field("time", row.time).field("entity", name_of(row.entity));
    json_.field("sequence", row.sequence).field("step", row.step).field("depth", row.depth);
    json_.field("type", type_name(row.type)).field("phase", word_for(row.phase));
    if (!row.name.empty()) json_.field("name", row.name);
    json_.end_object();
  }
  json_.end_array();
}

std::string_view FrameWriter::name_of(Entity entity) const {
  const auto found = names_.find(entity.index);
  return entity && found != names_.end() ? found->second : "";
}

}  // namespace animkiln::cli
