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
};

/// Keeps transforms and parents through rollback and reload. It has nothing to do in an update,
/// because world transforms are worked out when they are asked for.
class HierarchySystem final : public System {
 public:
  explicit HierarchySystem(World& world)
      : world_(world), transforms_(world.pool<Transform>()), parents_(world.pool<Parent>()) {}

  void update(double /*dt*/) override {}
  void on_reload() override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  World& world_;
  Pool<Transform>& transforms_;
  Pool<Parent>& parents_;
};

}  // namespace animkiln::detail
