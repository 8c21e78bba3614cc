#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/properties.h>
#include <animkiln/scene.h>

#include <algorithm>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/saved/transplant.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/properties/property_system.h"
#include "runtime/src/systems/scenes/scene_system.h"

// A seek plays the scene from its start in a world of its own, and moves the result across. So
// nothing else in the game's world advances, and no event reaches it.
namespace animkiln {
namespace detail {
namespace {

class Seek {
 public:
  Seek(World& world, Entity root)
      : world_(world), root_(root), instance_(world.get<SceneInstance>(root)) {}

  Result<> run(const Scene& scene, double time) {
    mirror_properties();
    SpawnOptions options;
    if (world_.has<Transform>(root_)) options.transform = world_transform(world_, root_);
    for (const TakenRole& role : instance_.roles) add_stand_in(role, options);
    const Result<Entity> twin = spawn_scene(rehearsal_, scene, options);
    if (!twin) return twin.error();
    const SceneInstance cast = rehearsal_.get<SceneInstance>(*twin);
    play(cast, time);
    move_across(*twin, cast);
    return {};
  }

 private:
  /// What the scene has written to one of the game's properties, by the rehearsal's entities.
  using Written = Map<std::pair<std::uint32_t, std::uint32_t>, Value>;

  void mirror_properties() {
    const PropertyTable& table = find_system<PropertySystem>(world_)->table;
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      if (table.name(i).starts_with(morph_prefix)) continue;
      const auto written = make_counted<Written>();
      const auto get = [](void* context, Entity entity) -> std::optional<Value> {
        const Written& values = *static_cast<Written*>(context);
        const auto found = values.find({entity.index, entity.generation});
        return found != values.end() ? std::optional(found->second) : std::nullopt;
      };
      const auto set = [](void* context, Entity entity, const Value& value) {
        (*static_cast<Written*>(context))[{entity.index, entity.generation}] = value;
      };
      if (register_property(rehearsal_, table.name(i), {table[i].type, get, set, written}))
        mirrored_.push_back({i, written.get()});
    }
  }

  bool is_directed(const TakenRole& role, Entity entity) const {
    return role.takes_transform != 0 || role.takes_play != 0 ||
           std::ranges::find(instance_.actions, entity, &CueAction::entity) !=
               instance_.actions.end();
  }

  /// Whether the scene may have started a tween, a sequence or a player on a role.
  bool starts_players(const TakenRole& role, Entity entity) const {
    return role.takes_transform != 0 || role.takes_play != 0 ||
           std::ranges::any_of(instance_.actions, [&](const CueAction& action) {
             const Asset* asset = WorldCore::of(world_).assets.get(action.asset);
             return action.entity == entity && asset != nullptr && !playable(*asset)->skeletal;
           });
  }

  /// Leaves the morphs that the game has set, and that no cue or track does.
  void clear_scene_morphs(Entity actor, Entity stand_in) {
    for (const CueAction& action : instance_.actions) {
      if (action.entity == actor && action.kind == CueAction::Kind::morph)
        clear_morph(rehearsal_, stand_in, action.name);
    }
    const PropertyTable& table = find_system<PropertySystem>(world_)->table;
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      const std::string_view name = table.name(i);
      if (name.starts_with(morph_prefix))
        clear_morph(rehearsal_, stand_in, name.substr(morph_prefix.size()));
    }
  }

  /// A role starts from where it was at the spawn, and from what it plays now.
  void add_stand_in(const TakenRole& role, SpawnOptions& options) {
    const SceneEntry* entry = instance_.find(role.name);
    const Entity actor = entry != nullptr ? entry->tracked.entity : Entity{};
    const bool directed = world_.alive(actor) && is_directed(role, actor);
    const Transform place =
        directed || !world_.alive(actor) ? role.start : world_transform(world_, actor);
    const Model* model = model_of(world_, actor);
    const Entity stand_in =
        model != nullptr ? spawn_model(rehearsal_, *model, place) : rehearsal_.create();
    rehearsal_.add(stand_in, place);
    if (model != nullptr) {
      copy_playback(world_, actor, rehearsal_, stand_in);
      clear_scene_morphs(actor, stand_in);
    }
    options.roles.push_back({role.name, stand_in, directed && role.takes_transform != 0,
                             directed && role.takes_play != 0, false, role.fade});
    pairs_.push_back({stand_in, world_.alive(actor) ? actor : Entity{}, directed});
  }

  void play(const SceneInstance& cast, double time) {
    // A warp sees its target's entity move only from one update to the next.
    const bool needs_frames = std::ranges::any_of(cast.actions, [](const CueAction& action) {
      return action.kind == CueAction::Kind::warp && action.parent;
    });
    const auto advance = [&](double seconds) {
      const int frames = needs_frames ? static_cast<int>(std::clamp(seconds * 60, 1.0, 3600.0)) : 1;
      for (int i = 0; i < frames; ++i) rehearsal_.update(seconds / frames);
    };
    double now = 0;
    for (const CueAction& action : cast.actions) {
      if (action.time <= now || action.time >= time) continue;
      advance(action.time - now);
      now = action.time;
    }
    advance(time - now);
    rehearsal_.update(0);
    rehearsal_.flush();
  }

  /// Makes the scene's living entities those of the rehearsal.
  void pair_members(const SceneInstance& cast) {
    for (const SceneEntry& entry : instance_.entries) {
      const SceneEntry* twin = cast.find(entry.name);
      if (entry.borrowed == 0 && world_.alive(entry.tracked.entity) &&
          (twin == nullptr || !rehearsal_.alive(twin->tracked.entity)))
        world_.destroy(entry.tracked.entity);
    }
    for (const SceneEntry& twin : cast.entries) {
      if (twin.borrowed != 0 || !rehearsal_.alive(twin.tracked.entity)) continue;
      const Entity own = find_entity(world_, root_, twin.name);
      pairs_.push_back({twin.tracked.entity, own ? own : world_.create(), true});
    }
  }

  void move_across(Entity twin, const SceneInstance& cast) {
    // The scene's own entity, and a role that hangs from one of the game's, stay where they are.
    Vector<std::pair<Entity, Transform>> kept;
    const auto is_of_scene = [&](Entity entity) {
      return entity == root_ || std::ranges::find(pairs_, entity, &EntityPair::to) != pairs_.end();
    };
    const std::size_t roles = pairs_.size();
    pair_members(cast);
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const Entity entity = pairs_[i].to;
      if (!pairs_[i].takes_state) continue;
      const Entity parent = parent_of(world_, entity);
      if (i < roles && parent && !is_of_scene(parent)) {
        kept.emplace_back(entity, world_.get<Transform>(entity));
      } else {
        detach(world_, entity);
      }
      clear_pose_edits(world_, entity);
      if (i >= roles || starts_players(instance_.roles[i], entity)) clear_players(world_, entity);
      if (i >= roles) clear_effects(world_, entity);
    }
    if (world_.has<Transform>(root_)) kept.emplace_back(root_, world_.get<Transform>(root_));
    pairs_.push_back({twin, root_, true});
    transplant(rehearsal_, world_, pairs_);

    for (const auto& [entity, transform] : kept) world_.add(entity, transform);
    write_properties();
    rehearsal_.alive(twin) ? restore_roles() : world_.destroy(root_);
  }

  void write_properties() const {
    const PropertyTable& table = find_system<PropertySystem>(world_)->table;
    for (const auto& [property, written] : mirrored_) {
      for (const EntityPair& pair : pairs_) {
        const auto found = written->find({pair.from.index, pair.from.generation});
        if (pair.takes_state && found != written->end())
          table.set(property, pair.to, found->second);
      }
    }
  }

  /// The goals that roles were lent took no part in the rehearsal.
  void restore_roles() const {
    SceneInstance& instance = world_.get<SceneInstance>(root_);
    instance.roles = instance_.roles;
    instance.goals = instance_.goals;
    instance.progress.duration = instance_.progress.duration;
    if (instance.actions.size() == instance_.actions.size()) {
      for (std::size_t i = 0; i < instance.actions.size(); ++i) {
        if (instance.actions[i].kind == CueAction::Kind::ik_weight)
          instance.actions[i].index = instance_.actions[i].index;
      }
    }
    fade_lent_goals(world_, instance, -1);
    for (const CueAction& action :
         std::span(instance.actions).first(instance.progress.actions_done)) {
      if (action.kind == CueAction::Kind::ik_weight)
        set_ik_weight(world_, action.entity, action.index, action.value.as<float>());
    }
  }

  World& world_;
  Entity root_;
  const SceneInstance instance_;  ///< As it was.
  World rehearsal_;
  Vector<std::pair<std::uint32_t, const Written*>> mirrored_;
  Vector<EntityPair> pairs_;
};

}  // namespace
}  // namespace detail

Result<> seek_scene(World& world, Entity scene, double time) {
  const auto* instance = world.find<detail::SceneInstance>(scene);
  const Scene* asset =
      instance != nullptr ? detail::WorldCore::of(world).assets.get<Scene>(instance->progress.scene)
                          : nullptr;
  if (asset == nullptr)
    return Error{"cannot seek " + detail::describe(scene) + ": it is no scene, or that has gone"};
  if (!detail::is_time(time)) return asset->error("cannot seek to a negative or infinite time");
  return detail::Seek(world, scene).run(*asset, time);
}

Result<> skip_scene(World& world, Entity scene) {
  const auto* instance = world.find<detail::SceneInstance>(scene);
  if (instance != nullptr && instance->progress.time > instance->progress.duration) return {};
  return seek_scene(world, scene, instance != nullptr ? instance->progress.duration : 0);
}

}  // namespace animkiln
