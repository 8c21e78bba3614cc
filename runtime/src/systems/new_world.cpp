#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/hierarchy/hierarchy_system.h"
#include "runtime/src/systems/properties/property_system.h"

namespace animkiln {

// These two keep the components that a game adds by itself. Every other system waits for the first
// call that needs it.
World::World(WorldOptions options)
    : Registry(before_destroy), core_(detail::make_owned<detail::WorldCore>(options)) {
  detail::use_system<detail::HierarchySystem>(*this);
  detail::use_system<detail::PropertySystem>(*this);
  detail::register_built_in_properties(*this);
}

}  // namespace animkiln
