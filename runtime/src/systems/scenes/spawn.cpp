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
#include "runtime/src/host/sort.h"
#include "runtime/src/math/portable.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/character/passes/planting.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/scenes/cues.h"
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
    for (const Role& role : options_.roles) {
      if (Result<> lent = role.takes_ik ? lend_goals(role) : Result<>(); !lent) return lent;
    }
    if (Result<> added = add_cues(); !added) return added;
    for (const Role& role : options_.roles) {
      if (Result<> taken = take_role(role); !taken) return taken;
    }
    SceneInstance::Progress& progress = instance_.progress;
    progress.scene = detail::WorldCore::of(world_).assets.intern(scene_);
    progress.exact = desc_.exact ? 1 : 0;
    progress.duration = desc_.duration.value_or(progress.duration);
    return {};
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
      if (!detail::is_time(role.fade))
        return scene_.error("was given a fade that is not valid for " +
                            detail::describe(role.name));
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
    detail::sort(instance_.entries, [](const SceneEntry& a, const SceneEntry& b) {
      return a.name.hash < b.name.hash;
    });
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
    for (const auto& [curve, property] : desc.drives)
      drive_property(world_, entity, property, curve);
    if (desc.stride_warp) {
      if (Result<> warped = warp_stride(world_, entity, *desc.stride_warp); !warped) return warped;
    }
    return start_playing(desc, entity, 0);
  }

  Result<> start_playing(const SceneEntityView& desc, Entity entity, double fade) {
    for (const NamedValueView& parameter : desc.parameters) {
      world_.get<Animator>(entity).set(parameter.name, parameter.value.as<float>());
    }
    for (const auto& [name, value, weight] : desc.morphs) {
      if (Result<> set = set_morph(world_, entity, name, value, weight); !set) return set;
    }
    if (desc.play.empty()) return {};
    const Result<Asset> asset = find_playable(bundle_, desc.play, model_of(world_, entity));
    if (!asset) return asset.error();
    const PlayOptions options{.fade = fade, .speed = desc.speed};
    if (Result<> played = play(world_, entity, *asset, options); !played) return played;
    if (fade == 0) show_first_frame(entity, *asset, desc.speed < 0);
    detail::extend_duration(world_, entity, *asset, 0, options, instance_);
    return {};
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
    return start_layers(desc, entity, 0);
  }

  Result<> start_layers(const SceneEntityView& desc, Entity entity, double fade) {
    const Model* model = model_of(world_, entity);
    if (model == nullptr && !desc.layers.empty()) return Error{"layers need a model"};
    for (std::size_t i = 0; i < desc.layers.size(); ++i) {
      const SceneLayerView& layer = desc.layers[i];
      const Result<Asset> asset = find_playable(bundle_, layer.play, model);
      if (!asset) return asset.error();
      Result<> played = world_.get<Animator>(entity).play_layer(
          i, *asset, {layer.mask, layer.weight, layer.space, layer.fade_out},
          {.fade = fade, .speed = desc.speed * layer.speed});
      if (!played) return played;
    }
    return {};
  }

  IkGoal goal_of(const SceneIkView& ik) const {
    IkGoal goal = ik.goal;
    goal.target.entity = entity_named(ik.target);
    goal.pole.entity = entity_named(ik.pole);
    return goal;
  }

  Result<> add_goals(const SceneEntityView& desc, Entity entity) {
    for (const SceneIkView& ik : desc.ik) {
      if (const auto added = add_ik(world_, entity, goal_of(ik)); !added) return added.error();
    }
    if (!desc.joint_limits.empty()) {
      if (Result<> limited = set_joint_limits(world_, entity, desc.joint_limits); !limited)
        return limited;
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
      if (tween.options.loop != LoopMode::once) continue;
      instance_.progress.duration =
          std::max(instance_.progress.duration, tween.options.delay + tween.options.duration);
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

  Result<> add_cues() {
    if (desc_.cues.empty()) return {};
    const auto place_of = [&](Name name) {
      return instance_.find(name) - instance_.entries.data();
    };
    detail::Vector<const SceneEntityView*> owners(desc_.entities.size());
    for (const SceneEntityView& desc : desc_.entities) owners[place_of(desc.name)] = &desc;
    for (std::size_t i = 0; i < desc_.cues.size(); ++i) {
      const CueView& cue = desc_.cues[i];
      const Result<> added =
          detail::add_cue(world_, bundle_, cue, i, *owners[place_of(cue.entity)], instance_);
      if (!added) return failure(cue.entity, added.error());
    }
    detail::sort_stably(instance_.actions,
                        [](const CueAction& a, const CueAction& b) { return a.time < b.time; });
    return {};
  }

  const SceneEntityView& desc_of(const Role& role) const {
    return *std::ranges::find(desc_.entities, role.name,
                              [](const SceneEntityView& desc) { return Name(desc.name); });
  }

  /// The goals go with the scene, so a failure later on leaves none behind.
  Result<> lend_goals(const Role& role) {
    for (const SceneIkView& ik : desc_of(role).ik) {
      IkGoal goal = goal_of(ik);
      if (role.fade > 0) goal.weight = 0;
      const Result<std::size_t> index = add_ik(world_, role.entity, goal);
      if (!index) return failure(desc_of(role).name, index.error());
      instance_.goals.push_back({role.entity, goal.joints[0], role.fade,
                                 static_cast<std::uint32_t>(*index), ik.goal.weight});
    }
    return {};
  }

  /// By `_by` tweens, which add to root motion.
  void take_transform(const Role& role) {
    const SceneEntityView& desc = desc_of(role);
    const Entity parent = desc.parent.empty() ? root_ : entity_named(desc.parent);
    const Transform to = to_transform(inverse(parent_matrix(world_, role.entity)) *
                                      world_matrix(world_, parent) * to_matrix(desc.transform));
    const Transform* own = world_.find<Transform>(role.entity);
    if (own == nullptr || role.fade == 0) {
      world_.add(role.entity, to);
      return;
    }
    const Transform from = *own;
    const TweenOptions over{.duration = role.fade};
    move_by(world_, role.entity, to.position - from.position, over);
    if (!approximately(from.scale, to.scale)) scale_to(world_, role.entity, to.scale, over);
    const Quat turn = to.rotation * inverse(from.rotation);
    if (approximately(rotate(turn, {0, 1, 0}), Vec3{0, 1, 0}) &&
        approximately(rotate(from.rotation, {0, 1, 0}), Vec3{0, 1, 0})) {
      rotate_by(world_, role.entity,
                {0, std::remainder(2 * detail::portable::atan2(turn.y, turn.w), 2 * pi), 0}, over);
    } else {
      rotate_to(world_, role.entity, to_euler(to.rotation), over);
    }
  }

  Result<> take_role(const Role& role) {
    const SceneEntityView& desc = desc_of(role);
    instance_.roles.push_back({role.name, world_transform(world_, role.entity), role.fade,
                               role.takes_transform, role.takes_play});
    instance_.progress.duration = std::max(instance_.progress.duration, role.fade);
    if (role.takes_play) {
      Result<> played = start_playing(desc, role.entity, role.fade);
      if (played) played = start_layers(desc, role.entity, role.fade);
      if (!played) return failure(desc.name, played.error());
    }
    if (role.takes_transform) take_transform(role);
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
