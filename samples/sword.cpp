// A sword with a trail and sparks, both driven by the clip's events. Even at ten updates a second
// the trail is a smooth arc.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/particles.h>
#include <animkiln/trails.h>

#include <cstdio>
#include <vector>

namespace {

animkiln::Result<> swing_sword(const animkiln::Bundle& bundle) {
  const auto model = bundle.model("hero");
  const auto trail = bundle.find<animkiln::Trail>("slash");
  const auto sparks = bundle.find<animkiln::ParticleEffect>("sparks");
  if (!model) return model.error();
  if (!trail || !sparks) return trail ? sparks.error() : trail.error();

  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, *model);
  world.get<animkiln::Animator>(hero).play(*model->clip("slash"));
  // Both wait for the events that their definitions name.
  const animkiln::TrailOptions blade{.from = {"sword_base"}, .to = {{"sword_tip"}}};
  if (auto started = animkiln::start_trail(world, hero, *trail, blade); !started) return started;
  if (auto armed = animkiln::start_emitter(world, hero, *sparks, {.joint = "sword_tip"}); !armed)
    return armed;

  std::vector<animkiln::EffectVertex> vertices;
  for (int frame = 0; frame < 11; ++frame) {
    world.update(0.1);
    std::printf("%.1f s: %zu sparks", world.time(), animkiln::list_particles(world, hero).size());
    vertices.resize(animkiln::trail_vertex_count(world));
    for (const animkiln::TrailStrip& strip : animkiln::fill_trails(world, vertices, {0, 1.5F, 4})) {
      std::printf(", and a strip of %zu vertices", strip.vertices.size());
    }
    std::printf("\n");
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto swung = bundle ? swing_sword(*bundle) : bundle.error();
  if (!swung) std::fprintf(stderr, "%s\n", swung.error().message.c_str());
  return swung ? 0 : 1;
}
