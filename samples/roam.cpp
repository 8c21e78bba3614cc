// Steers a motion-matched character to a point, and stops him there.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/matcher.h>

#include <cstdio>

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }

  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, *bundle->model("hero"));
  animkiln::Animator animator = world.get<animkiln::Animator>(hero);
  animator.play(*bundle->find<animkiln::Matcher>("roam"));

  const animkiln::Vec3 goal{-9, 0, 5};
  float left = 0;
  for (int frame = 0; frame < 600; ++frame) {
    const animkiln::Vec3 way = goal - world.get<animkiln::Transform>(hero).position;
    left = length(way);
    const animkiln::Vec3 velocity = normalize(way) * (left > 4 ? 3.6F : left > 0.6F ? 1.3F : 0);
    animator.set("vx", velocity.x);
    animator.set("vz", velocity.z);
    world.update(1.0 / 60);
    if (frame % 60 != 0) continue;
    const animkiln::MatchStatus match = *animkiln::match_status(world, hero);
    std::printf("%.1f m to go: %s at %.1f s\n", left, std::string(match.clip).c_str(), match.time);
  }
  return left < 0.6F ? 0 : 1;
}
