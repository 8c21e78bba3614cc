#pragma once

#include <array>
#include <cstddef>

#include "runtime/src/ik/pose_edits.h"

namespace animkiln::detail {

/// `PoseEditor::reach` for several characters at once, one to a SIMD lane. No result depends on the
/// others in the queue. A pose may be in it only once, and must be left alone until `flush`.
class ReachQueue {
 public:
  static constexpr std::size_t capacity = 16;

  /// There must be room.
  void add(const PoseEditor& pose, Chain chain, Vec3 target, Vec3 pole, float weight);
  void flush();

 private:
  struct Points {
    std::array<float, capacity> x{}, y{}, z{};

    Vec3 operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::size_t lane, Vec3 point) {
      x[lane] = point.x;
      y[lane] = point.y;
      z[lane] = point.z;
    }
  };
  /// A rigid motion for each lane.
  struct Motions {
    std::array<Points, 3> rows;
    Points offset;

    Matrix operator[](std::size_t lane) const;
  };

  void solve();

  std::array<PoseEditor, capacity> poses_;
  std::array<Chain, capacity> chains_{};
  std::size_t count_ = 0;
  Points root_, middle_, end_, target_, pole_;
  Motions upper_, lower_;
  std::array<int, capacity> solved_{};
};

}  // namespace animkiln::detail
