#pragma once

#include <animkiln/clip.h>
#include <animkiln/diagnostic.h>
#include <animkiln/playback.h>

#include <optional>
#include <string>
#include <vector>

#include "importers/source/model.h"

// What the command line or a `models` entry asks for. Each place says where a setting was written;
// it has no file for one from the command line. Names and ranges are checked by `prepare_model`.
namespace animkiln::importers {

template <class T>
struct Placed {
  T value{};
  Place place;
};

/// A number for a joint and all below it, down to the next joint that has its own.
struct JointValue {
  std::string joint;
  double value = 0;
  Place place;
};

struct MaskRequest {
  std::string name;
  Place place;
  std::vector<JointValue> weights;
};

struct LodRequest {
  std::string name;
  /// Joints that it leaves at rest, with all below them. `*` and `?` are wildcards.
  std::vector<Placed<std::string>> dropped;
};

/// How far from each joint its error is measured.
struct ShellRequest {
  double mm = 30;          ///< For the joints that nothing below settles.
  bool from_mesh = false;  ///< The farthest vertex that a joint moves, where that is farther.
  std::vector<JointValue> joints;
  Place place;
};

/// In seconds of the source clip.
struct TimeRange {
  double start = 0, end = 0;
};

/// Times count from the start of the clip's range.
struct EventRequest {
  double time = 0;
  std::string name;
  std::optional<float> value;
  Place place;
  bool in_frames = false;  ///< `time` counts the clip's frames.
  std::string text;
};

struct WindowRequest {
  std::string name;
  TimeRange range;
  Place place;
};

struct SoundRequest {
  double time = 0;
  std::string name;
  float gain = 1;
  Place place;
};

/// One pose of a clip: what an additive clip is relative to, or a rig's reference pose.
struct PoseRequest {
  Placed<std::string> clip;  ///< Empty for the clip in question.
  Placed<double> time;
};

enum class RootTurn {
  joint,   ///< The joint's own turn about +Y.
  none,    ///< All turning stays in the pose.
  smooth,  ///< The heading, without the swing of each stride.
};

struct RootMotionRequest {
  Placed<std::string> joint;
  RootTurn turn = RootTurn::joint;
  bool height = false;
  bool recenter = false;
  bool smooth_path = false;  ///< The sway of each stride stays in the pose.
};

struct ClipRequest {
  std::string name;
  Place place;
  /// The source clip. That is renamed, unless a setting that changes the motion makes a new clip
  /// of it, or it has a request of its own. It may also name another request, to start from its
  /// settings.
  std::optional<Placed<std::string>> from;
  std::optional<Placed<TimeRange>> range;
  std::optional<LoopMode> loop;
  std::vector<EventRequest> events;
  std::vector<SoundRequest> sounds;
  std::optional<RootMotionRequest> root_motion;
  std::optional<PoseRequest> additive;
  std::optional<Placed<double>> tolerance_mm;  ///< In place of the model's.
  std::optional<ClipCodec> codec;              ///< Likewise.
  std::optional<bool> mirror;
  std::optional<bool> close_loop;
  std::optional<bool> contacts;  ///< Whether foot contacts become events.
  // Set by `"root_motion": false` and `"additive": false`, which undo an inherited setting.
  bool drops_root_motion = false;
  bool drops_additive = false;
  std::vector<WindowRequest> windows;
  std::vector<EventRequest> markers;
  bool markers_from_contacts = false;
  std::vector<source::Curve> curves;

  bool needs_contacts() const { return contacts == true || markers_from_contacts; }
};

/// A key and a value that are both names: a role and its joint, or a joint and its counterpart.
struct NamePair {
  Placed<std::string> key, value;
};

/// What is said of a rig's anatomy.
struct HumanoidRequest {
  /// Unset, the rig is taken for a humanoid where one is needed and it looks like one.
  std::optional<bool> is_humanoid;
  std::vector<NamePair> roles;
  std::optional<PoseRequest> reference;
  Place place;
};

/// An entry of `animations`.
struct AnimationsRequest {
  Placed<std::string> file;  ///< A path or a glob.
  std::string prefix;
  std::vector<Placed<std::string>> only;  ///< Takes to keep, with wildcards; empty for all.
  std::optional<Placed<double>> scale;
  std::vector<NamePair> map;  ///< From the file's joints to the character's.
  bool retarget = false;
  bool contacts = true;  ///< Whether retargeting keeps feet planted.
  HumanoidRequest humanoid;
  std::optional<ClipRequest> each;  ///< Settings for all of its clips.
  bool has_map = false;             ///< Even an empty one.
};

/// Lengths are in metres, along the joint's own axes.
struct ColliderRequest {
  Placed<std::string> joint;
  source::SpringCollider shape;
};

/// A joint that swings, with all below it.
struct SpringRequest {
  Placed<std::string> root;
  source::SpringBone settings;
  double tip = 0;
  std::optional<Placed<std::string>> center;
  std::vector<ColliderRequest> colliders;
};

/// What a matcher needs of a model's clips.
struct MatchedClips {
  std::vector<std::string> patterns;
  bool mirror = false;
};

/// Follows a clip's name in that of the mirrored copy that a matcher is given.
inline constexpr std::string_view mirrored_suffix = ".mirrored";

struct ModelRequest {
  std::string name;  ///< Empty for the file's stem.
  Place place;
  /// Paths are as seen from the working folder: see `path_beside`.
  Placed<std::string> file;
  std::vector<AnimationsRequest> animations;
  Placed<double> scale{1};
  Placed<double> tolerance_mm{0.1};
  bool exact = false;
  bool meshes = true;
  ShellRequest shell;
  /// Joints to leave out, with all below them. `*` and `?` are wildcards.
  std::vector<Placed<std::string>> strip;
  std::vector<MaskRequest> masks;
  std::vector<ClipRequest> clips;
  /// Source clips to bake only as far as `clips` asks for them. Takes wildcards too.
  std::vector<Placed<std::string>> skip_clips;
  HumanoidRequest humanoid;
  /// Whether to look for feet that slide or sink even if the model is not said to be a humanoid.
  bool checks_feet = false;
  /// Whether its skeleton is reduced to its rig, to share clips with others of the same rig.
  bool share_rig = false;
  ClipCodec codec = ClipCodec::compact;
  std::vector<LodRequest> lods;
  std::vector<SpringRequest> springs;
  bool keeps_springs = true;  ///< Those of its file.
  std::vector<MatchedClips> matched;
  bool textures = false;
  bool compact_meshes = false;
};

}  // namespace animkiln::importers
