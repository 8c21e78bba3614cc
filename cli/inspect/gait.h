#pragma once

#include <animkiln/clip.h>
#include <animkiln/model.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

// What can be read off a baked humanoid and its clips.
namespace animkiln::cli {

/// Each role that the baker found, with its joint, from the trunk outward. Empty for other models.
std::vector<std::pair<std::string, std::size_t>> roles_of(const Model& model);

struct FootContact {
  bool left = false;
  std::size_t joint = 0;
  /// In a loop, one that crosses the seam ends past the clip's duration.
  double start = 0, end = 0;
};

struct Gait {
  Quat frame;  ///< Turns the model to stand along +Y and face +Z.
  float leg_length = 0;
  std::vector<FootContact> contacts;
  /// How a clip that stays in place would travel, in model space, for its feet not to slide.
  std::optional<Vec3> stride_velocity;
};

/// Nothing for an additive clip, a model that is no humanoid, or a clip of over ten minutes.
std::optional<Gait> gait_of(const Model& model, const Clip& clip);

}  // namespace animkiln::cli
