// Starts an emitter, turns it down, clears what a passer-by is in the way of, and shuts it off.
#include <animkiln/bundle.h>
#include <animkiln/particles.h>

#include <cinttypes>
#include <cstdio>

namespace {

void play_for_a_while(animkiln::World& world, animkiln::Entity spout, const char* what) {
  for (int frame = 0; frame < 120; ++frame) world.update(1.0 / 60);
  const animkiln::ParticleCounts counts = animkiln::particle_counts(world, spout);
  std::printf("%s: %" PRIu64 " alive, %" PRIu64 " so far\n", what, counts.alive, counts.spawned);
}

animkiln::Result<> run_fountain(const animkiln::ParticleEffect& jet) {
  animkiln::World world;
  const animkiln::Entity spout = world.create();
  // Particles leave along +Z.
  world.add<animkiln::Transform>(spout,
                                 {{0, 0.1F, 0}, animkiln::rotation_between({0, 0, 1}, {0, 1, 0})});
  if (auto started = animkiln::start_emitter(world, spout, jet); !started) return started;
  play_for_a_while(world, spout, "full flow");

  animkiln::set_emitter_rate(world, spout, 100);
  play_for_a_while(world, spout, "a trickle");

  const auto under_umbrella = [](const animkiln::Particle& drop) { return drop.position.x > 0.3F; };
  std::printf("an umbrella stops %zu drops\n",
              animkiln::kill_particles(world, spout, under_umbrella));

  animkiln::stop_emitter(world, spout);
  play_for_a_while(world, spout, "shut off");
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto jet = bundle ? bundle->find<animkiln::ParticleEffect>("jet") : bundle.error();
  const auto ran = jet ? run_fountain(*jet) : jet.error();
  if (!ran) std::fprintf(stderr, "%s\n", ran.error().message.c_str());
  return ran ? 0 : 1;
}
