// Fires rockets and forgets them: their deaths set off the stars, and each launcher removes itself
// when its last spark has gone out.
#include <animkiln/bundle.h>
#include <animkiln/particles.h>

#include <cstdio>
#include <string>

namespace {

animkiln::Result<> put_on_show(const animkiln::Bundle& effects) {
  animkiln::World world;
  for (const char* name : {"gold_rocket", "blue_rocket"}) {
    const auto rocket = effects.find<animkiln::ParticleEffect>(name);
    if (!rocket) return rocket.error();
    const animkiln::Entity launcher = world.create();
    world.add<animkiln::Transform>(launcher).rotation = animkiln::look_rotation({0, 1, 0});
    auto lit = animkiln::start_emitter(world, launcher, *rocket, {.destroy_entity = true});
    if (!lit) return lit;
  }

  while (world.entity_count() > 0) {
    world.update(1.0 / 60);
    for (const animkiln::Event& event : world.events()) {
      std::printf("%.1f s: %s has finished\n", world.time(), std::string(event.name).c_str());
    }
  }
  std::printf("%s particles in all\n",
              std::to_string(animkiln::particle_counts(world).spawned).c_str());
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const auto effects = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto shown = effects ? put_on_show(*effects) : effects.error();
  if (!shown) std::fprintf(stderr, "%s\n", shown.error().message.c_str());
  return shown ? 0 : 1;
}
