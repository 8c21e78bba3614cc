#pragma once

#include <animkiln/animator.h>
#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/follower.h>
#include <animkiln/ik.h>
#include <animkiln/name.h>
#include <animkiln/particles.h>
#include <animkiln/sprite.h>
#include <animkiln/trails.h>
#include <animkiln/tween.h>
#include <animkiln/value.h>
#include <animkiln/warp.h>
#include <animkiln/world.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

// A scene names assets of its own bundle, and entities of its own. An empty name means none.
namespace animkiln {

inline constexpr std::size_t max_scene_entities = 1 << 20;

struct NamedValue {
  std::string name{};
  Value value{};
};

struct SceneLayer {
  std::string play{};
  std::string mask{};
  float weight = 1;
  float speed = 1;
  LayerSpace space = LayerSpace::local;
  double fade_out = 0;
};

/// As for `set_morph`. A weight of 0 clears it.
struct SceneMorph {
  std::string name{};
  float value = 0;
  float weight = 1;
};

/// As for `drive_property`, where the world has the property.
struct SceneDrive {
  std::string curve{};
  std::string property{};
};

struct SceneIk {
  IkGoal goal{};         ///< Its own entities are not used.
  std::string target{};  ///< The entity in whose space the goal's target lies.
  std::string pole{};
};

struct SceneEntity {
  std::string name{};
  std::string model{};
  std::string parent{};
  std::string joint{};  ///< Of the parent's model.
  Transform transform{};
  std::optional<Sprite> sprite{};
  /// Set where the world has such a property. Tools make stand-ins for the rest.
  std::vector<NamedValue> properties{};

  std::string play{};
  float speed = 1;  ///< Scales its `play`, its layers and its cues.
  std::vector<NamedValue> parameters{};
  std::vector<SceneLayer> layers{};
  std::vector<SceneIk> ik{};
  std::optional<FootPlanting> plant_feet{};
  std::optional<Ground> ground{};  ///< Below every planted foot, in place of the game's own.

  std::vector<TweenDesc> tweens{};
  std::optional<FollowDesc> follow{};
  /// For its follower and its sequences, as in `SequenceOptions`.
  std::string source{};
  std::string target{};

  std::string emitter{};
  EmitterOptions emitter_options{};
  std::string trail{};
  TrailOptions trail_options{};

  std::vector<SceneMorph> morphs{};
  std::vector<SceneDrive> drives{};
  std::vector<JointLimit> joint_limits{};
  std::optional<StrideWarp> stride_warp{};
};

/// As for `warp_to`.
struct CueWarp {
  WarpTarget target{};   ///< Its own entity is not used.
  std::string entity{};  ///< The entity in whose space the target lies.
};

/// An `Event` that a cue fires on its entity.
struct CueEvent {
  std::string name{};
  std::optional<float> value{};
  std::string text{};
};

/// Acts just before the first update that starts at its time or later, or in an `exact` scene at
/// its own moment. It sets, then plays, and then does the rest in the order of the fields.
struct Cue {
  double time = 0;  ///< In seconds since the spawn.
  std::string entity{};
  std::string play{};
  PlayOptions options{};
  std::vector<NamedValue> set{};  ///< Properties that the world has, or else parameters.

  std::string state{};  ///< Of the entity's controller, entered with `options`.
  /// The layer that `play`, `state` and `layer_weight` act on. Without one, the first two act below
  /// the layers, and the last on layer 0.
  std::optional<std::uint32_t> layer{};
  std::optional<float> layer_weight{};
  std::uint32_t ik = 0;  ///< The goal that `ik_weight` is for.
  std::optional<float> ik_weight{};
  std::vector<SceneMorph> morphs{};
  std::string attach{};  ///< The entity's new parent.
  std::string joint{};   ///< Of that parent's model.
  bool detach = false;
  std::optional<CueEvent> event{};
  std::optional<CueWarp> warp{};
};

struct SceneDesc {
  std::vector<SceneEntity> entities{};  ///< A parent may come before or after its children.
  std::vector<Cue> cues{};              ///< In any order.
  bool exact = false;                   ///< Cues act at their own moments, inside an update.
  /// Where `skip_scene` goes, in seconds. By default, to where the last cue has acted and all that
  /// plays once has finished.
  std::optional<double> duration{};
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const SceneDesc& desc);

/// A prefab: entities with what they play, and cues.
class ANIMKILN_API Scene : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("SCEN");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Scene> from(const Asset& asset);

  /// A copy of all that it holds: for tools, or to make a variant.
  SceneDesc describe() const;

 private:
  explicit Scene(const Asset& asset) : Asset(asset) {}
};

/// One of the game's entities, which takes the place of the scene's entity of that name.
struct Role {
  Name name{};
  Entity entity{};
  /// What it takes of the scene's entity, each over `fade` seconds. The IK goals go with the scene.
  bool takes_transform = false;
  bool takes_play = false;
  bool takes_ik = false;
  double fade = 0;
};

struct SpawnOptions {
  /// With one, the scene's own entity gets it, and is the parent of the entities that have none.
  std::optional<Transform> transform{};
  /// The entities named here are not spawned. Parents, targets and cues mean the game's instead.
  std::vector<Role> roles{};
};

/// Spawns a scene's entities, and gives one more that stands for the scene. Destroying that one
/// destroys them all, and it goes by itself once they have gone and its cues have acted.
/// On failure nothing is left behind.
ANIMKILN_API Result<Entity> spawn_scene(World& world, const Scene& scene,
                                        const SpawnOptions& options = {});

/// No entity if the spawned scene has none of that name, or it has been destroyed.
ANIMKILN_API Entity find_entity(const World& world, Entity scene, Name name);

/// The seconds that a spawned scene has played; nothing if it has gone.
ANIMKILN_API std::optional<double> scene_time(const World& world, Entity scene);

/// Puts a spawned scene's entities where playing it from its start to `time` would, and fires no
/// event. Entities that live both before and after keep their handles and the game's components.
/// Fails, and changes nothing, if the scene has gone or the time is negative or not finite.
ANIMKILN_API Result<> seek_scene(World& world, Entity scene, double time);
/// Seeks to its `duration`, unless it is past that.
ANIMKILN_API Result<> skip_scene(World& world, Entity scene);

}  // namespace animkiln
