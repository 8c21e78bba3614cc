#include <animkiln/character.h>
#include <animkiln/ik.h>

#include <algorithm>
#include <string>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/ik/ik_system.h"

namespace animkiln {
namespace {

using detail::Chain;
using detail::IkGoals;
using detail::PlantedFeet;

constexpr Ground no_ground{0, {}};

Error no_model() { return {"IK needs an entity that has a model"}; }
Error no_goal() { return {"the entity has no IK goal of that index"}; }
Error not_finite() { return {"an IK goal takes only finite numbers"}; }

bool is_weight(float weight) { return weight >= 0 && weight <= 1; }
bool is_amount(float value) { return value >= 0 && std::isfinite(value); }

Result<std::uint16_t> find_joint(const Model& model, Name name, std::string_view role) {
  if (const std::optional<std::size_t> joint = model.find_joint(name)) {
    return static_cast<std::uint16_t>(*joint);
  }
  return model.error(std::string("lacks the joint that IK names as its ").append(role));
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
    return Error{"an IK target or pole is not finite"};
  }
  if (!is_weight(goal.weight)) return Error{"an IK weight must be from 0 to 1"};
  if (goal.kind != IkGoal::Kind::look_at) return bind_chain(model, goal.joints);

  if (!is_amount(goal.limit)) return Error{"a look-at's limit must be finite and not negative"};
  if (!is_finite(goal.forward) || goal.forward == Vec3{}) {
    return Error{"a look-at's forward axis must be finite and not zero"};
  }
  const Result<std::uint16_t> joint = find_joint(model, goal.joints[0], "look-at");
  if (!joint) return joint.error();
  return Chain{*joint, *joint, *joint};
}

Result<> detail::bind_feet(const Model& model, PlantedFeet& feet) {
  const FootPlanting& settings = feet.settings;
  if (!is_weight(settings.weight)) return Error{"foot planting's weight must be from 0 to 1"};
  if (!is_amount(settings.max_step) || !is_amount(settings.max_tilt) ||
      !is_finite(settings.knee_forward)) {
    return Error{"foot planting's limits must be finite and not negative"};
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
  return feet.leg_count > 0 ? Result<>() : Error{"foot planting needs at least one leg"};
}

Result<> check_ik(const Model& model, const IkGoal& goal) {
  const Result<Chain> chain = detail::bind_goal(model, goal);
  return chain ? Result<>() : chain.error();
}

Result<std::size_t> add_ik(World& world, Entity entity, const IkGoal& goal) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return no_model();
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
  if (model == nullptr) return no_model();
  IkGoal* old = find_goal(world, entity, index);
  if (old == nullptr) return no_goal();
  const Result<Chain> chain = detail::bind_goal(*model, goal);
  if (!chain) return chain.error();
  *old = goal;
  world.get<IkGoals>(entity).chains[index] = *chain;
  return {};
}

Result<> set_ik_target(World& world, Entity entity, std::size_t index, IkTarget target) {
  IkGoal* goal = find_goal(world, entity, index);
  if (goal == nullptr) return no_goal();
  if (!is_finite(target.point)) return not_finite();
  goal->target = target;
  return {};
}

Result<> set_ik_pole(World& world, Entity entity, std::size_t index, IkTarget pole) {
  IkGoal* goal = find_goal(world, entity, index);
  if (goal == nullptr) return no_goal();
  if (!is_finite(pole.point)) return not_finite();
  goal->pole = pole;
  return {};
}

Result<> set_ik_weight(World& world, Entity entity, std::size_t index, float weight) {
  IkGoal* goal = find_goal(world, entity, index);
  if (goal == nullptr) return no_goal();
  if (!std::isfinite(weight)) return not_finite();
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
  if (model == nullptr) return no_model();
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
