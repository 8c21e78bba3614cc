#include "tests/runtime/graph/actor.h"

// "far" holds the hand 10 m along x, below every layer here. "lean" adds 1 m along y.
namespace animkiln::test {
namespace {

struct Aim {
  float weight = 1;

  void steer(Steering& steering) const { steering.weights[0] = weight; }
};

/// Lifts the hand by 1 m along z.
struct Lift {
  void pose(const Model& /*model*/, LocalPose pose) const {
    Transform hand = pose.joint(stick::hand);
    hand.position.z += 1;
    pose.set_joint(stick::hand, hand);
  }
};

struct Layered : Actor {
  explicit Layered(const TestRig& rig = actor_rig()) : Actor(actor_bundle(rig)) {
    register_node<Aim>(world, "aim");
    register_node<Lift>(world, "lift");
    play("far");
  }

  template <class State>
  Node custom(const State& state, const std::vector<Node>& inputs, float weight = 1) {
    const Node node = must(graph.add_custom(state));
    for (const Node input : inputs) must(graph.connect(node, input, weight));
    return node;
  }
  Node layer(Node base, Node overlay, Name mask = {}) {
    return must(graph.add_layer(base, overlay, mask));
  }
  Vec3 hand_under(Node node, const LayerOptions& how = {}) {
    must(animator.play_layer(0, node, how));
    run(0.1);
    return moved();
  }
};

TEST_CASE("additive: a node that only steers is a mixer") {
  Layered actor;
  CHECK(actor.hand_under(actor.custom(Aim{}, {actor.add("lean")})) == near(Vec3{10, 1, 0}));
  CHECK(actor.hand_under(actor.custom(Aim{0}, {actor.add("lean")})) == near(Vec3{10, 0, 0}));
  CHECK(actor.hand_under(actor.custom(Aim{}, {actor.add("lean"), actor.add("pose")})) ==
        near(Vec3{6, 0.5F, 0}));
  const Node nested = actor.custom(Aim{}, {actor.custom(Aim{}, {actor.add("lean")})});
  CHECK(actor.hand_under(nested, {.weight = 0.5F}) == near(Vec3{10, 0.5F, 0}));
}

TEST_CASE("additive: a pose hook's result is of the sort that its inputs are") {
  Layered actor;
  CHECK(actor.hand_under(actor.custom(Lift{}, {actor.add("lean")})) == near(Vec3{10, 1, 1}));
  CHECK(actor.hand_under(actor.custom(Lift{}, {actor.add("lean")}, 0)) == near(Vec3{10, 0, 1}));
  CHECK(actor.hand_under(actor.custom(Lift{}, {actor.add("pose")})) == near(Vec3{2, 0, 1}));
  CHECK(actor.hand_under(actor.custom(Lift{}, {})) == near(Vec3{0, 0, 1}));
  CHECK(actor.hand_under(actor.custom(Lift{}, {actor.add("lean"), actor.add("pose")})) ==
        near(Vec3{6, 0.5F, 0.5F}));
}

TEST_CASE("additive: scale multiplies through a pose hook, whatever the rest scale") {
  TestRig rig = actor_rig();
  rig.joints[stick::hand].rest.scale = {2, 2, 2};
  const auto swell = [](float, RigPose& pose) { pose.joints[stick::hand].scale = {3, 1, 1}; };
  rig.clips.push_back({"swell", 1, swell, LoopMode::loop, true});
  Layered actor(rig);
  actor.hand_under(actor.custom(Lift{}, {actor.add("swell")}));
  CHECK(to_transform(joint_matrices(actor.world, actor.entity)[stick::hand]).scale ==
        near(Vec3{6, 2, 2}, 1e-3F));
}

TEST_CASE("additive: a layer on a layer hides the pose below only where it overrides") {
  Layered actor;
  const auto leans = [&] { return actor.layer(actor.add("lean"), actor.add("lean")); };
  CHECK(actor.hand_under(leans(), {.weight = 0.5F}) == near(Vec3{10, 1, 0}));
  CHECK(actor.hand_under(actor.custom(Lift{}, {leans()})) == near(Vec3{10, 2, 1}));
  CHECK(actor.hand_under(actor.layer(actor.graph.add_mixer(), leans())) == near(Vec3{10, 2, 0}));
  CHECK(actor.hand_under(actor.layer(actor.add("pose"), actor.add("lean"))) == near(Vec3{2, 1, 0}));

  actor.play("kick");
  const Node upper = actor.layer(actor.add("lean"), actor.add("pose"), "upper");
  CHECK(actor.hand_under(upper) == near(Vec3{2, 0, 0}));
  CHECK(actor.moved(stick::foot) == near(Vec3{0, 0, 1}));
}

TEST_CASE("additive: the masks of a layer on a layer multiply") {
  TestRig rig = actor_rig();
  rig.masks.push_back({"half", std::vector<float>(stick::joint_count, 0.5F)});
  Layered actor(rig);
  const Node inner = actor.layer(actor.add("lean"), actor.add("lean"), "half");
  CHECK(actor.hand_under(inner, {.mask = "half"}) == near(Vec3{10, 0.75F, 0}));
}

}  // namespace
}  // namespace animkiln::test
