// Waves while walking: a layer plays the wave on the upper body, and leaves the legs to the walk.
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
  // The mask is in assets/hero.json.
  animator.play_layer(0, *model.clip("wave"), {.mask = "upper"}, {.fade = 0.2});

  for (int frame = 1; frame <= 180; ++frame) {
    world.update(1.0 / 60);
    for (const animkiln::Event& event : world.events()) {
      if (event.type == animkiln::EventType::finished) animator.clear_layer(0, 0.3);
    }
    if (frame % 30 != 0) continue;
    const auto joints = animkiln::joint_matrices(world, hero);
    std::printf("%.1f s: he has walked %.2f m, with his hands %.2f and %.2f m up\n", world.time(),
                world.get<animkiln::Transform>(hero).position.z,
                joints[*model.find_joint("hand_l")].position().y,
                joints[*model.find_joint("hand_r")].position().y);
  }
}
