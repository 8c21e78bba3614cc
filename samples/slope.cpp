// The hero walks across a slope with his feet on the ground, and turns his head to a bird.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include <cstdio>

namespace {

// A game would cast a ray down from the ankle. This hill rises toward the hero's left.
std::optional<animkiln::Ground> hillside(void* /*context*/, animkiln::Entity /*walker*/,
                                         animkiln::Vec3 ankle) {
  return animkiln::Ground{0.4F * ankle.x, animkiln::normalize(animkiln::Vec3{-0.4F, 1, 0})};
}

animkiln::Result<> walk(const animkiln::Model& model) {
  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, model);
  world.get<animkiln::Animator>(hero).play(*model.clip("walk"));

  animkiln::FootPlanting feet{.pelvis = "hips"};
  feet.legs[0] = {"thigh_l", "shin_l", "foot_l"};
  feet.legs[1] = {"thigh_r", "shin_r", "foot_r"};
  if (auto planted = animkiln::plant_feet(world, hero, feet); !planted) return planted;
  animkiln::set_ground_query(world, hillside);

  const animkiln::Entity bird = world.create();
  world.add<animkiln::Transform>(bird, {.position = {2, 2, 4}});
  const auto watching =
      animkiln::add_ik(world, hero, animkiln::IkGoal::look_at("head", bird, animkiln::radians(70)));
  if (!watching) return watching.error();

  const auto joint = [&](const char* name) {
    return animkiln::world_matrix(world, hero) *
           animkiln::joint_matrices(world, hero)[*model.find_joint(name)];
  };
  for (int second = 1; second <= 4; ++second) {
    for (int frame = 0; frame < 60; ++frame) world.update(1.0 / 60);
    const animkiln::Vec3 gaze = joint("head").column(2);
    std::printf("%d s: ankles at heights %.2f and %.2f, head turned by %.0f degrees\n", second,
                joint("foot_l").position().y, joint("foot_r").position().y,
                animkiln::degrees(std::atan2(gaze.x, gaze.z)));
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  const auto model = bundle ? bundle->model("hero") : bundle.error();
  const auto walked = model ? walk(*model) : model.error();
  if (!walked) std::fprintf(stderr, "%s\n", walked.error().message.c_str());
  return walked ? 0 : 1;
}
