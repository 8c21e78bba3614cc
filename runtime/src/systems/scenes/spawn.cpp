#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/play.h>
#include <animkiln/properties.h>
#include <animkiln/property_clip.h>
#include <animkiln/scene.h>

#include <algorithm>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/ecs/intern.h"
#include "runtime/src/scene/views.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/character/passes/planting.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/scenes/scene_system.h"

namespace animkiln {
namespace {

using detail::CueAction;
using detail::CueView;
using detail::NamedValueView;
using detail::SceneEntityView;
using detail::SceneEntry;
using detail::SceneIkView;
using detail::SceneInstance;
using detail::SceneLayerView;

void show_start(const TweenDesc& tween, Transform& transform) {
  if (!tween.options.from || tween.options.delay != 0) return;
  const Vec3 from = *tween.options.from;
  if (tween.type == TweenType::move_to || tween.type == TweenType::hover) transform.position = from;
  if (tween.type == TweenType::rotate_to) transform.rotation = from_euler(from);
  if (tween.type == TweenType::scale_to) transform.scale = from;
}

class Spawner {
 public:
  Spawner(World& world, const Scene& scene, const SpawnOptions& options)
      : world_(world),
        scene_(scene),
        bundle_(scene.bundle()),
        desc_(detail::view_scene(scene)),
        options_(options),
        root_(world.create()),
        instance_(world.add<SceneInstance>(root_)) {}

  Result<Entity> run() {
    const Result<> spawned = spawn();
    if (spawned) return root_;
    world_.destroy(root_);
    return spawned.error();
  }

 private:
  using SpawnStep = Result<> (Spawner::*)(const SceneEntityView&, Entity);

  Result<> spawn() {
    if (Result<> checked = check_options(); !checked) return checked;
    if (options_.transform) world_.add(root_, *options_.transform);
    if (Result<> created = create_entities(); !created) return created;

    // Each step needs the ones before it, of every entity: an emitter starts where its parent is.
    for (const SpawnStep step :
         {&Spawner::place, &Spawner::animate, &Spawner::add_layers, &Spawner::add_goals,
          &Spawner::start_tweens, &Spawner::pose_parents, &Spawner::start_follower,
          &Spawner::start_effects}) {
      for (const SceneEntityView& desc : desc_.entities) {
        const SceneEntry& row = *instance_.find(desc.name);
        if (row.borrowed != 0) continue;
        const Result<> done = (this->*step)(desc, row.tracked.entity);
        if (!done) return failure(desc.name, done.error());
      }
    }
    return add_cues();
  }

  Error failure(std::string_view entity, const Error& cause) const {
    return scene_.error(
        std::string("cannot spawn \"").append(entity).append("\": ").append(cause.message));
  }

  Entity entity_named(Name name) const { return find_entity(world_, root_, name); }

  Result<> check_options() const {
    if (options_.transform && !is_finite(*options_.transform)) {
      return scene_.error("cannot be spawned at a transform that is not finite");
    }
    for (const Role& role : options_.roles) {
      const auto named = [&](const SceneEntityView& desc) { return Name(desc.name) == role.name; };
      if (!world_.alive(role.entity)) {
        return scene_.error("was given a stale entity for the role " + detail::describe(role.name));
      }
      if (std::none_of(desc_.entities.begin(), desc_.entities.end(), named)) {
        std::vector<std::string_view> known;
        known.reserve(desc_.entities.size());
        for (const SceneEntityView& desc : desc_.entities) known.push_back(desc.name);
        return scene_.error("has no entity for the " +
                            detail::describe_unknown("role", role.name, known));
      }
    }
    return {};
  }

  Result<Entity> create(const SceneEntityView& desc) {
    Transform transform = desc.transform;
    transform.rotation = normalize(transform.rotation);
    if (desc.model.empty()) {
      const Entity entity = world_.create();
      world_.add(entity, transform);
      return entity;
    }
    const Result<detail::AssetId> model = detail::intern_named<Model>(world_, bundle_, desc.model);
    if (!model) return model.error();
    return spawn_model(world_, *detail::WorldCore::of(world_).assets.get<Model>(*model), transform);
  }

  Result<> create_entities() {
    Result<> outcome;
    instance_.entries.reserve(desc_.entities.size());
    for (const SceneEntityView& desc : desc_.entities) {
      const Name name = desc.name;
      const auto role = std::find_if(options_.roles.begin(), options_.roles.end(),
                                     [&](const Role& given) { return given.name == name; });
      if (role != options_.roles.end()) {
        instance_.entries.push_back({name, detail::HomingTarget::of(world_, role->entity), 1});
        ++instance_.progress.borrowed;
      } else if (const Result<Entity> entity = create(desc)) {
        instance_.entries.push_back({name, {*entity}});
        world_.add(*entity, detail::SceneMember{root_, name, desc.source, desc.target});
        ++instance_.progress.living;
      } else {
        outcome = failure(desc.name, entity.error());
        break;
      }
    }
    std::sort(instance_.entries.begin(), instance_.entries.end(),
              [](const SceneEntry& a, const SceneEntry& b) { return a.name.hash < b.name.hash; });
    return outcome;
  }

  Result<> place(const SceneEntityView& desc, Entity entity) {
    if (desc.sprite) world_.add(entity, *desc.sprite);
    for (const NamedValueView& property : desc.properties) {
      if (property_type(world_, property.name))
        set_property(world_, entity, property.name, property.value);
    }
    if (desc.parent.empty()) return options_.transform ? attach(world_, entity, root_) : Result<>();
    instance_.find(desc.parent)->is_parent = 1;
    return attach(world_, entity, entity_named(desc.parent), desc.joint);
  }

  Result<> animate(const SceneEntityView& desc, Entity entity) {
    for (const NamedValueView& parameter : desc.parameters) {
      world_.get<Animator>(entity).set(parameter.name, parameter.value.as<float>());
    }
    if (desc.play.empty()) return {};
    const Result<Asset> asset = find_playable(bundle_, desc.play, model_of(world_, entity));
    if (!asset) return asset.error();
    Result<> played = play(world_, entity, *asset, {.speed = desc.speed});
    if (played) show_first_frame(entity, *asset, desc.speed < 0);
    return played;
  }

  /// Or else its effects would streak from the entity's own transform to that of the clip.
  void show_first_frame(Entity entity, const Asset& asset, bool backwards) {
    const detail::AssetTable& assets = detail::WorldCore::of(world_).assets;
    const auto* clip = assets.get<PropertyClip>(assets.find(asset));
    for (std::size_t i = 0; clip != nullptr && i < clip->track_count(); ++i) {
      const Track track = clip->track(i);
      if (!track.target.starts_with("transform.")) continue;
      set_property(world_, entity, track.target,
                   track.curve.sample(backwards ? clip->duration() : 0));
    }
  }

  Result<> add_layers(const SceneEntityView& desc, Entity entity) {
    const Model* model = model_of(world_, entity);
    if (model == nullptr && !desc.layers.empty()) return Error{"layers need a model"};
    for (std::size_t i = 0; i < desc.layers.size(); ++i) {
      const SceneLayerView& layer = desc.layers[i];
      const Result<Asset> asset = find_playable(bundle_, layer.play, model);
      if (!asset) return asset.error();
      Result<> played = world_.get<Animator>(entity).play_layer(
          i, *asset, {layer.mask, layer.weight}, {.speed = desc.speed * layer.speed});
      if (!played) return played;
    }
    return {};
  }

  Result<> add_goals(const SceneEntityView& desc, Entity entity) {
    for (const SceneIkView& ik : desc.ik) {
      IkGoal goal = ik.goal;
      goal.target.entity = entity_named(ik.target);
      goal.pole.entity = entity_named(ik.pole);
      if (const auto added = add_ik(world_, entity, goal); !added) return added.error();
    }
    if (!desc.plant_feet) return {};
    Result<> planted = plant_feet(world_, entity, *desc.plant_feet);
    if (desc.ground) detail::set_ground_plane(world_, entity, *desc.ground);
    return planted;
  }

  Result<> start_tweens(const SceneEntityView& desc, Entity entity) {
    for (const TweenDesc& tween : desc.tweens) {
      if (const auto started = start_tween(world_, entity, tween); !started) return started.error();
      show_start(tween, world_.get<Transform>(entity));
    }
    return {};
  }

  Result<> pose_parents(const SceneEntityView& desc, Entity entity) {
    if (!desc.joint.empty()) detail::pose_with_parents(world_, entity);
    return {};
  }

  Result<> start_follower(const SceneEntityView& desc, Entity entity) {
    if (!desc.follow) return {};
    const detail::FollowView& follow = *desc.follow;
    const Result<detail::AssetId> spline =
        detail::intern_named<Spline>(world_, bundle_, follow.spline);
    if (!spline) return spline.error();

    auto& followers = detail::use_system<detail::FollowerSystem>(world_);
    detail::HomingState homing = detail::homing_of(world_, entity, follow.source, follow.target,
                                                   detail::default_homing(world_, entity));
    homing.seed = follow.options.seed ? *follow.options.seed : followers.next_seed();
    followers.start(entity, *spline, follow.options, homing);
    return {};
  }

  Result<> start_effects(const SceneEntityView& desc, Entity entity) {
    if (!desc.emitter.empty()) {
      const Result<ParticleEffect> effect = bundle_.find<ParticleEffect>(desc.emitter);
      if (!effect) return effect.error();
      Result<> started = start_emitter(world_, entity, *effect, desc.emitter_options);
      if (!started) return started;
    }
    if (desc.trail.empty()) return {};
    const Result<Trail> trail = bundle_.find<Trail>(desc.trail);
    return trail ? start_trail(world_, entity, *trail, desc.trail_options) : trail.error();
  }

  Result<> add_cue(const CueView& cue, float speed) {
    const Entity entity = entity_named(cue.entity);
    for (const NamedValueView& named : cue.set) {
      instance_.actions.push_back({cue.time, entity, named.name, named.value});
    }
    if (cue.play.empty()) return {};

    const Model* model = model_of(world_, entity);
    const Result<Asset> asset = find_playable(bundle_, cue.play, model);
    const Result<detail::AssetId> id =
        asset ? detail::intern_playable(world_, *asset) : asset.error();
    if (!id) return id.error();
    if (model == nullptr && detail::playable(*asset)->skeletal) {
      return asset->error("needs an entity that has a model");
    }
    PlayOptions options = cue.options;
    options.speed *= speed;
    instance_.actions.push_back(CueAction::playing(cue.time, entity, *id, options));
    return {};
  }

  Result<> add_cues() {
    if (desc_.cues.empty()) return {};
    const auto place_of = [&](Name name) {
      return instance_.find(name) - instance_.entries.data();
    };
    detail::Vector<float> speeds(desc_.entities.size());
    for (const SceneEntityView& desc : desc_.entities) speeds[place_of(desc.name)] = desc.speed;

    detail::sort_stably(desc_.cues,
                        [](const CueView& a, const CueView& b) { return a.time < b.time; });
    for (const CueView& cue : desc_.cues) {
      const Result<> added = add_cue(cue, speeds[place_of(cue.entity)]);
      if (!added) return failure(cue.entity, added.error());
    }
    return {};
  }

  World& world_;
  const Scene& scene_;
  Bundle bundle_;
  detail::SceneView desc_;
  const SpawnOptions& options_;
  Entity root_;
  SceneInstance& instance_;
};

}  // namespace

Result<Entity> spawn_scene(World& world, const Scene& scene, const SpawnOptions& options) {
  detail::use_system<detail::SceneSystem>(world);
  return Spawner(world, scene, options).run();
}

}  // namespace animkiln
