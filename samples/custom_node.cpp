// A game's own node. It tires as it runs: it steers from its first input to its second, and bends
// the spine further forward.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace {

/// Plain data, so that snapshots carry it.
struct Fatigue {
  float level = 0;

  void steer(animkiln::Steering& steering) {
    const float gained = steering.parameter("effort") * static_cast<float>(steering.dt);
    level = std::clamp(level + gained, 0.0F, 1.0F);
    steering.weights[0] = 1 - level;
    steering.weights[1] = level;
  }

  void pose(const animkiln::Model& model, animkiln::LocalPose pose) const {
    const std::optional<std::size_t> spine = model.find_joint("spine");
    if (!spine) return;
    animkiln::Transform joint = pose.joint(*spine);
    joint.rotation =
        joint.rotation * animkiln::from_axis_angle({1, 0, 0}, level * animkiln::radians(35));
    pose.set_joint(*spine, joint);
  }
};

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }
  const animkiln::Model model = *bundle->model("hero");

  animkiln::World world;
  animkiln::register_node<Fatigue>(world, "fatigue");
  const animkiln::Entity hero = animkiln::spawn_model(world, model);
  animkiln::Animator animator = world.get<animkiln::Animator>(hero);

  animkiln::Graph graph = animator.graph();
  const animkiln::Node fatigue = *graph.add_custom(Fatigue{});
  graph.connect(fatigue, *graph.add(*model.clip("run")));
  graph.connect(fatigue, *graph.add(*model.clip("idle")));
  animator.play(fatigue);
  animator.set("effort", 0.25F);

  for (int second = 1; second <= 4; ++second) {
    for (int frame = 0; frame < 60; ++frame) world.update(1.0 / 60);
    const animkiln::Vec3 head =
        animkiln::joint_matrices(world, hero)[*model.find_joint("head")].position();
    std::printf("%d s: fatigue %.2f, head %.2f m forward\n", second,
                graph.custom<Fatigue>(fatigue)->level, head.z);
    for (const animkiln::NodeInfo& node : graph.nodes()) {
      std::printf("  %s%s %s: weight %.2f at %.2f s\n", node.parent ? "  " : "",
                  std::string(kind_name(node.kind)).c_str(), std::string(node.name).c_str(),
                  node.weight, node.time);
    }
  }
}
