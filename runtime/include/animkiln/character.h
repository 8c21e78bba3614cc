#pragma once

#include <animkiln/math.h>
#include <animkiln/model.h>
#include <animkiln/world.h>

#include <span>

namespace animkiln {

/// Makes an entity with a `Transform` and an `Animator`, standing in the model's rest pose.
ANIMKILN_API Entity spawn_model(World& world, const Model& model, const Transform& transform = {});

/// Null if the entity has no model. Valid until the next reload, or its bundle is released.
ANIMKILN_API const Model* model_of(const World& world, Entity entity);

/// The latest pose: each joint in model space. Empty if the entity has no model. Valid until the
/// next update or spawn, as are the morph weights.
ANIMKILN_API std::span<const Matrix> joint_matrices(const World& world, Entity entity);
ANIMKILN_API std::span<const float> morph_weights(const World& world, Entity entity);

/// The matrices for a vertex shader, in the skin's own joint order and in model space.
/// Valid until the next call.
ANIMKILN_API std::span<const Matrix> skinning_matrices(World& world, Entity entity,
                                                       std::size_t skin = 0);

}  // namespace animkiln
