#pragma once

#include "importers/motion/body.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

struct RootMotionSettings {
  int joint = 0;
  RootTurn turn = RootTurn::joint;
  bool height = false;
  bool recenter = false;
  const Body* body = nullptr;  ///< For a humanoid, whose hips then give its heading.
  bool smooth_path = false;
};

/// Moves a joint's travel and its turn about +Y, in model space, from a clip's poses to its
/// `root_motion`. The clip is the part of `whole` from `start` on, and keeps the poses that `whole`
/// would. For the joint and all below it, the motion times what remains is the source, moved along
/// the ground.
void extract_root_motion(const source::Model& model, const RootMotionSettings& settings,
                         const source::Clip& whole, double start, source::Clip& clip);

/// How far a clip's root motion has carried its entity, as the runtime plays the keys.
glm::dmat4 root_motion_at(const source::Clip& clip, double time);

}  // namespace animkiln::importers
