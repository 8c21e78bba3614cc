#pragma once

#include <animkiln/ik_solvers.h>
#include <animkiln/math.h>
#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

// IK on characters. Each time that a character is posed, its feet are planted, then its goals are
// solved in the order added, then its model-space passes run (see `pass.h`), and then its hook.
namespace animkiln {

/// A point in the character's model space or, with an entity, in that entity's space.
struct IkTarget {
  Vec3 point{};
  Entity entity{};  ///< Once it is destroyed, the goal has no effect.

  IkTarget() = default;
  IkTarget(Vec3 model_point) : point(model_point) {}
  IkTarget(Entity other, Vec3 offset = {}) : point(offset), entity(other) {}
};

struct IkGoal {
  enum class Kind : std::uint32_t { two_bone, look_at, chain, upright_look_at };

  /// Root, middle and end, each below the one before; twist joints may lie between them.
  /// A look-at has only the first. For the other kinds, see their functions.
  std::array<Name, 3> joints{};
  Kind kind = Kind::two_bone;
  IkTarget target{};
  IkTarget pole{};        ///< The middle joint, or a straight chain, bends toward it.
  Vec3 forward{0, 0, 1};  ///< Look-at: the axis to aim, in the joint's own space.
  float limit = 0;   ///< A look-at's largest turn, or a chain's cone, in radians; 0 means none.
  float weight = 1;  ///< From 0 to 1.

  static IkGoal two_bone(std::array<Name, 3> joints, IkTarget target, IkTarget pole) {
    return {.joints = joints, .target = target, .pole = pole};
  }
  static IkGoal look_at(Name joint, IkTarget target, float limit = 0, Vec3 forward = {0, 0, 1}) {
    return {{joint}, Kind::look_at, target, {}, forward, limit};
  }
  /// Turns by yaw and then pitch, so the joint does not roll, and gives up as the target passes
  /// behind. With `from`, an ancestor, the joints from there down share the turn evenly.
  static IkGoal upright_look_at(Name joint, IkTarget target, Name from = {}) {
    return {{joint, from}, Kind::upright_look_at, target};
  }
  /// Bends the joints from `first` down, so that `last` reaches. Each bone stays within `cone` of
  /// its rest pose, unless it has a `JointLimit`.
  static IkGoal chain(Name first, Name last, IkTarget target, IkTarget pole, float cone = 0) {
    return {{first, last}, Kind::chain, target, pole, {0, 0, 1}, cone};
  }
};

/// The most bones that a chain may have, or an upright look-at share its turn over.
inline constexpr std::size_t max_chain_bones = 64;

/// How far chains may turn a joint's bone from its rest pose, in radians.
struct JointLimit {
  Name joint{};
  Vec3 hinge{};  ///< The one axis that it turns about, in its own space. Without one, it is a cone.
  float min = 0;  ///< For a hinge.
  float max = 0;
  std::uint32_t reserved = 0;
};

/// Replaces a character's limits. Fails, and changes nothing, if its model lacks a joint, or unless
/// -pi <= `min` <= `max` <= pi.
ANIMKILN_API Result<> set_joint_limits(World& world, Entity entity,
                                       std::span<const JointLimit> limits);

/// Why a goal cannot work on a model: a missing joint, joints that are no chain, or a bad number.
ANIMKILN_API Result<> check_ik(const Model& model, const IkGoal& goal);

/// Adds a goal after the character's others, and gives its index.
ANIMKILN_API Result<std::size_t> add_ik(World& world, Entity entity, const IkGoal& goal);
/// Valid until the next change to any character's goals.
ANIMKILN_API std::span<const IkGoal> ik_goals(const World& world, Entity entity);
/// Replaces a goal. Fails, and changes nothing, if there is no such goal or `check_ik` fails.
ANIMKILN_API Result<> set_ik(World& world, Entity entity, std::size_t index, const IkGoal& goal);
/// These three fail, and change nothing, if there is no such goal or a number is not finite.
ANIMKILN_API Result<> set_ik_target(World& world, Entity entity, std::size_t index,
                                    IkTarget target);
ANIMKILN_API Result<> set_ik_pole(World& world, Entity entity, std::size_t index, IkTarget pole);
ANIMKILN_API Result<> set_ik_weight(World& world, Entity entity, std::size_t index, float weight);
/// The goals after it move up by one. Does nothing if there is no such goal.
ANIMKILN_API void remove_ik(World& world, Entity entity, std::size_t index);

inline constexpr std::size_t max_planted_legs = 8;

/// Fits clips made for flat ground at the model's origin to the real ground.
struct FootPlanting {
  Name pelvis{};  ///< Lowered until the lowest foot reaches. Every leg lies below it.
  std::array<std::array<Name, 3>, max_planted_legs> legs{};  ///< Hip, knee and ankle; or empty.
  float max_step = 0.5F;         ///< How far a foot may be raised or lowered, in model space.
  float max_tilt = radians(45);  ///< How far a foot may turn to lie on a slope.
  float weight = 1;              ///< From 0 to 1.
  Vec3 knee_forward{0, 0, 1};    ///< Where a leg that is quite straight bends, in model space.
  double smooth = 0;  ///< The seconds over which the pelvis and the feet settle on new ground.
};

/// The ground below a foot, in world space.
struct Ground {
  float height = 0;
  Vec3 normal{0, 1, 0};
};

/// Gives the ground below an ankle's world position, or nothing to leave that foot as animated.
using GroundQuery = std::optional<Ground> (*)(void* context, Entity entity, Vec3 ankle);

/// Why planting cannot work on a model: a missing joint, a leg that is no chain, or a bad number.
ANIMKILN_API Result<> check_ik(const Model& model, const FootPlanting& planting);

/// Starts planting a character's feet, or changes the settings.
ANIMKILN_API Result<> plant_feet(World& world, Entity entity, const FootPlanting& planting);
/// Does nothing if they are not planted.
ANIMKILN_API void stop_planting_feet(World& world, Entity entity);
/// The query is called for each planted foot, on the thread that calls `World::update`. It must
/// not change the world. Null removes it.
ANIMKILN_API void set_ground_query(World& world, GroundQuery query, void* context = nullptr);
/// In place of the query for one leg, until set again: for a game that casts its rays in batches.
/// Ignored if the feet are not planted, or a number is not finite.
ANIMKILN_API void set_ground(World& world, Entity entity, std::size_t leg,
                             std::optional<Ground> ground);

/// Edits a character's model-space matrices, before attachments and particles read them. It is
/// called on the thread that calls `World::update`, and must not change the world.
using PoseHook = void (*)(void* context, Entity entity, const Model& model, std::span<Matrix> pose);

/// Null removes the hook. Like the game's own components, it is no part of a snapshot.
ANIMKILN_API void set_pose_hook(World& world, Entity entity, PoseHook hook,
                                void* context = nullptr);

}  // namespace animkiln
