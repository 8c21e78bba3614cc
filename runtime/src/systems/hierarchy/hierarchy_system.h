#pragma once

#include <animkiln/math.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

#include "runtime/src/ecs/system.h"

namespace animkiln::detail {

struct Parent {
  static constexpr std::uint64_t no_joint = ~std::uint64_t{0};

  Entity entity;
  Name joint_name;
  std::uint64_t joint = no_joint;
  Entity previous_sibling;
  Entity next_sibling;
};

/// On each entity that has any, so that destroying it costs no search.
struct Children {
  Entity first;
};

/// Calls `visit(entity)` for all that is attached below `root`, parents first. It must not attach,
/// detach or destroy.
template <class Visit>
void for_each_descendant(const World& world, Entity root, Visit visit) {
  for (Entity entity = root;; visit(entity)) {
    if (const Children* children = world.find<Children>(entity)) {
      entity = children->first;
      continue;
    }
    while (entity != root && !world.find<Parent>(entity)->next_sibling) {
      entity = world.find<Parent>(entity)->entity;
    }
    if (entity == root) return;
    entity = world.find<Parent>(entity)->next_sibling;
  }
}

/// Keeps transforms and parents through rollback and reload. It has nothing to do in an update,
/// because world transforms are worked out when they are asked for.
class HierarchySystem final : public System {
 public:
  static constexpr SystemId id = SystemId::hierarchy;

  explicit HierarchySystem(World& world)
      : world_(world),
        transforms_(world.pool<Transform>()),
        parents_(world.pool<Parent>()),
        children_(world.pool<Children>()) {}

  void on_destroy(Entity entity) override;
  void rebind() override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  World& world_;
  Pool<Transform>& transforms_;
  Pool<Parent>& parents_;
  Pool<Children>& children_;
};

}  // namespace animkiln::detail
