// Chains steps into an ability: a missile orbits its caster, flies straight at the foe, and marks
// it. The trace tells when each step began and ended.
#include <animkiln/bundle.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include <cstdio>
#include <string>

namespace {

int fail(const animkiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

void print_trace(const animkiln::World& world) {
  for (const animkiln::StepTrace& row : animkiln::sequence_trace(world)) {
    const std::string step = std::string(2 * row.depth, ' ') +
                             std::string(animkiln::type_name(row.type)) + ' ' +
                             std::string(row.name);
    std::printf("%4.2f s  %-8s  %-5s  %s\n", row.time, std::string(row.sequence).c_str(),
                row.phase == animkiln::StepPhase::start ? "start" : "end", step.c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) return fail(bundle.error());
  const auto cast = bundle->find<animkiln::Scene>("cast");
  if (!cast) return fail(cast.error());
  const auto mark = bundle->find<animkiln::Scene>("mark");
  if (!mark) return fail(mark.error());

  animkiln::World world;
  animkiln::trace_sequences(world);
  const animkiln::Entity troll = world.create();
  world.add(troll, animkiln::Transform{.position = {3, 1, 8}});
  const auto spell = animkiln::spawn_scene(world, *cast, {.roles = {{"foe", troll}}});
  if (!spell) return fail(spell.error());

  bool marked = false;
  while (world.time() < 3) {
    world.update(1.0 / 60);
    print_trace(world);
    for (const animkiln::Event& event : world.events()) {
      if (event.name != "mark") continue;
      const auto halo = animkiln::spawn_scene(world, *mark, {.roles = {{"foe", troll}}});
      if (!halo) return fail(halo.error());
      marked = true;
    }
  }
  return marked ? 0 : 1;
}
