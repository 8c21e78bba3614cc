#include "plugin.h"

#include <animkiln/animator.h>

namespace {

/// The host has another type of this name and size.
struct Secret {
  int value = 0;
};

}  // namespace

const char* run_plugin(animkiln::World& world, animkiln::Entity entity) {
  if (!world.has<animkiln::Animator>(entity)) return "the plug-in sees no Animator";
  if (!world.has<Health>(entity)) return "the plug-in sees no Health";
  if (world.has<Secret>(entity)) return "the plug-in takes the host's Secret for its own";
  world.add<Secret>(entity, {2});
  world.get<Health>(entity).points -= 3;
  world.get<animkiln::Transform>(entity).position.x = 5;
  return animkiln::add_pass<PoseCounter>(world, entity) ? nullptr : "the plug-in sees no pass";
}
