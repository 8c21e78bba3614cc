#include "runtime/src/systems/ik/ik_system.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>

#include <algorithm>
#include <atomic>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/prefetch.h"

namespace animkiln::detail {
namespace {

constexpr std::size_t characters_per_task = 128;

template <class Visit>
void in_parallel(const World& world, std::size_t count, Visit visit) {
  const std::size_t tasks = (count + characters_per_task - 1) / characters_per_task;
  WorldCore::of(world).parallel_for(tasks, [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t begin = task * characters_per_task;
    visit(begin, std::min(begin + characters_per_task, count));
  });
}

void prefetch_chains(std::span<const Matrix> pose, const IkGoals& rig) {
  for (const Chain& chain : rig.chains) {
    for (const std::size_t joint : chain) {
      if (joint < pose.size()) prefetch(&pose[joint].rows[2][3]);
    }
  }
}

// A normal goes from world to model space by the transpose of the model's matrix.
Vec3 normal_in_model(const Matrix& to_world, Vec3 normal) {
  return normalize({dot(to_world.column(0), normal), dot(to_world.column(1), normal),
                    dot(to_world.column(2), normal)},
                   {0, 1, 0});
}

}  // namespace

IkSystem::IkSystem(World& world)
    : world_(world),
      goals_(world.pool<IkGoals>()),
      feet_(world.pool<PlantedFeet>()),
      hooks_(world.pool<PoseHookCall>()) {}

void IkSystem::reach(Entity entity) const {
  if (goals_.find(entity) == nullptr) return;
  EditablePose pose = editable_pose(animation_system(world_), entity);
  pose.fresh = true;
  solve(PoolAccess::row_of(goals_, entity), {&pose, 1});
}

void IkSystem::update(double /*dt*/) {
  if (goals_.size() + feet_.size() + hooks_.size() == 0) return;
  const AnimationSystem& animation = animation_system(world_);
  plant_feet(animation);
  solve_goals(animation);
  for (std::size_t row = 0; row < hooks_.size(); ++row) {
    const Entity entity = hooks_.entities()[row];
    const PoseHookCall call = hooks_.components()[row];
    const EditablePose pose = editable_pose(animation, entity);
    if (pose.fresh) call.hook(call.context, entity, *pose.model, pose.matrices);
  }
}

void IkSystem::plant_feet(const AnimationSystem& animation) {
  for (std::size_t row = 0; row < feet_.size(); ++row) {
    const Entity entity = feet_.entities()[row];
    PlantedFeet& feet = feet_.components()[row];
    const EditablePose pose = editable_pose(animation, entity);
    if (pose.fresh && feet.settings.weight > 0) find_footholds(entity, feet, pose.matrices);
  }
  in_parallel(world_, feet_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const PlantedFeet& feet = feet_.components()[row];
      const EditablePose pose = editable_pose(animation, feet_.entities()[row]);
      if (!pose.fresh || feet.settings.weight == 0) continue;
      plant({pose.model->subtree_ends(), pose.matrices}, feet.settings, feet.pelvis,
            std::span(feet.footholds).first(feet.leg_count));
    }
  });
}

std::optional<Ground> IkSystem::ground_below(Entity entity, const PlantedFeet& feet,
                                             std::size_t leg, Vec3 ankle) const {
  if (feet.grounds[leg].normal != Vec3{}) return feet.grounds[leg];
  if (const auto [height, normal] = feet.plane; normal != Vec3{}) {
    return Ground{height - (normal.x * ankle.x + normal.z * ankle.z) / normal.y, normal};
  }
  return ground_query != nullptr ? ground_query(ground_context, entity, ankle) : std::nullopt;
}

void IkSystem::find_footholds(Entity entity, PlantedFeet& feet,
                              std::span<const Matrix> pose) const {
  const Matrix to_world = world_matrix(world_, entity);
  const Matrix to_model = inverse(to_world);
  for (std::size_t i = 0; i < feet.leg_count; ++i) {
    Foothold& hold = feet.footholds[i];
    hold = {hold.leg};
    const Vec3 ankle = transform_point(to_world, pose[hold.leg[2]].position());
    const std::optional<Ground> ground = ground_below(entity, feet, feet.slots[i], ankle);
    if (!ground) continue;
    const float height = transform_point(to_model, {ankle.x, ground->height, ankle.z}).y;
    const Vec3 normal = normal_in_model(to_world, ground->normal);
    if (std::isfinite(height) && is_finite(normal)) hold = {hold.leg, 0, height, normal};
  }
}

// Characters whose targets ride on poses go last and in order, so that a hand can reach for a grip
// that an earlier goal has just moved, and no thread reads a pose that another is writing.
void IkSystem::solve_goals(const AnimationSystem& animation) {
  const std::span<const Entity> entities = goals_.entities();
  const std::span<IkGoals> rigs = goals_.components();
  std::atomic<bool> any_waits = false;
  in_parallel(world_, rigs.size(), [&](std::size_t begin, std::size_t end) {
    std::array<EditablePose, characters_per_task> poses;
    for (std::size_t row = begin; row < end; ++row) {
      rigs[row].waits_for_others = depends_on_poses(entities[row], rigs[row]);
      if (rigs[row].waits_for_others) {
        any_waits.store(true, std::memory_order_relaxed);
      } else {
        poses[row - begin] = editable_pose(animation, entities[row]);
      }
    }
    solve(begin, std::span(poses).first(end - begin));
  });
  if (!any_waits.load(std::memory_order_relaxed)) return;
  for (std::size_t row = 0; row < rigs.size(); ++row) {
    if (!rigs[row].waits_for_others) continue;
    const EditablePose pose = editable_pose(animation, entities[row]);
    solve(row, {&pose, 1});
  }
}

bool IkSystem::depends_on_poses(Entity entity, const IkGoals& rig) const {
  const auto rides = [&](const IkTarget& target) {
    return target.entity && (parent_of(world_, target.entity) || parent_of(world_, entity));
  };
  return std::any_of(rig.goals.begin(), rig.goals.end(),
                     [&](const IkGoal& goal) { return rides(goal.target) || rides(goal.pole); });
}

std::optional<Vec3> IkSystem::locate(Entity entity, const IkTarget& target) const {
  if (!target.entity) return target.point;
  if (!world_.alive(target.entity)) return std::nullopt;
  const Vec3 in_world = transform_point(world_matrix(world_, target.entity), target.point);
  const Vec3 point = transform_point(inverse(world_matrix(world_, entity)), in_world);
  return is_finite(point) ? std::optional(point) : std::nullopt;
}

// A character's goals go in order, so a batch takes the first of each, then the second, and so on.
void IkSystem::solve(std::size_t first_row, std::span<const EditablePose> poses) const {
  const std::span<const Entity> entities = goals_.entities().subspan(first_row);
  const std::span<const IkGoals> rigs = goals_.components().subspan(first_row);
  ReachQueue queue;
  for (std::size_t begin = 0; begin < poses.size(); begin += ReachQueue::capacity) {
    const std::size_t end = std::min(begin + ReachQueue::capacity, poses.size());
    // Poses have left the cache since they were written, so the next batch's are sent for now.
    for (std::size_t i = end; i < std::min(end + ReachQueue::capacity, poses.size()); ++i) {
      prefetch_chains(poses[i].matrices, rigs[i]);
    }
    for (std::size_t goal = 0, count = 1; goal < count; ++goal) {
      for (std::size_t i = begin; i < end; ++i) {
        if (!poses[i].fresh || goal >= rigs[i].goals.size()) continue;
        count = std::max(count, rigs[i].goals.size());
        solve(entities[i], rigs[i].goals[goal], rigs[i].chains[goal], poses[i], queue);
      }
      queue.flush();
    }
  }
}

void IkSystem::solve(Entity entity, const IkGoal& goal, Chain chain, const EditablePose& pose,
                     ReachQueue& queue) const {
  if (goal.weight == 0 || chain[0] == no_chain[0]) return;
  const std::optional<Vec3> target = locate(entity, goal.target);
  if (!target) return;
  const PoseEditor editor(pose.model->subtree_ends(), pose.matrices);
  if (goal.kind == IkGoal::Kind::look_at) {
    editor.look_at(chain[0], goal.forward, *target, goal.limit, goal.weight);
  } else if (const std::optional<Vec3> pole = locate(entity, goal.pole)) {
    queue.add(editor, chain, *target, *pole, goal.weight);
  }
}

void IkSystem::on_reload() {
  for (std::size_t row = 0; row < goals_.size(); ++row) {
    IkGoals& rig = goals_.components()[row];
    const Model* model = model_of(world_, goals_.entities()[row]);
    rig.chains.assign(rig.goals.size(), no_chain);
    for (std::size_t i = 0; model != nullptr && i < rig.goals.size(); ++i) {
      if (const Result<Chain> chain = bind_goal(*model, rig.goals[i])) rig.chains[i] = *chain;
    }
  }
  for (std::size_t row = 0; row < feet_.size(); ++row) {
    PlantedFeet& feet = feet_.components()[row];
    const Model* model = model_of(world_, feet_.entities()[row]);
    if (model == nullptr || !bind_feet(*model, feet)) feet.leg_count = 0;
  }
}

void IkSystem::save(SnapshotWriter& out) const {
  out.write(feet_);
  out.write(goals_.entities());
  for (const IkGoals& rig : goals_.components()) out.write(rig.goals);
}

void IkSystem::restore(SnapshotReader& in) {
  in.read(feet_);
  in.read(restored_);
  std::vector<IkGoals>& rigs = PoolAccess::assign(goals_, restored_);
  rigs.resize(restored_.size());
  for (IkGoals& rig : rigs) in.read(rig.goals);
}

}  // namespace animkiln::detail
