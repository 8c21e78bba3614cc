#pragma once

#include <animkiln/diagnostic.h>
#include <animkiln/playback.h>

#include <optional>
#include <string>
#include <vector>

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
};

struct SoundRequest {
  double time = 0;
  std::string name;
  float gain = 1;
  Place place;
};

/// The reference pose of an additive clip.
struct AdditiveRequest {
  Placed<std::string> clip;  ///< Empty for the additive clip itself.
  Placed<double> time;
};

struct ClipRequest {
  std::string name;
  Place place;
  /// The source clip. That is renamed, unless `range`, `root_motion` or `additive` make a new clip
  /// of it, or it has a request of its own.
  std::optional<Placed<std::string>> from;
  std::optional<Placed<TimeRange>> range;
  std::optional<LoopMode> loop;
  std::vector<EventRequest> events;
  std::vector<SoundRequest> sounds;
  std::optional<Placed<std::string>> root_motion;  ///< The joint.
  std::optional<AdditiveRequest> additive;
  std::optional<Placed<double>> tolerance_mm;  ///< In place of the model's.
};

struct ModelRequest {
  std::string name;  ///< Empty for the file's stem.
  Place place;
  /// Paths are as seen from the working folder: see `path_beside`.
  Placed<std::string> file;
  std::vector<Placed<std::string>> animations;  ///< Paths or globs.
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
};

}  // namespace animkiln::importers
