// The host, its plug-in and the runtime are three modules, all built with hidden visibility.
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/version.h>

#include <cstdio>

#include "plugin.h"

namespace {

struct Secret {
  int value = 0;
};

const char* find_problem(const char* path) {
  using namespace animkiln;
  if (linked_version() != ANIMKILN_VERSION_NUMBER) return "the library has another version";
  World world;
  const Entity entity = spawn_model(world, *Bundle::open(path)->model("wide"));
  world.add<Health>(entity, {10});
  world.add<Secret>(entity, {1});
  if (!register_pass<PoseCounter>(world, "counter")) return "the pass was refused";
  if (const char* problem = run_plugin(world, entity)) return problem;
  world.update(0.1);
  if (world.get<Health>(entity).points != 7) return "the host has another Health";
  if (world.get<Secret>(entity).value != 1) return "the plug-in wrote over the host's Secret";
  if (world_transform(world, entity).position.x != 5) return "the runtime has another Transform";
  return find_pass<PoseCounter>(world, entity)->poses == 1 ? nullptr : "the pass did not run";
}

}  // namespace

int main(int argc, char** argv) {
  const char* problem = argc == 2 ? find_problem(argv[1]) : "usage: animkiln-plugin-host BUNDLE";
  if (problem != nullptr) std::puts(problem);
  return problem != nullptr ? 1 : 0;
}
