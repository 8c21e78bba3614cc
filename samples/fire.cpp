// Spawns a fire with its smoke, and turns the particles into what a renderer draws.
#include <animkiln/bundle.h>
#include <animkiln/particles.h>
#include <animkiln/scene.h>

#include <cstdio>
#include <string>
#include <vector>

namespace {

void draw_particles(animkiln::World& world, const animkiln::Transform& camera) {
  // A game keeps its buffers, or hands over mapped memory of the GPU's.
  std::vector<animkiln::ParticleInstance> instances(animkiln::particle_counts(world).alive);
  std::vector<animkiln::EffectVertex> vertices(4 * instances.size());
  // The smoke is blended, so it is drawn back to front.
  for (const auto& batch :
       animkiln::fill_particles(world, instances, {.sort_from = camera.position})) {
    // With instancing, `batch.instances` is all that a shader needs.
    const std::size_t count = animkiln::expand_billboards(batch, camera, vertices);
    std::printf("draw %zu vertices with the material \"%s\"\n", count,
                std::string(batch.material).c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  animkiln::World world;
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto camp = bundle ? bundle->find<animkiln::Scene>("main") : bundle.error();
  const auto fire = camp ? animkiln::spawn_scene(world, *camp) : camp.error();
  if (!fire) {
    std::fprintf(stderr, "%s\n", fire.error().message.c_str());
    return 1;
  }
  // The effects are prewarmed, so the first frame shows a fire that has long been burning.
  world.update(1.0 / 60);
  draw_particles(world, {.position = {0, 1.5F, 4}});
}
