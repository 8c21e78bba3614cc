#pragma once

#include <animkiln/asset.h>
#include <animkiln/character.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

#include "runtime/src/bundle/name_errors.h"

namespace animkiln::detail {

/// Why an effect or a trail cannot be put on an entity, or on its joint.
inline Result<> check_mount(const World& world, Entity entity, Name joint, const Asset& effect) {
  if (!world.alive(entity))
    return effect.error("cannot start on " + describe(entity) + ", which has been destroyed");
  if (joint.empty()) return {};
  const Model* model = model_of(world, entity);
  if (model == nullptr) {
    return effect.error("cannot start on the joint " + describe(joint) + " of " + describe(entity) +
                        ", which has no model");
  }
  if (model->find_joint(joint)) return {};
  std::string purpose = "for the ";
  purpose.append(kind_name(effect.kind())).append(" \"").append(effect.name()).append("\"");
  return missing_joint(*model, joint, purpose);
}

}  // namespace animkiln::detail
