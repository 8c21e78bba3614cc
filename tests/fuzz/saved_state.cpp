#include <animkiln/animkiln.h>

#include <stdexcept>
#include <tuple>

#include "tests/fuzz/targets.h"
#include "tests/support/reseal.h"

namespace animkiln::fuzz {

bool load_state(std::string_view text) {
  static const Bundle bundle = *Bundle::open(golden_bundle_path());
  const auto bytes = std::as_bytes(std::span(text));
  const std::vector<std::byte> state = test::resealed({bytes.begin(), bytes.end()});
  World world;
  const Entity hero = spawn_model(world, *bundle.model("hero"));
  play(world, hero, bundle, "fighter");
  world.update(0.1);
  const auto observe = [&] {
    return std::tuple(world.time(), world.entity_count(), *save_character(world, hero));
  };
  const auto before = observe();
  if (!(text.starts_with("AKC") ? load_character(world, hero, state, {&bundle, 1})
                                : load_world(world, state, {&bundle, 1}))) {
    if (!world.alive(hero) || observe() != before)
      throw std::logic_error("state that was refused changed the world");
    return false;
  }
  std::vector<ParticleInstance> particles(64);
  std::vector<EffectVertex> vertices(512);
  for (const double dt : {1.0 / 60, 0.0, 0.7}) {
    world.update(dt);
    fill_particles(world, particles);
    fill_trails(world, vertices, {0, 0, 5});
    voices(world);
  }
  save_world(world);
  return true;
}

}  // namespace animkiln::fuzz
