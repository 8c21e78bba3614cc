#pragma once

#include <animkiln/image.h>
#include <animkiln/math.h>
#include <animkiln/mesh.h>
#include <animkiln/playback.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "importers/source/transform.h"

// What every model reader fills and every later stage works on: metres, seconds and +Y up.
namespace animkiln::source {

struct Joint {
  std::string name;
  int parent = -1;
  Transform rest;       ///< Relative to the parent.
  bool helper = false;  ///< Added by a reader, to express what one plain transform cannot.
};

/// One morph weight, named `<node>/<target>`.
struct Morph {
  std::string name;
  double rest = 0;
};

struct Skin {
  std::string name;
  std::vector<int> joints;
  std::vector<glm::dmat4> inverse_binds;  ///< One for each of `joints`.
};

/// The vertices that one morph weight moves, in rising order, and how far at a weight of 1.
struct MorphTarget {
  int morph = 0;
  std::vector<std::uint32_t> vertices;
  std::vector<Vec3> position_offsets;
  std::vector<Vec3> normal_offsets;  ///< Empty, or one for each of `vertices`.
};

struct Texture {
  std::string image;
  MeshTexture use;  ///< All but its `image`.
};

/// Triangles of one material.
struct Mesh {
  std::string name;
  std::string material;
  Color color;    ///< The material's base colour.
  int joint = 0;  ///< The node that holds it. A mesh without a skin moves with this joint.
  int skin = -1;

  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Empty, or one for each position; so are `uvs`.
  std::vector<Vec2> uvs;      ///< From the top left, as in glTF.
  std::vector<std::uint32_t> indices;

  int influences = 0;                ///< Bones and weights for each vertex; 0 without a skin.
  std::vector<std::uint16_t> bones;  ///< Indices into the skin's `joints`.
  std::vector<float> weights;
  std::vector<MorphTarget> morph_targets;

  bool visible = true;  ///< False if the file hides its node, or one above it.
  int lod = 0;          ///< Its level in an LOD group; 0 is the most detailed, or no group.

  std::vector<Color> colors;        ///< These two are empty, or have one for each position.
  std::vector<glm::vec4> tangents;  ///< The fourth number is the sign of the bitangent.
  std::vector<Texture> textures;
  MeshShading shading;
};

/// Each joint relative to its parent, and each morph weight, in the model's order.
struct Pose {
  std::vector<Transform> joints;
  std::vector<double> morphs;
};

struct Event {
  double time = 0;
  std::string name;
  std::optional<float> value;
  std::string text;
};

struct Window {
  std::string name;
  double start = 0, end = 0;
};

/// A named float. Lines join its keys, of which it has one or more; two at one time make a step.
struct Curve {
  struct Key {
    double time = 0;
    double value = 0;
  };
  std::string name;
  std::vector<Key> keys;

  double at(double time) const;
};

struct Sound {
  double time = 0;
  std::string name;
  float gain = 1;
};

/// Travel on the ground since the clip began, in model space, and the whole turn about +Y.
struct RootKey {
  float x = 0, z = 0, yaw = 0;
};

/// A clip is a function of time, not a list of keys: each format keeps its own exact way to
/// interpolate, and a stage that changes a clip wraps the function.
struct Clip {
  std::string name;
  std::string file;  ///< Where it came from, for diagnostics.
  double duration = 0;
  double rate = 0;  ///< Frames a second; 0 where the file states none and its keys must tell.

  /// Overwrites all of `pose`, which the caller has sized. Safe to call from several threads.
  std::function<void(double time, Pose& pose)> sample;
  /// Sorted times at which the motion may have a corner: the keys of every curve.
  std::vector<double> keys;
  /// Sorted times at which the pose jumps. At the time itself, it has jumped.
  std::vector<double> steps;
  /// The joints that have a curve, even a flat one, in rising order.
  std::vector<int> animated_joints;

  LoopMode loop = LoopMode::once;
  /// `sample` gives differences from a reference pose: at the reference, identity and zero.
  bool additive = false;
  std::vector<Event> events;
  std::vector<Sound> sounds;
  /// Empty, or two keys or more, evenly spread from the start to the end.
  std::vector<RootKey> root_motion;
  /// Empty, or how far the root has risen at each key of `root_motion`.
  std::vector<float> root_heights;
  std::vector<Window> windows;
  std::vector<Event> markers;  ///< For sync.
  std::vector<Curve> curves;
};

struct Mask {
  std::string name;
  std::vector<float> weights;  ///< One for each joint.
  /// What its patterns match, by name. With any, it layers morphs and curves.
  std::map<std::string, float> patterns_matched;
};

struct JointLod {
  std::string name;
  std::vector<std::uint8_t> animated;  ///< For each joint, 1 or 0.
};

/// Springs name their joints, so they outlast every stage that renumbers those.
struct SpringCollider {
  enum class Shape { capsule, inside_capsule, plane };

  std::string joint;
  Shape shape = Shape::capsule;
  Vec3 a;  ///< In the joint's space, as is the radius. A sphere has both ends at one point.
  Vec3 b;  ///< For a plane, its normal.
  float radius = 0;
};

struct SpringBone {
  std::string joint;
  std::string tail_joint;
  Vec3 tail_offset;
  float stiffness = 1;
  float drag = 0.4F;
  Vec3 gravity;
  float radius = 0;
  std::string center;          ///< Empty for the world.
  std::vector<int> colliders;  ///< Among the model's.
};

/// Readers return joints in depth-first order, so a joint's descendants follow it without a gap.
struct Model {
  std::string name;
  std::string file;
  std::vector<Joint> joints;
  std::vector<Morph> morphs;
  std::vector<Skin> skins;
  std::vector<Mesh> meshes;
  std::vector<Mask> masks;
  std::vector<Clip> clips;
  /// Joint names by VRM 1.0 humanoid bone name. A reader gives only what its file states, and
  /// `assign_roles` the whole map.
  std::map<std::string, std::string> roles;
  bool shares_rig = false;  ///< Whether it plays the clips of models with its skeleton as its own.
  std::vector<JointLod> lods;
  std::vector<SpringBone> springs;  ///< Of two for one joint, the later counts.
  std::vector<SpringCollider> spring_colliders;
  std::map<std::string, ImageDesc> images;  ///< By name: those that were asked for, and are sound.
};

Pose rest_pose(const Model& model);
/// Each joint of a pose in model space.
std::vector<glm::dmat4> model_matrices(const Model& model, const Pose& pose);

}  // namespace animkiln::source
