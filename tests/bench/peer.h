#pragma once

#include <animkiln/mesh.h>

#include <array>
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

struct Crowd {
  std::vector<Pair> members;
  bool own_models = false;       ///< Each member has its own copy of the model and the clips.
  bool skinning = false;         ///< Each update ends with the skinning matrices of the first skin.
  std::size_t solo_updates = 0;  ///< If above 0, each member runs alone for so many updates.
};

/// A hip, a knee and an ankle.
using Leg = std::array<std::size_t, 3>;

/// Characters with a blend, a masked layer, root motion and two legs of IK.
struct Troupe {
  struct Member {
    std::vector<std::pair<std::size_t, float>> blend;  ///< Clips with weights that sum to 1.
    double phase = 0;
    ClipTime layer;
    Vec3 targets[2];
    Vec3 poles[2];
  };
  std::vector<Member> members;
  std::array<Leg, 2> legs;
  std::span<const float> mask;
  float layer_weight = 1;
};

/// What a side runs, and where its joints or vertices ended up, to compare with ours.
struct Side {
  std::function<void()> run;
  std::function<std::vector<Vec3>()> result;
};

/// Another way to play the subject. What it does not do, it leaves empty. Each makes one side.
class Peer {
 public:
  virtual ~Peer() = default;
  /// Makes the local pose of each time. It has no result; `joints_at` shows what it samples.
  virtual Side sample(const std::vector<ClipTime>& samples, bool in_order) = 0;
  /// A clip's joints in model space, as the side that was made samples them.
  virtual std::vector<Vec3> joints_at(ClipTime at) = 0;
  /// These advance each member by a frame, and pose it. The result is every member's joints, and
  /// with skinning every member's bones after those.
  virtual Side crowd(const Crowd& /*crowd*/) { return {}; }
  virtual Side troupe(const Troupe& /*troupe*/) { return {}; }
  /// Positions and normals, by four influences. The result is the positions.
  virtual Side skin(const Mesh& /*mesh*/, const std::vector<Matrix>& /*matrices*/) { return {}; }
  /// Loads the skeleton and every clip from a file that it first writes.
  virtual Side open(const std::string& /*path*/) { return {}; }
  virtual std::size_t clip_bytes() { return 0; }
};

/// Uncompressed frames and scalar arithmetic, as a game would write them first.
std::unique_ptr<Peer> plain_peer(const Subject& subject);
/// Null in a build without ozz-animation.
std::unique_ptr<Peer> ozz_peer(const Subject& subject);
/// Null in a build without ACL.
std::unique_ptr<Peer> acl_peer(const Subject& subject);

/// Each joint at each frame of a clip's source, or at each key where those come more often.
std::vector<std::vector<Transform>> source_frames(const Subject& subject, std::size_t clip);

/// A clip's source at a time.
std::vector<Transform> source_pose(const Subject& subject, ClipTime at);
/// Where the joints of a local pose are in model space.
std::vector<Vec3> joint_positions(const Model& model, std::span<const Transform> pose);

inline double advanced(double time, double duration) {
  time += frame_time;
  return time < duration ? time : std::fmod(time, duration);
}

}  // namespace animkiln::bench
