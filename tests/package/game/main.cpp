#include <animkiln/animkiln.h>

#include <cstdio>

// Plays a walk for 0.9 s, in which each foot comes down once.
int main() {
  const auto bundle = animkiln::Bundle::open("data/game.akb");
  if (!bundle) {
    std::puts(bundle.error().message.c_str());
    return 1;
  }
  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, *bundle->model("hero"));
  if (!world.get<animkiln::Animator>(hero).play(*bundle->clip("walk"))) return 1;

  std::size_t steps = 0;
  for (int frame = 0; frame < 54; ++frame) {
    world.update(1.0 / 60);
    steps += world.events().size();
  }
  std::printf("%zu steps\n", steps);
}
