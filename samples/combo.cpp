// A three-hit combo, and then an attack that a blow cuts short. The game only presses buttons: the
// controller in assets/combo.json has the rules.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>

#include <cstdio>

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }
  const animkiln::Model model = *bundle->model("hero");

  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, model);
  animkiln::Animator animator = world.get<animkiln::Animator>(hero);
  animator.play(*bundle->find<animkiln::Controller>("fighter"));

  int hits = 0;
  for (int frame = 0; frame < 270; ++frame) {
    if (frame == 12 || frame == 42 || frame == 72 || frame == 168) animator.trigger("attack");
    if (frame == 198) animator.trigger("hurt");
    world.update(1.0 / 60);
    for (const animkiln::Event& event : world.events()) {
      if (event.name != "hit") continue;
      ++hits;
      std::printf("%.2f s: %.*s hits\n", world.time() - event.age,
                  static_cast<int>(event.clip.size()), event.clip.data());
    }
  }
  std::printf("%d of 4 attacks hit\n", hits);
  return hits == 3 ? 0 : 1;
}
