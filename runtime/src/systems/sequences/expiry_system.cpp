#include "runtime/src/systems/sequences/expiry_system.h"

#include <animkiln/playback.h>

#include <algorithm>
#include <utility>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/sort.h"

namespace animkiln::detail {

ExpirySystem::ExpirySystem(World& world) : world_(world) {
  WorldCore::of(world).schedule<&ExpirySystem::drop_late_events>(Phase::drop_expired_events, this,
                                                                 "animkiln: drop expired events");
  WorldCore::of(world).schedule<&ExpirySystem::destroy_entities>(Phase::destroy_expired, this,
                                                                 "animkiln: destroy expired");
}

void ExpirySystem::expire(Entity entity, double age, double dt) {
  WorldCore::of(world_).for_each_system(
      [&](System& system) { system.on_expire(entity, dt - age); });
  expired_.push_back({entity, age});
}

void ExpirySystem::drop_late_events(double /*dt*/) {
  if (expired_.empty()) return;
  // Of two times at which an entity is destroyed, the earlier counts.
  detail::sort(expired_, [](const Expired& a, const Expired& b) {
    return std::pair(a.entity.index, b.age) < std::pair(b.entity.index, a.age);
  });
  std::erase_if(WorldCore::of(world_).events, [&](const Event& event) {
    const auto expired = std::partition_point(
        expired_.begin(), expired_.end(),
        [&](const Expired& other) { return other.entity.index < event.entity.index; });
    return expired != expired_.end() && expired->entity == event.entity &&
           event.age < expired->age - time_epsilon;
  });
}

void ExpirySystem::destroy_entities(double /*dt*/) {
  for (const Expired& expired : expired_) {
    if (world_.alive(expired.entity)) world_.destroy(expired.entity);
  }
  expired_.clear();
}

}  // namespace animkiln::detail
