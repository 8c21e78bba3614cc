#pragma once

#include <animkiln/clip.h>
#include <animkiln/mesh.h>
#include <animkiln/model.h>
#include <animkiln/pose.h>

#include <optional>
#include <span>
#include <vector>

namespace animkiln::cli {

struct Bounds {
  Vec3 min, max;
};

/// Poses one model at times of one of its clips. An additive clip acts on the rest pose.
class Poser {
 public:
  explicit Poser(const Clip& clip);
  /// For a clip that fits the model.
  Poser(Clip clip, Model model);

  const Model& model() const { return model_; }
  const Clip& clip() const { return clip_; }

  /// The time is clamped to the clip.
  void pose_at(double time);
  /// In model space.
  std::span<const Matrix> joints() const { return joints_; }
  LocalPose local_pose() { return {model_, values_}; }
  std::span<const float> morphs() { return local_pose().morphs(); }
  /// The box round the skinned vertices of the meshes, if there are any.
  std::optional<Bounds> skin_bounds(std::span<const Mesh> meshes);

 private:
  Clip clip_;
  Model model_;
  std::vector<float> values_;
  std::vector<float> difference_;
  std::vector<Matrix> joints_;
  std::vector<Matrix> bones_;
  std::vector<Vec3> vertices_;
};

}  // namespace animkiln::cli
