// Aims while strafing. The hips turn with the stride, and a layer in model space keeps the sword
// pointing ahead all the same.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>

#include <cmath>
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
  animator.play(*model.clip("strafe_left"));

  float off = 0;
  for (const auto space : {animkiln::LayerSpace::local, animkiln::LayerSpace::model}) {
    animator.play_layer(0, *model.clip("aim"), {.mask = "upper", .space = space});
    world.update(0.5);
    const auto joints = animkiln::joint_matrices(world, hero);
    const animkiln::Vec3 blade = joints[*model.find_joint("sword_tip")].position() -
                                 joints[*model.find_joint("sword_base")].position();
    off = animkiln::degrees(std::atan2(blade.x, blade.z));
    std::printf("in %s space, the sword is %.0f degrees off\n",
                space == animkiln::LayerSpace::local ? "local" : "model", off);
  }
  return std::abs(off) < 1 ? 0 : 1;
}
