// Talks while walking. The mask "face" in assets/hero.json picks the morphs and the curve that the
// layer plays, and the game blinks by itself.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>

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
  animator.play(*model.clip("walk"));
  animator.play_layer(0, *model.clip("talk"), {.mask = "face"}, {.fade = 0.2});

  for (int frame = 1; frame <= 120; ++frame) {
    if (frame == 55) animkiln::set_morph(world, hero, "eyes/blink", 1);
    if (frame == 65) animkiln::clear_morph(world, hero, "eyes/blink");
    world.update(1.0 / 60);
    if (frame % 20 != 0) continue;
    const auto morphs = animkiln::morph_weights(world, hero);
    std::printf("%.2f s, %.2f m on: mouth %.2f, blink %.2f, loudness %.2f\n", world.time(),
                world.get<animkiln::Transform>(hero).position.z,
                morphs[*model.find_morph("mouth/open")], morphs[*model.find_morph("eyes/blink")],
                animator.curve("loudness"));
  }
}
