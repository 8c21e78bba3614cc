// Fires fifty homing missiles at a foe who runs away, with one call.
#include <animkiln/bundle.h>
#include <animkiln/hierarchy.h>
#include <animkiln/scene.h>
#include <animkiln/tween.h>

#include <cstdio>

namespace {

int fail(const animkiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) return fail(bundle.error());
  const auto barrage = bundle->find<animkiln::Scene>("barrage");
  if (!barrage) return fail(barrage.error());

  animkiln::World world;
  const animkiln::Entity wizard = world.create();
  const animkiln::Entity troll = world.create();
  world.add(wizard, animkiln::Transform{.position = {0, 1.5F, 0}});
  world.add(troll, animkiln::Transform{.position = {0, 1, 12}});
  animkiln::move_by(world, troll, {8, 0, 4}, {.duration = 3});

  // The game's entities take the places of the scene's stand-ins.
  const auto scene =
      animkiln::spawn_scene(world, *barrage, {.roles = {{"caster", wizard}, {"foe", troll}}});
  if (!scene) return fail(scene.error());

  // The scene goes away with its last missile.
  int hits = 0;
  for (int frame = 1; world.alive(*scene); ++frame) {
    world.update(1.0 / 60);
    for (const animkiln::Event& event : world.events()) hits += event.name == "hit" ? 1 : 0;
    if (frame != 60) continue;
    for (const char* name : {"missile", "missile#2", "missile#50"}) {
      const animkiln::Entity missile = animkiln::find_entity(world, *scene, name);
      const animkiln::Vec3 at = animkiln::world_transform(world, missile).position;
      std::printf("after a second, %-10s is at %5.2f %5.2f %5.2f\n", name, at.x, at.y, at.z);
    }
  }
  std::printf("%d missiles hit\n", hits);
  return hits == 50 ? 0 : 1;
}
