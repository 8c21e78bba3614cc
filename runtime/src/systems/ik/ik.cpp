#include <animkiln/character.h>
#include <animkiln/ik.h>

#include <algorithm>
#include <string>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/ik/ik_system.h"

namespace animkiln {
namespace {

using detail::Chain;
using detail::describe;
using detail::IkGoals;
using detail::PlantedFeet;

constexpr Ground no_ground{0, {}};

Error no_model(Entity entity, Name joint) {
  return {"IK on the joint " + describe(joint) + " needs a model, and " + describe(entity) +
          " has none"};
}

Error no_goal(Entity entity, std::size_t index) {
  return {describe(entity) + " has no IK goal " + std::to_string(index)};
}

/// A goal goes by its first joint.
Error bad_goal(const Model& model, const IkGoal& goal, std::string_view cause) {
  const std::optional<std::size_t> joint = model.find_joint(goal.joints[0]);
  const std::string name = joint ? std::string("\"").append(model.joint_name(*joint)).append("\"")
                                 : describe(goal.joints[0]);
  return model.error(("cannot take IK on the joint " + name + ": ").append(cause));
}

Error not_finite(const World& world, Entity entity, const IkGoal& goal) {
  const Model* model = model_of(world, entity);
  return model != nullptr ? bad_goal(*model, goal, "it takes only finite numbers")
                          : no_model(entity, goal.joints[0]);
}

bool is_weight(float weight) { return weight >= 0 && weight <= 1; }
bool is_amount(float value) { return value >= 0 && std::isfinite(value); }

Result<std::uint16_t> find_joint(const Model& model, Name name, std::string_view role) {
  if (const std::optional<std::size_t> joint = model.find_joint(name)) {
    return static_cast<std::uint16_t>(*joint);
  }
  return detail::missing_joint(model, name, std::string("for IK's ").append(role));
}

Result<> check_below(const Model& model, std::size_t upper, std::size_t lower) {
  if (lower > upper && lower < model.subtree_ends()[upper]) return {};
  return model.error(std::string("has no chain for IK: \"")
                         .append(model.joint_name(lower))
                         .append("\" does not lie below \"")
                         .append(model.joint_name(upper))
                         .append("\""));
}

Result<Chain> bind_chain(const Model& model, const std::array<Name, 3>& names) {
  constexpr std::string_view roles[] = {"root", "middle", "end"};
  Chain chain{};
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const Result<std::uint16_t> joint = find_joint(model, names[i], roles[i]);
    if (!joint) return joint.error();
    chain[i] = *joint;
    if (i == 0) continue;
    if (const Result<> below = check_below(model, chain[i - 1], chain[i]); !below) {
      return below.error();
    }
  }
  return chain;
}

IkGoal* find_goal(World& world, Entity entity, std::size_t index) {
  IkGoals* rig = world.find<IkGoals>(entity);
  return rig != nullptr && index < rig->goals.size() ? &rig->goals[index] : nullptr;
}

}  // namespace

Result<Chain> detail::bind_goal(const Model& model, const IkGoal& goal) {
  if (!is_finite(goal.target.point) || !is_finite(goal.pole.point)) {
    return bad_goal(model, goal, "its target or pole is not finite");
  }
  if (!is_weight(goal.weight)) return bad_goal(model, goal, "its weight must be from 0 to 1");
  if (goal.kind != IkGoal::Kind::look_at) return bind_chain(model, goal.joints);

  if (!is_amount(goal.limit))
    return bad_goal(model, goal, "a look-at's limit must be finite and not negative");
  if (!is_finite(goal.forward) || goal.forward == Vec3{}) {
    return bad_goal(model, goal, "a look-at's forward axis must be finite and not zero");
  }
  const Result<std::uint16_t> joint = find_joint(model, goal.joints[0], "look-at");
  if (!joint) return joint.error();
  return Chain{*joint, *joint, *joint};
}

Result<> detail::bind_feet(const Model& model, PlantedFeet& feet) {
  const FootPlanting& settings = feet.settings;
  if (!is_weight(settings.weight))
    return model.error("cannot plant its feet: the weight must be from 0 to 1");
  if (!is_amount(settings.max_step) || !is_amount(settings.max_tilt) ||
      !is_finite(settings.knee_forward)) {
    return model.error("cannot plant its feet: the limits must be finite and not negative");
  }
  const Result<std::uint16_t> pelvis = find_joint(model, settings.pelvis, "pelvis");
  if (!pelvis) return pelvis.error();
  feet.pelvis = *pelvis;
  feet.leg_count = 0;
  for (std::size_t slot = 0; slot < max_planted_legs; ++slot) {
    if (settings.legs[slot] == std::array<Name, 3>{}) continue;
    const Result<Chain> leg = bind_chain(model, settings.legs[slot]);
    if (!leg) return leg.error();
    if (Result<> below = check_below(model, *pelvis, (*leg)[0]); !below) return below;
    feet.footholds[feet.leg_count].leg = *leg;
    feet.slots[feet.leg_count++] = static_cast<std::uint8_t>(slot);
  }
  return feet.leg_count > 0 ? Result<>()
                            : model.error("cannot plant its feet: that needs at least one leg");
}

Result<> check_ik(const Model& model, const IkGoal& goal) {
  const Result<Chain> chain = detail::bind_goal(model, goal);
  return chain ? Result<>() : chain.error();
}

Result<std::size_t> add_ik(World& world, Entity entity, const IkGoal& goal) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return no_model(entity, goal.joints[0]);
  const Result<Chain> chain = detail::bind_goal(*model, goal);
  if (!chain) return chain.error();
  IkGoals& rig =
      world.has<IkGoals>(entity) ? world.get<IkGoals>(entity) : world.add<IkGoals>(entity);
  rig.goals.push_back(goal);
  rig.chains.push_back(*chain);
  return rig.goals.size() - 1;
}

std::span<const IkGoal> ik_goals(const World& world, Entity entity) {
  const IkGoals* rig = world.find<IkGoals>(entity);
  return rig != nullptr ? rig->goals : std::span<const IkGoal>();
}

Result<> set_ik(World& world, Entity entity, std::size_t index, const IkGoal& goal) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return no_model(entity, goal.joints[0]);
  IkGoal* old = find_goal(world, entity, index);
  if (old == nullptr) return no_goal(entity, index);
  const Result<Chain> chain = detail::bind_goal(*model, goal);
  if (!chain) return chain.error();
  *old = goal;
  world.get<IkGoals>(entity).chains[index] = *chain;
  return {};
}

Result<> set_ik_target(World& world, Entity entity, std::size_t index, IkTarget target) {
  IkGoal* goal = find_goal(world, entity, index);
  if (goal == nullptr) return no_goal(entity, index);
  if (!is_finite(target.point)) return not_finite(world, entity, *goal);
  goal->target = target;
  return {};
}

Result<> set_ik_pole(World& world, Entity entity, std::size_t index, IkTarget pole) {
  IkGoal* goal = find_goal(world, entity, index);
  if (goal == nullptr) return no_goal(entity, index);
  if (!is_finite(pole.point)) return not_finite(world, entity, *goal);
  goal->pole = pole;
  return {};
}

Result<> set_ik_weight(World& world, Entity entity, std::size_t index, float weight) {
  IkGoal* goal = find_goal(world, entity, index);
  if (goal == nullptr) return no_goal(entity, index);
  if (!std::isfinite(weight)) return not_finite(world, entity, *goal);
  goal->weight = std::clamp(weight, 0.0F, 1.0F);
  return {};
}

void remove_ik(World& world, Entity entity, std::size_t index) {
  if (find_goal(world, entity, index) == nullptr) return;
  IkGoals& rig = world.get<IkGoals>(entity);
  rig.goals.erase(rig.goals.begin() + static_cast<std::ptrdiff_t>(index));
  rig.chains.erase(rig.chains.begin() + static_cast<std::ptrdiff_t>(index));
}

Result<> check_ik(const Model& model, const FootPlanting& planting) {
  PlantedFeet feet{planting};
  return detail::bind_feet(model, feet);
}

Result<> plant_feet(World& world, Entity entity, const FootPlanting& planting) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return no_model(entity, planting.pelvis);
  PlantedFeet feet{planting};
  feet.grounds.fill(no_ground);
  if (const PlantedFeet* old = world.find<PlantedFeet>(entity)) {
    feet.grounds = old->grounds;
    feet.plane = old->plane;
  }
  if (Result<> bound = detail::bind_feet(*model, feet); !bound) return bound;
  world.add<PlantedFeet>(entity, feet);
  return {};
}

void stop_planting_feet(World& world, Entity entity) { world.remove<PlantedFeet>(entity); }

void set_ground_query(World& world, GroundQuery query, void* context) {
  auto& system = detail::WorldCore::of(world).system<detail::IkSystem>();
  system.ground_query = query;
  system.ground_context = context;
}

void set_ground(World& world, Entity entity, std::size_t leg, std::optional<Ground> ground) {
  PlantedFeet* feet = world.find<PlantedFeet>(entity);
  if (feet == nullptr || leg >= max_planted_legs) return;
  if (ground && !(std::isfinite(ground->height) && is_finite(ground->normal))) return;
  feet->grounds[leg] =
      ground ? Ground{ground->height, normalize(ground->normal, {0, 1, 0})} : no_ground;
}

void detail::set_ground_plane(World& world, Entity entity, Ground plane) {
  if (PlantedFeet* feet = world.find<PlantedFeet>(entity)) feet->plane = plane;
}

void set_pose_hook(World& world, Entity entity, PoseHook hook, void* context) {
  if (hook == nullptr) return world.remove<detail::PoseHookCall>(entity);
  world.add<detail::PoseHookCall>(entity, {hook, context});
}

}  // namespace animkiln
