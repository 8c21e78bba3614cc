#include <animkiln/animkiln.h>

#include <stdexcept>
#include <vector>

#include "tests/fuzz/targets.h"

namespace animkiln::fuzz {
namespace {

/// Reads every byte, so that a sanitizer sees a span that is too long.
template <class Items>
void touch(const Items& items) {
  const auto* bytes = reinterpret_cast<const volatile unsigned char*>(items.data());
  for (std::size_t i = 0; i < items.size() * sizeof(items[0]); ++i) static_cast<void>(bytes[i]);
}

template <class View, class Visit>
void each(const Bundle& bundle, const Visit& visit) {
  for (const Asset& asset : bundle.assets(View::asset_kind)) {
    if (const Result<View> view = View::from(asset)) visit(*view);
  }
}

constexpr double fractions[] = {-1, 0, 0.3, 0.5, 0.99, 1, 2};

void read_curve(const CurveView& curve) {
  for (std::size_t i = 0; i < curve.key_count(); ++i) curve.key(i);
  for (const double fraction : fractions) curve.sample(fraction * curve.end_time());
}

void read_clip(const Model& model, const Clip& clip, LocalPose pose) {
  for (std::size_t i = 0; i < clip.event_count(); ++i) touch(clip.event(i).name);
  for (std::size_t i = 0; i < clip.sound_count(); ++i) touch(clip.sound(i).name);
  for (const double fraction : fractions) {
    clip.root_motion(fraction * clip.duration());
    sample_clip(model, clip, fraction * clip.duration(), pose);
  }
}

void read_mesh(const Model& model, const Mesh& mesh, std::span<const Matrix> joints) {
  touch(mesh.material());
  touch(mesh.uvs());
  std::vector<Matrix> matrices(1);
  if (mesh.skin()) {
    matrices.resize(model.skin(*mesh.skin()).joints.size());
    skinning_matrices(model.skin(*mesh.skin()), joints, matrices);
  }
  std::vector<Vec3> positions(mesh.vertex_count()), normals(mesh.vertex_count());
  skin_mesh(mesh, matrices, std::vector<float>(model.morph_count(), 0.5F), positions, normals);
  std::vector<std::uint32_t> indices(mesh.stream(MeshAttribute::indices).count);
  mesh.read_indices(indices);
  for (const std::uint32_t index : indices) positions.at(index) = {};
  for (std::size_t i = 0; i < mesh.texture_count(); ++i) touch(mesh.texture(i).image);
  for (const MeshAttribute attribute :
       {MeshAttribute::uv, MeshAttribute::color, MeshAttribute::tangent}) {
    std::vector<float> numbers(4 * mesh.vertex_count());
    mesh.read(attribute, numbers);
  }
}

void read_model(const Bundle& bundle, const Model& model) {
  for (std::size_t i = 0; i < model.joint_count(); ++i) model.find_joint(model.joint_name(i));
  for (std::size_t i = 0; i < model.morph_count(); ++i) touch(model.morph_name(i));
  std::vector<float> values(LocalPose::size_for(model)), other(values.size());
  const LocalPose pose(model, values), rest(model, other);
  rest_pose(model, pose);
  rest_pose(model, rest);
  each<Clip>(bundle, [&](const Clip& clip) { read_clip(model, clip, pose); });
  for (std::size_t i = 0; i < model.mask_count(); ++i)
    blend_pose(pose, rest, 0.5F, model.mask(i).weights);
  std::vector<Matrix> joints(model.joint_count());
  model_matrices(model, pose, joints);
  each<Mesh>(bundle, [&](const Mesh& mesh) { read_mesh(model, mesh, joints); });
}

/// Starts every asset on entities of its own, and runs them together.
class Playback {
 public:
  explicit Playback(const Bundle& bundle) : bundle_(bundle) {
    each<Model>(bundle, [&](const Model& model) { models_.push_back(model); });
    if (models_.size() > 4) models_.erase(models_.begin() + 4, models_.end());
    trace_sequences(world_);
  }

  void start() {
    for (const Asset& asset : bundle_.assets()) {
      play(world_, prop(), asset);
      for (const Model& model : models_) start_on_character(model, asset);
    }
    each<Spline>(bundle_, [&](const Spline& spline) {
      follow(world_, prop(), spline, {.loop = LoopMode::ping_pong, .face = true, .target = prop()});
    });
    each<ParticleEffect>(bundle_, [&](const ParticleEffect& effect) {
      start_emitter(world_, prop(), effect);
      burst(world_, prop(), effect);
    });
    each<Trail>(bundle_, [&](const Trail& trail) {
      const Entity entity = prop();
      start_trail(world_, entity, trail);
      move_by(world_, entity, {3, 0, 1});
    });
    each<Scene>(bundle_, [&](const Scene& scene) { spawn_scene(world_, scene); });
  }

  void run() {
    step(1.0 / 60);
    std::vector<std::byte> snapshot;
    world_.save(snapshot);
    for (const auto& [entity, name] : parameters_) world_.get<Animator>(entity).set(name, 0.75F);
    for (const double dt : {0.3, 0.0, 1.1, 7.0}) step(dt);
    if (const Result<> restored = world_.restore(snapshot); !restored) {
      throw std::logic_error(restored.error().message);
    }
    step(0.1);
  }

 private:
  Entity prop() {
    const Entity entity = world_.create();
    world_.add<Transform>(entity);
    world_.add<Sprite>(entity);
    return entity;
  }

  void start_on_character(const Model& model, const Asset& asset) {
    const AssetKind kind = asset.kind();
    if (kind != Clip::asset_kind && kind != Blend::asset_kind && kind != Controller::asset_kind &&
        kind != Matcher::asset_kind)
      return;
    const Entity entity = characters_.emplace_back(spawn_model(world_, model));
    Animator animator = world_.get<Animator>(entity);
    animator.play(asset);
    animator.play(asset, {.fade = 0.2, .speed = -1.5F});
    animator.play_layer(0, asset, {.mask = model.mask(0).name, .weight = 0.5F});
    if (const Result<Blend> blend = Blend::from(asset)) {
      for (std::size_t i = 0; i < blend->parameter_count(); ++i)
        parameters_.emplace_back(entity, blend->parameter(i));
    } else if (const Result<Matcher> matcher = Matcher::from(asset)) {
      matcher->top_speed();
      for (std::size_t i = 0; i < matcher->parameter_count(); ++i)
        parameters_.emplace_back(entity, matcher->parameter(i));
    } else if (const Result<Controller> controller = Controller::from(asset)) {
      const ControllerDesc desc = controller->describe();
      for (const ControllerParameter& each : desc.parameters)
        parameters_.emplace_back(entity, each.name);
    }
  }

  void step(double dt) {
    world_.update(dt);
    for (const Event& event : world_.events()) touch(event.name);
    for (const Voice& voice : voices(world_)) touch(voice.sound);
    for (const Entity entity : characters_) touch(skinning_matrices(world_, entity));
    for (const ParticleBatch& batch : fill_particles(world_, particles_, {.sort_from = Vec3{}})) {
      touch(batch.material);
      expand_billboards(batch, {}, vertices_);
    }
    fill_trails(world_, vertices_, {0, 0, 5});
  }

  const Bundle& bundle_;
  World world_;
  std::vector<Model> models_;
  std::vector<Entity> characters_;
  std::vector<std::pair<Entity, Name>> parameters_;
  std::vector<ParticleInstance> particles_{64};
  std::vector<EffectVertex> vertices_{512};
};

}  // namespace

void play_everything(const Bundle& bundle) {
  for (const Asset& asset : bundle.assets()) {
    const std::optional<Asset> owner = asset.owner();
    if (bundle.entry(asset.kind(), asset.name(), owner ? &*owner : nullptr) != asset) {
      throw std::logic_error("an entry is listed, but cannot be found");
    }
  }
  find_playable(bundle, "a name that is not there");
  each<Model>(bundle, [&](const Model& model) { read_model(bundle, model); });
  each<Curve>(bundle, read_curve);
  each<PropertyClip>(bundle, [](const PropertyClip& clip) {
    for (std::size_t i = 0; i < clip.track_count(); ++i) read_curve(clip.track(i).curve);
  });
  each<Spline>(bundle,
               [](const Spline& spline) { spline.offset_point(spline.path().nearest({1, 2, 3})); });
  each<Sequence>(bundle, [](const Sequence& sequence) { sequence.describe(); });
  each<Scene>(bundle, [](const Scene& scene) { scene.describe(); });
  each<ParticleEffect>(bundle, [](const ParticleEffect& effect) { effect.describe(); });
  each<Trail>(bundle, [](const Trail& trail) { trail.describe(); });
  Playback playback(bundle);
  playback.start();
  playback.run();
}

}  // namespace animkiln::fuzz
