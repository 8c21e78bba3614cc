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
/// Each character has its own, which last as its pose does. Between updates, several threads may
/// ask for different characters'.
ANIMKILN_API std::span<const Matrix> skinning_matrices(World& world, Entity entity,
                                                       std::size_t skin = 0);

/// Writes them into the caller's memory instead, such as a mapped GPU buffer, one character after
/// another. Returns how many they have in all; those of a character that would pass the end of
/// `out` are not written. Between updates, any number of threads may call it.
ANIMKILN_API std::size_t write_skinning_matrices(const World& world,
                                                 std::span<const Entity> entities,
                                                 std::span<Matrix> out, std::size_t skin = 0);
inline std::size_t write_skinning_matrices(const World& world, Entity entity, std::span<Matrix> out,
                                           std::size_t skin = 0) {
  return write_skinning_matrices(world, {&entity, 1}, out, skin);
}

/// Lays a value over the graph's own for one morph, by a `weight` from 0 to 1, until it is cleared.
/// It shows from the next pose on. Fails if the entity's model has no such morph.
ANIMKILN_API Result<> set_morph(World& world, Entity entity, Name morph, float value,
                                float weight = 1);
/// Does nothing if it was not set.
ANIMKILN_API void clear_morph(World& world, Entity entity, Name morph);

/// Writes `Animator::curve` to a property of the entity in each update; an empty `curve` stops
/// that. Fails if the entity has no model, or no such scalar property is registered.
ANIMKILN_API Result<> drive_property(World& world, Entity entity, Name property, Name curve);

/// How much work a character is worth.
struct LodOptions {
  Name joints{};               ///< One of the model's `lods`. Without one, every joint is animated.
  std::uint16_t interval = 1;  ///< As in `Animator::set_pose_interval`.
  /// Moves evenly to each new pose over the interval, and so shows it `interval - 1` updates late.
  bool interpolate = true;
};

/// Fails, and changes nothing, if the entity has no model or that has no such LOD.
ANIMKILN_API Result<> set_lod(World& world, Entity entity, const LodOptions& options = {});

/// Poses a character as it stands, whatever its LOD, and returns its `joint_matrices`: for a hit
/// test on a server that poses nobody. Planting, IK and passes run, and no time passes.
ANIMKILN_API std::span<const Matrix> pose_now(World& world, Entity entity);

}  // namespace animkiln
