#pragma once

#include <animkiln/mesh.h>

#include <memory>
#include <span>
#include <vector>

#include "tests/bench/bench.h"

namespace animkiln::bench {

inline constexpr double frame_time = 1.0 / 60;

/// A time of one of the subject's clips.
struct ClipTime {
  std::size_t clip = 0;
  double time = 0;
};

/// A member of the crowd: two looping clips, each at its own time, and the second one's weight.
struct Pair {
  ClipTime sides[2];
  float weight = 0;
};

/// What a side runs, and where its joints or vertices ended up, to compare with ours.
struct Side {
  std::function<void()> run;
  std::function<std::vector<Vec3>()> result;
};

/// Another way to play the subject. What it does not do, it leaves empty.
class Peer {
 public:
  virtual ~Peer() = default;
  /// Makes the local pose of each time. The result is the last one's joints in model space.
  virtual Side sample(const std::vector<ClipTime>& samples, bool in_order) = 0;
  /// Advances each member by a frame, and poses it. The result is the last one's joints.
  virtual Side crowd(const std::vector<Pair>& members) = 0;
  /// Positions and normals, by four influences. The result is the positions.
  virtual Side skin(const Mesh& mesh, const std::vector<Matrix>& matrices) = 0;
  /// Loads the skeleton and every clip from a file that it first writes.
  virtual Side open(const std::string& /*path*/) { return {}; }
};

/// Uncompressed frames and scalar arithmetic, as a game would write them first.
std::unique_ptr<Peer> plain_peer(const Subject& subject);
/// Null in a build without ozz-animation.
std::unique_ptr<Peer> ozz_peer(const Subject& subject);

/// Each joint at each frame of a clip's source.
std::vector<std::vector<Transform>> source_frames(const Subject& subject, std::size_t clip);

inline double advanced(double time, double duration) {
  time += frame_time;
  return time < duration ? time : std::fmod(time, duration);
}

}  // namespace animkiln::bench
