// A weapon from a second bundle hands the character its own controller, clips and sounds. When he
// puts it away, he fades back to the controller that he had.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>

#include <cstdio>
#include <string>

namespace {

void run(animkiln::World& world, animkiln::Animator animator, int frames) {
  for (int frame = 0; frame < frames; ++frame) {
    world.update(1.0 / 60);
    for (const animkiln::Event& event : world.events()) {
      if (event.name == "hit") std::printf("  a hit for %g\n", event.value.value_or(0));
    }
    // A game's mixer would start, steer and stop its sounds by each voice's id.
    for (const animkiln::Voice& voice : animkiln::voices(world)) {
      if (frame % 15 != 0) continue;
      std::printf("  %s is %.2f s in, at a gain of %.2f\n", std::string(voice.sound).c_str(),
                  voice.time, voice.gain);
    }
  }
  std::printf("%.1f s: in the state %s\n", world.time(), std::string(animator.state()).c_str());
}

int fail(const animkiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const auto weapon = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto character = animkiln::Bundle::open(argc > 2 ? argv[2] : CHARACTER_BUNDLE);
  if (!weapon || !character) return fail(weapon ? character.error() : weapon.error());

  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, *character->model("hero"));
  animkiln::Animator animator = world.get<animkiln::Animator>(hero);
  animator.play(*character->find<animkiln::Controller>("locomotion"));
  run(world, animator, 60);

  // Kept, the node outlives its fade, and goes on later from the state that it was in.
  const animkiln::Node unarmed = animator.node();
  animator.graph().keep(unarmed);
  // This fails if the weapon was baked for another skeleton.
  const auto drawn = animator.play(*weapon->find<animkiln::Controller>("sword"), {.fade = 0.3});
  if (!drawn) return fail(drawn.error());
  run(world, animator, 30);

  animator.trigger("attack");
  run(world, animator, 90);

  animator.play(unarmed, {.fade = 0.3});
  run(world, animator, 30);
}
