#include <animkiln/character.h>
#include <animkiln/hierarchy.h>

#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/systems/hierarchy_system.h"

namespace animkiln {
namespace {

using detail::Parent;

const Parent* living_parent(const World& world, Entity entity) {
  const Parent* parent = world.find<Parent>(entity);
  return parent != nullptr && world.alive(parent->entity) ? parent : nullptr;
}

Transform local_transform(const World& world, Entity entity) {
  const Transform* transform = world.find<Transform>(entity);
  return transform != nullptr ? *transform : Transform{};
}

std::uint64_t find_joint(const World& world, Entity entity, Name name) {
  const Model* model = name.empty() ? nullptr : model_of(world, entity);
  const std::optional<std::size_t> joint = model ? model->find_joint(name) : std::nullopt;
  return joint ? *joint : Parent::no_joint;
}

}  // namespace

Result<> attach(World& world, Entity child, Entity parent, Name joint) {
  if (!world.alive(child) || !world.alive(parent)) return Error{"the entity has been destroyed"};
  for (Entity above = parent; above; above = parent_of(world, above)) {
    if (above == child) return Error{"the parents would form a cycle"};
  }
  const std::uint64_t index = find_joint(world, parent, joint);
  if (!joint.empty() && index == Parent::no_joint) return Error{"the parent has no such joint"};
  if (!world.has<Transform>(child)) world.add<Transform>(child);
  world.add<Parent>(child, {parent, joint, index});
  return {};
}

void detach(World& world, Entity child) {
  if (!world.has<Parent>(child)) return;
  world.add<Transform>(child, world_transform(world, child));
  world.remove<Parent>(child);
}

Entity parent_of(const World& world, Entity child) {
  const Parent* parent = living_parent(world, child);
  return parent != nullptr ? parent->entity : Entity{};
}

Matrix parent_matrix(const World& world, Entity entity) {
  Matrix matrix;
  for (const Parent* parent = living_parent(world, entity); parent != nullptr;
       parent = living_parent(world, parent->entity)) {
    if (parent->joint != Parent::no_joint) {
      const std::span<const Matrix> joints = joint_matrices(world, parent->entity);
      if (parent->joint < joints.size()) matrix = joints[parent->joint] * matrix;
    }
    matrix = to_matrix(local_transform(world, parent->entity)) * matrix;
  }
  return matrix;
}

Matrix world_matrix(const World& world, Entity entity) {
  const Matrix local = to_matrix(local_transform(world, entity));
  return living_parent(world, entity) != nullptr ? parent_matrix(world, entity) * local : local;
}

Transform world_transform(const World& world, Entity entity) {
  return living_parent(world, entity) != nullptr ? to_transform(world_matrix(world, entity))
                                                 : local_transform(world, entity);
}

namespace detail {

void HierarchySystem::on_reload() {
  for (Parent& parent : parents_.components()) {
    parent.joint = find_joint(world_, parent.entity, parent.joint_name);
  }
}

void HierarchySystem::save(SnapshotWriter& out) const {
  out.write(transforms_);
  out.write(parents_);
}

void HierarchySystem::restore(SnapshotReader& in) {
  in.read(transforms_);
  in.read(parents_);
}

}  // namespace detail
}  // namespace animkiln
