// Lands one vault on ledges at several distances and heights.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/warp.h>

#include <cstdio>

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }
  const animkiln::Model model = *bundle->model("hero");

  for (const animkiln::Vec3 ledge :
       {animkiln::Vec3{0, 0, 1.8F}, {0.5F, 0.4F, 2.6F}, {-1, -0.5F, 3}}) {
    animkiln::World world;
    const animkiln::Entity hero = animkiln::spawn_model(world, model);
    world.get<animkiln::Animator>(hero).play(*model.clip("vault"));
    animkiln::warp_to(world, hero, {.window = "air", .point = ledge});
    for (int frame = 0; frame < 60; ++frame) world.update(1.0 / 60);  // The window closes at 1 s.
    const float miss = distance(world.get<animkiln::Transform>(hero).position, ledge);
    std::printf("%.1f m ahead: he lands %.2f mm off\n", ledge.z, miss * 1000);
    if (miss > 0.001F) return 1;
  }
}
