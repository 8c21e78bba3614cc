#include <array>

#include "tests/runtime/graph/actor.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

/// Moves its weight from its first input to its second, at the pace of a parameter.
struct Slider {
  double position = 0;

  void steer(Steering& steering) {
    position += steering.dt * steering.parameter("pace");
    steering.weights[0] = static_cast<float>(1 - position);
    steering.weights[1] = static_cast<float>(position);
  }
};

/// Doubles the hand's reach. Its state spans several cells.
struct Stretcher {
  std::array<float, 20> reaches{};
  int poses = 0;

  void pose(const Model& model, LocalPose pose) {
    Transform hand = pose.joint(*model.find_joint("hand"));
    reaches[poses++ % reaches.size()] = hand.position.x;
    hand.position.x *= 2;
    pose.set_joint(stick::hand, hand);
  }
};

struct Mixed : Actor {
  Mixed() {
    must(graph.connect(mixer, walk, 3));
    must(graph.connect(mixer, run_clip, 1));
    must(animator.play(mixer));
  }

  Node mixer = graph.add_mixer();
  Node walk = add("walk");
  Node run_clip = add("run", {.speed = 0.5F});
};

TEST_CASE("graph: a mixer shares by weight, and each input keeps its own time") {
  Mixed actor;
  actor.graph.seek(actor.walk, 0.3);
  actor.run(0.5);
  CHECK(actor.moved() == near(Vec3{0.8F * 0.75F, 0.5F * 0.25F, 0}));
  CHECK(actor.animator.time() == Approx(0.8));
  // Run's step at 0.3 s into the update comes before walk's at 0.4 s.
  REQUIRE(actor.events.size() == 2);
  CHECK(actor.events[0].clip == "run");
  CHECK(actor.events[0].weight == 0.25F);
}

TEST_CASE("graph: inputs, weights and speeds change while it runs") {
  Mixed actor;
  actor.graph.set_weight(actor.walk, 0);
  actor.graph.set_speed(actor.mixer, 0.5F);
  actor.run(0.5);
  CHECK(actor.moved() == near(Vec3{0, 0.25F, 0}));
  CHECK(actor.events.empty());
  CHECK(actor.graph.time(actor.walk) == Approx(0.25));

  actor.graph.disconnect(actor.run_clip);
  actor.run(0.5);
  CHECK(actor.moved() == near(Vec3{}));
  CHECK(actor.graph.time(actor.run_clip) == Approx(0.125));
  must(actor.graph.connect(actor.mixer, actor.add("far")));
  actor.run(0);
  CHECK(actor.moved() == near(Vec3{10, 0, 0}));

  actor.graph.remove(actor.mixer);
  CHECK_FALSE(actor.graph.contains(actor.walk));
  CHECK(actor.graph.contains(actor.run_clip));
  CHECK(actor.graph.nodes().empty());
}

TEST_CASE("graph: any node fades to any other, which takes its place and its weight") {
  Mixed actor;
  const Node move = actor.add("move");
  must(actor.graph.crossfade(actor.walk, move, 1));
  actor.run(0.2);
  CHECK(actor.animator.weight("idle") == near(0.75F * 0.2F));
  actor.graph.set_weight(move, 1);
  CHECK(actor.animator.weight("walk") == near(0.5F * 0.8F));
  actor.run(1);
  CHECK_FALSE(actor.graph.contains(actor.walk));
  CHECK(actor.graph.weight(move) == 1);
  CHECK(actor.animator.weight("idle") == 0.5F);
}

TEST_CASE(
    "graph: a kept node outlives its fade, and one that is still fading turns back smoothly") {
  Mixed actor;
  actor.graph.keep(actor.mixer);
  actor.play("far", {.fade = 1});
  actor.run(0.4);
  must(actor.animator.play(actor.mixer, {.fade = 1}));
  CHECK(actor.animator.weight("far") == near(0.4F));
  actor.run(0.25);
  CHECK(actor.animator.weight("far") == near(0.3F));
  actor.play("far");
  actor.run(5);
  CHECK(actor.graph.weight(actor.mixer) == 1);
  must(actor.animator.play(actor.mixer));
  CHECK(actor.animator.node() == actor.mixer);
  CHECK(actor.animator.time() == Approx(0.65));
}

TEST_CASE("graph: a layer can be the input of a mixer") {
  Mixed actor;
  must(actor.graph.add_layer(actor.run_clip, actor.add("kick"), "upper"));
  actor.run(0.4);
  CHECK(actor.moved() == near(Vec3{0.3F, 0, 0.25F}));
  CHECK(actor.moved(stick::foot) == near(Vec3{}));
}

TEST_CASE("graph: it lists its nodes with their parents, weights, times and states") {
  Actor actor(jumper(1));
  must(actor.animator.play_layer(0, actor.asset("kick"), {"upper", 0.5F}));
  actor.animator.set("speed", 0.5F);
  actor.animator.trigger("jump");
  actor.run(0.25);
  const std::vector<NodeInfo> rows = actor.graph.nodes();
  std::string listing;
  for (const NodeInfo& row : rows) {
    listing += (row.parent ? std::to_string(*row.parent) : "") + ">" +
               std::string(kind_name(row.kind)) + ":" + std::string(row.name) + " ";
  }
  REQUIRE(listing ==
          ">layer:upper 0>controller:it 1>crossfade: 2>blend:move 3>clip:idle 3>clip:walk "
          "3>clip:run 2>clip:far 0>clip:kick ");
  CHECK(rows[1].state == "air");
  CHECK(rows[2].time == 0.25);
  CHECK(rows[5].weight == 0.5F);
  CHECK(rows[5].total_weight == 0.375F);
  CHECK(rows[5].time == 0.25);
  CHECK(rows[6].duration == 0.5);
  CHECK(rows[8].weight == 0.5F);

  actor.graph.remove(rows[7].node);
  actor.graph.disconnect(rows[0].node);
  CHECK_FALSE(actor.graph.crossfade(rows[3].node, actor.add("run"), 1));
  CHECK(actor.graph.nodes().size() == rows.size());
}

TEST_CASE("graph: cycles, second uses, bad weights and stale or foreign handles are refused") {
  Mixed actor;
  const Node inner = actor.graph.add_mixer();
  must(actor.graph.connect(actor.mixer, inner, 0));
  CHECK(actor.graph.connect(inner, actor.mixer).error().message.find("cycle") != std::string::npos);
  CHECK_FALSE(actor.graph.connect(inner, inner));
  CHECK_FALSE(actor.graph.add_layer(actor.walk, actor.mixer));
  CHECK_FALSE(actor.graph.crossfade(actor.walk, actor.mixer, 1));
  CHECK_FALSE(actor.graph.connect(inner, actor.walk));
  CHECK_FALSE(actor.animator.play(actor.walk));

  const Node gone = actor.add("far");
  CHECK_FALSE(actor.graph.connect(actor.walk, gone));
  CHECK_FALSE(actor.graph.connect(actor.mixer, gone, NAN));
  actor.graph.remove(gone);
  const Node heir = actor.add("far");
  REQUIRE(heir.index == gone.index);
  CHECK_FALSE(actor.graph.connect(actor.mixer, gone));
  const Entity other = spawn_model(actor.world, must(actor.bundle.model("rig")));
  CHECK_FALSE(actor.graph.contains(actor.world.get<Animator>(other).graph().add_mixer()));
  actor.graph.set_weight(actor.walk, -1);
  actor.graph.set_speed(actor.walk, INFINITY);
  actor.run(0.4);
  CHECK(actor.moved() == near(Vec3{0.3F, 0.1F, 0}));
}

TEST_CASE("graph: it nests to its limit and no deeper") {
  Actor actor;
  Node top = actor.add("far");
  std::size_t depth = 1;
  for (; depth < 100; ++depth) {
    const Result<Node> layer = actor.graph.add_layer(actor.add("idle"), top);
    if (!layer) break;
    top = *layer;
  }
  CHECK(depth == max_graph_depth);
  must(actor.animator.play(top));
  actor.run(0.1);
  CHECK(actor.moved() == near(Vec3{10, 0, 0}));
}

TEST_CASE("custom nodes: one steers its weights before time passes") {
  Actor actor;
  CHECK_FALSE(actor.graph.add_custom(Slider{}));
  register_node<Slider>(actor.world, "slider");
  const Node slider = must(actor.graph.add_custom(Slider{0.1}));
  must(actor.graph.connect(slider, actor.add("idle")));
  must(actor.graph.connect(slider, actor.add("far")));
  must(actor.animator.play(slider));
  actor.animator.set("pace", 2);
  actor.run(0.2, 4);
  CHECK(actor.moved().x == near(5.0F));
  CHECK(actor.graph.custom<Slider>(slider)->position == Approx(0.5));
  CHECK(actor.graph.nodes()[0].name == "slider");
  CHECK_FALSE(actor.graph.custom<Stretcher>(slider));

  actor.graph.set_custom(slider, Slider{NAN});
  actor.run(0.1);
  CHECK(actor.moved().x == near(5.0F));
}

TEST_CASE("custom nodes: one of the largest size keeps all of its state through a snapshot") {
  struct Tally {
    std::array<std::uint8_t, max_node_state> counts{};
    void steer(Steering& /*steering*/) { ++counts.back(); }
  };
  Actor actor;
  register_node<Tally>(actor.world, "tally");
  const Node tally = must(actor.graph.add_custom(Tally{}));
  must(actor.graph.connect(tally, actor.add("idle")));
  must(actor.animator.play(tally));
  actor.run(0.3, 3);
  std::vector<std::byte> snapshot;
  actor.world.save(snapshot);
  actor.run(0.3, 3);
  must(actor.world.restore(snapshot));
  CHECK(actor.graph.custom<Tally>(tally)->counts.back() == 3);
}

TEST_CASE("custom nodes: one reads and writes the pose, unless it has no weight") {
  Mixed actor;
  register_node<Stretcher>(actor.world, "stretcher");
  const Node stretcher = must(actor.graph.add_custom(Stretcher{}));
  must(actor.graph.connect(stretcher, actor.add("far")));
  must(actor.graph.connect(actor.mixer, stretcher, 0));
  actor.run(0.1);
  CHECK(actor.graph.custom<Stretcher>(stretcher)->poses == 0);
  actor.graph.set_weight(stretcher, 4);
  actor.run(0.3, 20);
  CHECK(actor.moved().x == near(21 / 2.0F + 0.4F * 3 / 8));
  CHECK(actor.graph.custom<Stretcher>(stretcher)->reaches.back() == near(11.0F));
}

TEST_CASE("graph: poses stay finite and do not jump under random interrupted fades") {
  // Each of these holds the hand still, within 11 m of any other.
  const char* const names[] = {"idle", "far", "pose", "kick", "move", "lean", "it"};
  constexpr double dt = 0.002;
  constexpr double shortest_fade = 0.2;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Draws dice{seed};
    Actor actor(jumper(shortest_fade));
    for (int update = 0; update < 2000; ++update) {
      const PlayOptions options{.fade = dice.between(shortest_fade, 0.4),
                                .speed = dice.real(-2, 2)};
      const Asset asset = actor.asset(names[dice.below(std::size(names))]);
      // Four fades interrupt each other, which is as deep as they nest, and the last one ends.
      const int phase = update % 500;
      if (phase % 60 == 0 && phase < 240) must(actor.animator.play(asset, options));
      if (phase % 90 == 0 && phase < 300) {
        must(actor.animator.play_layer(0, asset, {"upper", 0.5F}, options));
      }
      if (dice.below(150) == 0) actor.animator.trigger("jump");
      const Vec3 before = actor.moved();
      actor.run(dt);
      INFO("seed ", seed, ", update ", update);
      // A fade of the base or the layer, and one in a controller, may all pull the same way.
      REQUIRE(distance(actor.moved(), before) <= 3 * 11 * dt / shortest_fade);
      float sum = 0;
      for (const ClipWeight& clip : actor.animator.weights()) sum += clip.weight;
      REQUIRE(sum == near(1.0F, 1e-5F));
    }
  }
}

TEST_CASE("graph: any order of edits leaves a sound graph") {
  const char* const names[] = {"walk", "veer", "lean", "move", "it"};
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Draws dice{seed};
    Actor actor(jumper(0.3));
    register_node<Stretcher>(actor.world, "stretcher");
    Graph graph = actor.graph;
    std::array<Node, 8> nodes;
    const auto any = [&]() -> Node& { return nodes[dice.below(nodes.size())]; };
    const auto timing = [&] {
      return PlayOptions{.fade = dice.between(-0.2, 1), .delay = dice.between(-1, 0.5)};
    };
    const std::function<void()> edits[] = {
        [&] { any() = actor.add(names[dice.below(std::size(names))]); },
        [&] { any() = graph.add_mixer(); },
        [&] { any() = must(graph.add_custom(Stretcher{})); },
        [&] { graph.add_layer(any(), any()); },
        [&] { graph.connect(any(), any(), dice.real(-1, 2)); },
        [&] { graph.crossfade(any(), any(), timing().fade); },
        [&] { graph.disconnect(any()); },
        [&] { graph.remove(any()); },
        [&] { graph.keep(any()); },
        [&] { graph.set_weight(any(), dice.real(-1, 2)); },
        [&] { graph.seek(any(), dice.between(-2, 2)); },
        [&] { actor.animator.play(any(), timing()); },
        [&] { actor.animator.play(actor.asset("it"), timing()); },
        [&] { actor.animator.play_layer(dice.below(3), any(), {}, timing()); },
        [&] { actor.animator.clear_layer(dice.below(3), timing().fade); },
        [&] { actor.animator.trigger("jump"); },
        [&] { actor.animator.stop(); },
    };
    for (int step = 0; step < 600; ++step) {
      edits[dice.below(std::size(edits))]();
      if (dice.below(3) == 0) actor.world.update(dice.between(0, 0.2));
      const std::vector<NodeInfo> rows = graph.nodes();
      if (!rows.empty() && dice.below(2) == 0) any() = rows[dice.below(rows.size())].node;
      INFO("seed ", seed, ", step ", step);
      REQUIRE(is_finite(actor.moved()));
      REQUIRE(is_finite(actor.transform()));
      for (const NodeInfo& row : rows) REQUIRE((row.weight >= 0 && row.weight <= 1.0001F));
    }
  }
}

}  // namespace
}  // namespace animkiln::test
