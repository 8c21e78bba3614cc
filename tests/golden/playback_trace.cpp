#include "tests/golden/playback_trace.h"

#include <animkiln/animkiln.h>

#include <cstdio>

#include "tests/support/near.h"

namespace animkiln::test {
namespace {

class Trace {
 public:
  template <class... Items>
  void line(const Items&... items) {
    (add(items), ...);
    text_.back() = '\n';
  }
  const std::string& text() const { return text_; }

 private:
  void add(std::string_view word) { text_.append(word).append(" "); }
  void add(double number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.5f", number);
    add(digits);
  }
  void add(Vec3 v) {
    for (const float number : {v.x, v.y, v.z}) add(number);
  }
  /// A point off every axis shows the position, the rotation and the scale.
  void add(const Matrix& matrix) { add(transform_point(matrix, {0.1F, 0.2F, 0.3F})); }

  std::string text_;
};

void trace_clips(const Bundle& bundle, Trace& trace) {
  const Model model = must(bundle.model("hero"));
  std::vector<float> values(LocalPose::size_for(model));
  const LocalPose pose(model, values);
  std::vector<Matrix> joints(model.joint_count());
  for (const Asset& asset : bundle.assets(Clip::asset_kind)) {
    const Clip clip = must(Clip::from(asset));
    for (const double phase : {0.0, 0.37, 0.81, 1.0}) {
      REQUIRE(sample_clip(model, clip, phase * clip.duration(), pose));
      REQUIRE(model_matrices(model, pose, joints));
      for (const char* joint : {"plume", "sword_tip", "hand_l", "toe_l", "toe_r"}) {
        trace.line(clip.name(), phase, joint, joints[*model.find_joint(joint)], pose.morphs()[0]);
      }
    }
  }
}

void trace_meshes(const Bundle& bundle, World& world, Entity hero, Trace& trace) {
  for (const Asset& asset : bundle.assets(Mesh::asset_kind)) {
    const Mesh mesh = must(Mesh::from(asset));
    const auto matrices = mesh.skin() ? skinning_matrices(world, hero, *mesh.skin())
                                      : joint_matrices(world, hero).subspan(mesh.joint(), 1);
    std::vector<Vec3> positions(mesh.vertex_count());
    std::vector<Vec3> normals(mesh.vertex_count());
    const std::vector<float> morphs(morph_weights(world, hero).size(), 0.5F);
    REQUIRE(skin_mesh(mesh, matrices, morphs, positions, normals));
    std::vector<std::uint32_t> indices(mesh.stream(MeshAttribute::indices).count);
    mesh.read_indices(indices);
    const std::uint32_t vertex = indices[indices.size() / 2];
    trace.line(mesh.name(), mesh.material(), mesh.color().r, indices.size(), positions[vertex],
               normals[vertex]);
  }
}

void trace_entity(World& world, Entity entity, std::string_view name, Trace& trace) {
  trace.line(name, world_matrix(world, entity));
  if (const Sprite* sprite = world.find<Sprite>(entity))
    trace.line("sprite", sprite->frame, sprite->uv.min.x, sprite->tint.g, sprite->tint.a);
  const std::span<const Matrix> joints = joint_matrices(world, entity);
  for (std::size_t joint = 0; joint < joints.size(); joint += 4) trace.line("joint", joints[joint]);
  for (const Particle& particle : list_particles(world, entity))
    trace.line("particle", particle.position, particle.size, particle.age);
}

/// What version 2 added to a character.
void trace_gameplay(World& world, Entity hero, Trace& trace) {
  const Animator& animator = world.get<Animator>(hero);
  trace.line("state", animator.state(), animator.in_window("cut"), animator.curve("loudness"),
             morph_weights(world, hero).back());
}

void trace_frame(World& world, Entity scene, Trace& trace) {
  trace.line("time", world.time());
  for (const char* name : {"foe", "coin", "hero", "squire", "torch", "shot"}) {
    if (const Entity entity = find_entity(world, scene, name))
      trace_entity(world, entity, name, trace);
  }
  for (const Event& event : world.events())
    trace.line("event", event.name, event.time, event.value.value_or(0));
  for (const Voice& voice : voices(world)) trace.line("voice", voice.sound, voice.time, voice.gain);
  std::vector<EffectVertex> vertices(trail_vertex_count(world));
  for (const TrailStrip& strip : fill_trails(world, vertices, {0, 1, -5})) {
    trace.line("trail", strip.vertices.size(), strip.vertices[strip.vertices.size() / 2].position);
  }
}

}  // namespace

std::string next_frames(World& world, Entity scene, const Bundle& bundle, int count) {
  Trace trace;
  for (int frame = 0; frame < count; ++frame) {
    world.update(0.25);
    trace_frame(world, scene, trace);
    if (bundle.format_version() >= 2)
      trace_gameplay(world, find_entity(world, scene, "hero"), trace);
  }
  return trace.text();
}

std::string playback_trace(const Bundle& bundle) {
  Trace trace;
  for (const Asset& asset : bundle.assets()) trace.line(kind_name(asset.kind()), asset.name());
  trace_clips(bundle, trace);
  trace.line("fade", must(bundle.find<Curve>("fade")).sample<float>(0.4));

  World world;
  const Entity scene = must(spawn_scene(world, must(bundle.find<Scene>("main"))));
  const std::string frames = next_frames(world, scene, bundle, 10);
  Trace meshes;
  trace_meshes(bundle, world, find_entity(world, scene, "hero"), meshes);
  return trace.text() + frames + meshes.text();
}

}  // namespace animkiln::test
