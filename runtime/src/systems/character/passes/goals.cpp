#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <tuple>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/ik/long_chain.h"
#include "runtime/src/ik/reach_queue.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/simd/prefetch.h"
#include "runtime/src/systems/character/passes/chains.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

constexpr Chain no_chain{0xFFFF, 0xFFFF, 0xFFFF};

/// A character's goals, and in step with them their joints. A goal whose joints a reload took away
/// has `no_chain`, and waits.
struct IkGoals {
  Vector<IkGoal> goals;
  Vector<Chain> chains;
  Vector<JointLimit> limits;
  Vector<std::uint16_t> limited_joints;  ///< In step with the limits.
  bool waits_for_others = false;  ///< In this update, a target is attached to what IK may move.

  auto saved_fields() { return std::tie(goals, limits); }
};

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
                          : ik_without_model(entity, goal.joints[0]);
}

IkGoals& goals_of(World& world, Entity entity) {
  return world.has<IkGoals>(entity) ? world.get<IkGoals>(entity) : world.add<IkGoals>(entity);
}

IkGoal* find_goal(World& world, Entity entity, std::size_t index) {
  IkGoals* rig = world.find<IkGoals>(entity);
  return rig != nullptr && index < rig->goals.size() ? &rig->goals[index] : nullptr;
}

/// The first and the last of the joints that share a goal. A chain needs two.
Result<Chain> bind_path(const Model& model, const IkGoal& goal, Name first, Name last) {
  const Result<std::uint16_t> top = find_ik_joint(model, first, "first joint");
  const Result<std::uint16_t> end = top ? find_ik_joint(model, last, "last joint") : top;
  if (!end) return end.error();
  if (*top != *end || goal.kind == IkGoal::Kind::chain) {
    if (const Result<> below = check_below(model, *top, *end); !below) return below.error();
  }
  const std::span<const std::uint16_t> depths = PoseAccess::depths(model);
  if (depths[*end] > depths[*top] + max_chain_bones)
    return bad_goal(model, goal, "it spans more than 64 bones");
  return Chain{*top, *end, *end};
}

bool is_valid(const JointLimit& limit) {
  constexpr float half_turn = pi + 1e-6F;
  return is_finite(limit.hinge) && limit.min >= -half_turn && limit.min <= limit.max &&
         limit.max <= half_turn;
}

Result<Chain> bind_goal(const Model& model, const IkGoal& goal) {
  if (!is_finite(goal.target.point) || !is_finite(goal.pole.point)) {
    return bad_goal(model, goal, "its target or pole is not finite");
  }
  if (!is_unit_weight(goal.weight)) return bad_goal(model, goal, "its weight must be from 0 to 1");
  if (goal.kind > IkGoal::Kind::upright_look_at)
    return bad_goal(model, goal, "there is no such kind");
  if (goal.kind == IkGoal::Kind::two_bone) return bind_chain(model, goal.joints);

  if (!is_amount(goal.limit))
    return bad_goal(model, goal, "its limit must be finite and not negative");
  if (goal.kind == IkGoal::Kind::chain)
    return bind_path(model, goal, goal.joints[0], goal.joints[1]);
  if (!is_finite(goal.forward) || goal.forward == Vec3{}) {
    return bad_goal(model, goal, "a look-at's forward axis must be finite and not zero");
  }
  if (goal.kind == IkGoal::Kind::upright_look_at && !goal.joints[1].empty())
    return bind_path(model, goal, goal.joints[1], goal.joints[0]);
  const Result<std::uint16_t> joint = find_ik_joint(model, goal.joints[0], "look-at");
  if (!joint) return joint.error();
  return Chain{*joint, *joint, *joint};
}

void prefetch_chains(std::span<const Matrix> pose, const IkGoals& rig) {
  for (const Chain& chain : rig.chains) {
    for (const std::size_t joint : chain) {
      if (joint < pose.size()) prefetch(&pose[joint].rows[2][3]);
    }
  }
}

class GoalPass final : public PassWith<IkGoals> {
 public:
  static constexpr SystemId id = system_id(PassId::goals);

  explicit GoalPass(World& world) : PassWith(world) {}

  void edit_model_poses(double dt) override;
  void edit_first_pose(Entity entity) override {
    if (states_.find(entity) == nullptr) return;
    const CharacterSlot slot = characters_.find(entity);
    solve(PoolAccess::row_of(states_, entity), {&slot, 1});
  }

  void bind(const Model* model, IkGoals& rig) override {
    rig.limited_joints.clear();
    for (const JointLimit& limit : rig.limits) {
      const auto joint = model != nullptr ? model->find_joint(limit.joint) : std::nullopt;
      rig.limited_joints.push_back(static_cast<std::uint16_t>(joint.value_or(no_chain[0])));
    }
    rig.chains.assign(rig.goals.size(), no_chain);
    for (std::size_t i = 0; model != nullptr && i < rig.goals.size(); ++i) {
      if (const Result<Chain> chain = bind_goal(*model, rig.goals[i])) rig.chains[i] = *chain;
    }
  }

 private:
  /// Skips the poses that are nowhere.
  void solve(std::size_t first_row, std::span<const CharacterSlot> poses) const;
  void solve(Entity entity, const IkGoals& rig, std::size_t index, const CharacterSlot& pose,
             ReachQueue& queue) const;
  bool depends_on_poses(Entity entity, const IkGoals& rig) const;
  std::optional<Vec3> locate(Entity entity, const IkTarget& target) const;
};

// Characters whose targets are attached to poses go last and in order, so that a hand can reach for
// a grip that an earlier goal has just moved, and no thread reads a pose that another is writing.
void GoalPass::edit_model_poses(double /*dt*/) {
  const std::span<const Entity> entities = states_.entities();
  const std::span<IkGoals> rigs = states_.components();
  std::atomic<bool> any_waits = false;
  in_parallel("animkiln: IK task", rigs.size(), [&](std::size_t begin, std::size_t end) {
    std::array<CharacterSlot, characters_per_task> poses;
    for (std::size_t row = begin; row < end; ++row) {
      rigs[row].waits_for_others = depends_on_poses(entities[row], rigs[row]);
      if (rigs[row].waits_for_others) {
        any_waits.store(true, std::memory_order_relaxed);
      } else {
        poses[row - begin] = fresh_pose(entities[row]);
      }
    }
    solve(begin, std::span(poses).first(end - begin));
  });
  if (!any_waits.load(std::memory_order_relaxed)) return;
  for (std::size_t row = 0; row < rigs.size(); ++row) {
    if (!rigs[row].waits_for_others) continue;
    const CharacterSlot pose = fresh_pose(entities[row]);
    solve(row, {&pose, 1});
  }
}

bool GoalPass::depends_on_poses(Entity entity, const IkGoals& rig) const {
  const auto is_attached = [&](const IkTarget& target) {
    return target.entity && (parent_of(world_, target.entity) || parent_of(world_, entity));
  };
  return std::any_of(rig.goals.begin(), rig.goals.end(), [&](const IkGoal& goal) {
    return is_attached(goal.target) || is_attached(goal.pole);
  });
}

std::optional<Vec3> GoalPass::locate(Entity entity, const IkTarget& target) const {
  if (!target.entity) return target.point;
  if (!world_.alive(target.entity)) return std::nullopt;
  const Vec3 in_world = transform_point(world_matrix(world_, target.entity), target.point);
  const Vec3 point = transform_point(inverse(world_matrix(world_, entity)), in_world);
  return is_finite(point) ? std::optional(point) : std::nullopt;
}

// A character's goals go in order, so a batch takes the first of each, then the second, and so on.
void GoalPass::solve(std::size_t first_row, std::span<const CharacterSlot> poses) const {
  const std::span<const Entity> entities = states_.entities().subspan(first_row);
  const std::span<const IkGoals> rigs = states_.components().subspan(first_row);
  ReachQueue queue;
  for (std::size_t begin = 0; begin < poses.size(); begin += ReachQueue::capacity) {
    const std::size_t end = std::min(begin + ReachQueue::capacity, poses.size());
    // Poses have left the cache since they were written, so the next batch's are sent for now.
    for (std::size_t i = end; i < std::min(end + ReachQueue::capacity, poses.size()); ++i) {
      if (poses[i]) prefetch_chains(poses[i].matrices(), rigs[i]);
    }
    for (std::size_t goal = 0, count = 1; goal < count; ++goal) {
      for (std::size_t i = begin; i < end; ++i) {
        if (!poses[i] || goal >= rigs[i].goals.size()) continue;
        count = std::max(count, rigs[i].goals.size());
        solve(entities[i], rigs[i], goal, poses[i], queue);
      }
      queue.flush();
    }
  }
}

void GoalPass::solve(Entity entity, const IkGoals& rig, std::size_t index,
                     const CharacterSlot& pose, ReachQueue& queue) const {
  const IkGoal& goal = rig.goals[index];
  const Chain chain = rig.chains[index];
  const Model& model = *pose.crowd->model;
  if (goal.weight == 0 || chain[0] == no_chain[0]) return;
  const std::optional<Vec3> target = locate(entity, goal.target);
  if (!target) return;
  const PoseEditor editor(model.subtree_ends(), pose.matrices());
  if (goal.kind == IkGoal::Kind::look_at) {
    editor.look_at(chain[0], goal.forward, *target, goal.limit, goal.weight);
  } else if (goal.kind == IkGoal::Kind::upright_look_at) {
    look_upright(model, pose.matrices(), {model, chain[0], chain[2]}, goal.forward, *target,
                 goal.limit, goal.weight);
  } else if (const std::optional<Vec3> pole = locate(entity, goal.pole)) {
    if (goal.kind == IkGoal::Kind::two_bone)
      return queue.add(editor, chain, *target, *pole, goal.weight);
    reach_with_chain(model, pose.matrices(), {model, chain[0], chain[2]},
                     {*target, *pole, goal.limit, goal.weight, rig.limits, rig.limited_joints});
  }
}

void exchange_goals(Archive& archive, World& world, Entity entity) {
  IkGoals rig = archive.saves() ? world.get<IkGoals>(entity) : IkGoals{};
  archive.list(rig.goals, [&](IkGoal& goal) {
    archive.choice(goal.kind, IkGoal::Kind::upright_look_at);
    archive(goal.joints, goal.target.point, goal.target.entity, goal.pole.point, goal.pole.entity,
            goal.forward, goal.limit, goal.weight);
  });
  archive.list(rig.limits, [&](JointLimit& limit) {
    archive(limit.joint, limit.hinge, limit.min, limit.max);
    archive.require(is_valid(limit));
  });
  if (archive.loads_onto(entity)) use_system<GoalPass>(world).put(entity, std::move(rig));
}

}  // namespace

constinit const PassCodec goals_codec = codec_for<IkGoals>(exchange_goals);

}  // namespace detail

Result<> check_ik(const Model& model, const IkGoal& goal) {
  const Result<detail::Chain> chain = detail::bind_goal(model, goal);
  return chain ? Result<>() : chain.error();
}

Result<std::size_t> add_ik(World& world, Entity entity, const IkGoal& goal) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return detail::ik_without_model(entity, goal.joints[0]);
  const Result<detail::Chain> chain = detail::bind_goal(*model, goal);
  if (!chain) return chain.error();
  detail::use_system<detail::GoalPass>(world);
  detail::IkGoals& rig = detail::goals_of(world, entity);
  rig.goals.push_back(goal);
  rig.chains.push_back(*chain);
  return rig.goals.size() - 1;
}

Result<> set_joint_limits(World& world, Entity entity, std::span<const JointLimit> limits) {
  const Model* model = model_of(world, entity);
  if (model == nullptr)
    return Error{detail::describe(entity) + " has no model to limit the joints of"};
  for (const JointLimit& limit : limits) {
    const Result<std::uint16_t> joint = detail::find_ik_joint(*model, limit.joint, "limit");
    if (!joint) return joint.error();
    if (!detail::is_valid(limit))
      return detail::bad_goal(*model, {{limit.joint}}, "its limit needs -pi <= min <= max <= pi");
  }
  auto& pass = detail::use_system<detail::GoalPass>(world);
  detail::IkGoals& rig = detail::goals_of(world, entity);
  rig.limits.assign(limits.begin(), limits.end());
  pass.bind(model, rig);
  return {};
}

std::span<const IkGoal> ik_goals(const World& world, Entity entity) {
  const detail::IkGoals* rig = world.find<detail::IkGoals>(entity);
  return rig != nullptr ? rig->goals : std::span<const IkGoal>();
}

Result<> set_ik(World& world, Entity entity, std::size_t index, const IkGoal& goal) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return detail::ik_without_model(entity, goal.joints[0]);
  IkGoal* old = detail::find_goal(world, entity, index);
  if (old == nullptr) return detail::no_goal(entity, index);
  const Result<detail::Chain> chain = detail::bind_goal(*model, goal);
  if (!chain) return chain.error();
  *old = goal;
  world.get<detail::IkGoals>(entity).chains[index] = *chain;
  return {};
}

Result<> set_ik_target(World& world, Entity entity, std::size_t index, IkTarget target) {
  IkGoal* goal = detail::find_goal(world, entity, index);
  if (goal == nullptr) return detail::no_goal(entity, index);
  if (!is_finite(target.point)) return detail::not_finite(world, entity, *goal);
  goal->target = target;
  return {};
}

Result<> set_ik_pole(World& world, Entity entity, std::size_t index, IkTarget pole) {
  IkGoal* goal = detail::find_goal(world, entity, index);
  if (goal == nullptr) return detail::no_goal(entity, index);
  if (!is_finite(pole.point)) return detail::not_finite(world, entity, *goal);
  goal->pole = pole;
  return {};
}

Result<> set_ik_weight(World& world, Entity entity, std::size_t index, float weight) {
  IkGoal* goal = detail::find_goal(world, entity, index);
  if (goal == nullptr) return detail::no_goal(entity, index);
  if (!std::isfinite(weight)) return detail::not_finite(world, entity, *goal);
  goal->weight = std::clamp(weight, 0.0F, 1.0F);
  return {};
}

void remove_ik(World& world, Entity entity, std::size_t index) {
  if (detail::find_goal(world, entity, index) == nullptr)
    return detail::report_missing(world, entity, "remove_ik", "such IK goal");
  detail::IkGoals& rig = world.get<detail::IkGoals>(entity);
  rig.goals.erase(rig.goals.begin() + static_cast<std::ptrdiff_t>(index));
  rig.chains.erase(rig.chains.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace animkiln
