// Steers a character with a controller: he strafes, runs, crouches and jumps. The game only sets
// parameters; root motion moves him, and his footsteps come back as events.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>

#include <cstdio>
#include <string>

namespace {

constexpr int frames_a_second = 60;

/// What the player does, for two seconds each.
struct Input {
  const char* words;
  animkiln::Vec2 velocity;  ///< To his left, and forward.
  bool crouching = false;
  bool jump = false;
};
constexpr Input script[] = {{"strafe left", {1, 0}},
                            {"run", {0, 3.6F}},
                            {"sneak", {0, 0.75F}, true},
                            {"jump", {0, 0}, false, true}};

void play(animkiln::World& world, animkiln::Animator animator, const Input& input) {
  animator.set("crouching", input.crouching);
  if (input.jump) animator.trigger("jump");
  for (int frame = 0; frame < 2 * frames_a_second; ++frame) {
    // Easing the parameters eases the blend.
    animator.set("left", animkiln::lerp(animator.parameter("left"), input.velocity.x, 0.1F));
    animator.set("forward", animkiln::lerp(animator.parameter("forward"), input.velocity.y, 0.1F));
    world.update(1.0 / frames_a_second);

    for (const animkiln::Event& event : world.events()) {
      // Both sides of a fade report their events, so listen to the heavier one.
      if (event.type != animkiln::EventType::event || event.weight < 0.3F) continue;
      std::printf("  %.2f s  %s, from %s\n", world.time() - event.age,
                  std::string(event.name).c_str(), std::string(event.clip).c_str());
    }
  }
}

int fail(const animkiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) return fail(bundle.error());
  const auto model = bundle->model("hero");
  const auto controller = bundle->find<animkiln::Controller>("locomotion");
  if (!model || !controller) return fail(model ? controller.error() : model.error());

  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, *model);
  animkiln::Animator animator = world.get<animkiln::Animator>(hero);
  if (const auto played = animator.play(*controller); !played) return fail(played.error());

  for (const Input& input : script) {
    std::printf("%s\n", input.words);
    play(world, animator, input);
    const animkiln::Vec3 at = world.get<animkiln::Transform>(hero).position;
    std::printf("  now at x %.2f, z %.2f, in the state %s\n", at.x, at.z,
                std::string(animator.state()).c_str());
  }
}
