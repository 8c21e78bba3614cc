#include <animkiln/character.h>
#include <animkiln/hierarchy.h>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/hierarchy/hierarchy_system.h"

namespace animkiln {
namespace {

using detail::Children;
using detail::describe;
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

void leave_siblings(World& world, const Parent& link) {
  if (link.next_sibling)
    world.get<Parent>(link.next_sibling).previous_sibling = link.previous_sibling;
  if (link.previous_sibling) {
    world.get<Parent>(link.previous_sibling).next_sibling = link.next_sibling;
  } else if (link.next_sibling) {
    world.get<Children>(link.entity).first = link.next_sibling;
  } else {
    world.remove<Children>(link.entity);
  }
}

Result<> check_attachment(const World& world, Entity child, Entity parent, Name joint) {
  const auto refuse = [&](std::string_view cause) {
    const std::string place = joint.empty() ? "" : "the joint " + describe(joint) + " of ";
    return Error{("cannot attach " + describe(child) + " to " + place + describe(parent) + ": ")
                     .append(cause)};
  };
  if (!world.alive(child)) return refuse("the child has been destroyed");
  if (!world.alive(parent)) return refuse("the parent has been destroyed");
  for (Entity above = parent; above; above = parent_of(world, above)) {
    if (above == child) return refuse("the parents would form a cycle");
  }
  if (joint.empty()) return {};
  const Model* model = model_of(world, parent);
  if (model == nullptr) return refuse("the parent has no model");
  return model->find_joint(joint) ? Result<>()
                                  : detail::missing_joint(*model, joint, "to attach to");
}

}  // namespace

Result<> attach(World& world, Entity child, Entity parent, Name joint) {
  if (Result<> checked = check_attachment(world, child, parent, joint); !checked) return checked;
  if (!world.has<Transform>(child)) world.add<Transform>(child);
  if (const Parent* old = world.find<Parent>(child)) leave_siblings(world, *old);
  const Children* siblings = world.find<Children>(parent);
  const Entity next = siblings != nullptr ? siblings->first : Entity{};
  if (next) world.get<Parent>(next).previous_sibling = child;
  world.add<Parent>(child, {parent, joint, find_joint(world, parent, joint), {}, next});
  world.add<Children>(parent, {child});
  return {};
}

void detach(World& world, Entity child) {
  if (!detail::expect_alive(world, child, "detach")) return;
  const Parent* parent = world.find<Parent>(child);
  if (parent == nullptr) return;
  world.add<Transform>(child, world_transform(world, child));
  leave_siblings(world, *parent);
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

void HierarchySystem::on_destroy(Entity entity) {
  while (const Children* children = children_.find(entity)) detach(world_, children->first);
  // The systems that are told after this one still ask where the entity is.
  if (const Parent* parent = parents_.find(entity)) leave_siblings(world_, *parent);
}

void HierarchySystem::rebind() {
  for (Parent& parent : parents_.components()) {
    parent.joint = find_joint(world_, parent.entity, parent.joint_name);
  }
}

void HierarchySystem::save(SnapshotWriter& out) const {
  out.write(transforms_);
  out.write(parents_);
  out.write(children_);
}

void HierarchySystem::restore(SnapshotReader& in) {
  in.read(transforms_);
  in.read(parents_);
  in.read(children_);
}

}  // namespace detail
}  // namespace animkiln
