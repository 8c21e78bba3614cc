#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "camera.h"
#include "drawing.h"

namespace animkiln::preview {

/// `automatic` follows action that travels so far that a fixed camera would show it small.
enum class Tracking : std::uint8_t { automatic, fixed, follow };

struct Shot {
  Camera camera;
  Floor ground;
};

/// Places a camera as near as it can be with every frame of the action in view.
class Framing {
 public:
  explicit Framing(const Camera& lens);

  /// Frames come in order, evenly spaced in time.
  void add(const Drawing& drawing);
  /// One for each frame. A following camera steadies itself over `steadying` frames each way.
  std::vector<Shot> shots(Tracking tracking, int steadying) const;

 private:
  /// The view's four sides come first, as outward normals, and then both ways along each axis.
  static constexpr int direction_count = 10;
  /// How far the action goes in each direction.
  using Reach = std::array<float, direction_count>;

  Reach reach_of(const std::vector<Vec3>& points, float strays) const;
  std::vector<Vec3> path(int steadying) const;
  Reach whole(const std::vector<Vec3>& path) const;
  float distance_for(const Reach& reach) const;
  Shot fit(const Reach& reach) const;

  Camera lens_;
  Vec2 slope_;  ///< Half of the usable picture, at a distance of 1.
  std::array<Vec3, direction_count> directions_;
  std::vector<Reach> frames_;
};

}  // namespace animkiln::preview
