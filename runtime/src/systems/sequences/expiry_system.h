#pragma once

#include <animkiln/world.h>

#include "runtime/src/ecs/system.h"

namespace animkiln::detail {

/// Destroys entities at a time inside an update. They stay until its end, for their effects' sake,
/// but report nothing past that time.
class ExpirySystem final : public System {
 public:
  static constexpr SystemId id = SystemId::expiry;

  explicit ExpirySystem(World& world);

  /// The entity goes `age` seconds before the end of this update, which lasts `dt`.
  void expire(Entity entity, double age, double dt);

 private:
  struct Expired {
    Entity entity;
    double age = 0;
  };

  void drop_late_events(double dt);
  void destroy_entities(double dt);

  World& world_;
  Vector<Expired> expired_;
};

}  // namespace animkiln::detail
