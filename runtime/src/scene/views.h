#pragma once

#include <animkiln/detail/memory.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include <string_view>

// The descriptions of scenes and sequences, field for field, in the runtime's own memory. Their
// strings lie in the bundle. The same readers fill these and the public ones.
namespace animkiln::detail {

struct FollowView {
  std::string_view spline;
  FollowOptions options;
  std::string_view source;
  std::string_view target;
};

/// Without the steps inside it.
struct StepView {
  StepType type = StepType::wait;
  std::string_view name;
  std::optional<double> duration;
  std::optional<float> value;
  std::optional<std::uint32_t> count;
  FollowView follow;
  TweenDesc tween;
  PlayOptions play;
};

struct NamedValueView {
  std::string_view name;
  Value value;
};

struct SceneLayerView {
  std::string_view play;
  std::string_view mask;
  float weight = 1;
  float speed = 1;
  LayerSpace space = LayerSpace::local;
  double fade_out = 0;
};

struct SceneMorphView {
  std::string_view name;
  float value = 0;
  float weight = 1;
};

struct SceneDriveView {
  std::string_view curve;
  std::string_view property;
};

struct SceneIkView {
  IkGoal goal;
  std::string_view target;
  std::string_view pole;
};

struct SceneEntityView {
  std::string_view name;
  std::string_view model;
  std::string_view parent;
  std::string_view joint;
  Transform transform;
  std::optional<Sprite> sprite;
  Vector<NamedValueView> properties;
  std::string_view play;
  float speed = 1;
  Vector<NamedValueView> parameters;
  Vector<SceneLayerView> layers;
  Vector<SceneIkView> ik;
  std::optional<FootPlanting> plant_feet;
  std::optional<Ground> ground;
  Vector<TweenDesc> tweens;
  std::optional<FollowView> follow;
  std::string_view source;
  std::string_view target;
  std::string_view emitter;
  EmitterOptions emitter_options;
  std::string_view trail;
  TrailOptions trail_options;
  Vector<SceneMorphView> morphs;
  Vector<SceneDriveView> drives;
  Vector<JointLimit> joint_limits;
  std::optional<StrideWarp> stride_warp;
};

struct CueWarpView {
  WarpTarget target;
  std::string_view entity;
};

struct CueView {
  double time = 0;
  std::string_view entity;
  std::string_view play;
  PlayOptions options;
  Vector<NamedValueView> set;
  std::string_view state;
  std::optional<std::uint32_t> layer;
  std::optional<float> layer_weight;
  std::uint32_t ik = 0;
  std::optional<float> ik_weight;
  Vector<SceneMorphView> morphs;
  std::string_view attach;
  std::string_view joint;
  bool detach = false;
  std::optional<ClipEvent> event;
  std::optional<CueWarpView> warp;
};

struct SceneView {
  Vector<SceneEntityView> entities;
  Vector<CueView> cues;
  bool exact = false;
  std::optional<double> duration;
};

SceneView view_scene(const Scene& scene);
/// That of the cue at `index`, or if a reload has moved it, of the first that fires this name.
std::optional<ClipEvent> find_cue_event(const Scene& scene, Name name, std::size_t index);

}  // namespace animkiln::detail
