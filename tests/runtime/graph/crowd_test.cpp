#include <animkiln/hierarchy.h>
#include <hwy/targets.h>

#include <utility>

#include "tests/runtime/graph/actor.h"
#include "tests/support/allocations.h"

namespace animkiln::test {
namespace {

using Bytes = std::vector<std::byte>;

struct Wobble {
  float angle = 0;

  void steer(Steering& steering) { angle += static_cast<float>(steering.dt); }
  void pose(const Model& /*model*/, LocalPose pose) const { pose.morphs()[0] = angle; }
};

Bundle jumper_bundle(const TestRig& rig, const ControllerDesc& controller = jumper(0.3)) {
  return actor_bundle(rig, [&](BundleBuilder& builder) { builder.add("it", encode(controller)); });
}

/// Characters that use every feature, and a game that steers them by the frame's number alone.
struct Game : Actor {
  explicit Game(WorldOptions options = {}) : Actor(jumper_bundle(actor_rig()), options) {
    register_node<Wobble>(world, "wobble");
    for (std::size_t i = 0; i < 200; ++i) {
      Animator& added = world.get<Animator>(spawn_model(world, must(bundle.model("rig"))));
      must(added.play(assets[i % assets.size()], {.time = 0.01 * i}));
      added.set_pose_interval(i % 4);
      if (i % 7 != 0) continue;
      const Node wobble = must(added.graph().add_custom(Wobble{}));
      must(added.graph().connect(wobble, must(added.graph().add(asset("kick")))));
      must(added.play_layer(0, wobble, {.weight = 0.5F}));
    }
  }

  /// Returns a digest of the events and voices, in their order.
  double play_frames(int first, int end) {
    double digest = 0;
    for (int frame = first; frame < end; ++frame) {
      Draws dice{static_cast<std::uint64_t>(frame)};
      world.each<Animator>([&](Entity each, Animator& animator) {
        animator.set("speed", dice.real(0, 2));
        if (dice.below(4) == 0) animator.trigger("jump");
        if (each.index % 3 == 0)
          animator.play(assets[(frame + each.index) % assets.size()], {.fade = 0.7});
      });
      world.update(0.1);
      for (const Event& event : world.events())
        digest = digest / 1.01 + event.entity.index + event.age;
      for (const Voice& voice : voices(world))
        digest = digest / 1.01 + voice.entity.index + voice.time;
    }
    return digest;
  }

  Bytes snapshot() const {
    Bytes bytes;
    world.save(bytes);
    return bytes;
  }

  std::vector<Asset> assets{asset("it"), asset("veer"), asset("move"), asset("sing"), asset("it")};
};

TEST_CASE("crowds: characters with different graphs are each posed as they would be alone") {
  const char* const names[] = {"walk", "far", "move", "lean", "kick"};
  const auto start = [&](Actor& actor, Animator animator, std::size_t i) {
    must(animator.play(actor.asset(names[i % 5]), {.time = 0.01 * i}));
    if (i % 3 == 0) must(animator.play(actor.asset("run"), {.fade = 1}));
    if (i % 4 == 0) must(animator.play_layer(0, actor.asset("kick"), {"upper", 0.25F}));
  };
  Actor crowd;
  std::vector<Entity> entities;
  for (std::size_t i = 0; i < 70; ++i) {
    entities.push_back(spawn_model(crowd.world, must(crowd.bundle.model("rig"))));
    start(crowd, crowd.world.get<Animator>(entities[i]), i);
  }
  crowd.run(0.1);
  crowd.world.destroy(entities[3]);
  crowd.run(0.1);
  crowd.world.destroy(crowd.entity);
  for (std::size_t i = 4; i < entities.size(); ++i) {
    Actor alone(crowd.bundle);
    start(alone, alone.animator, i);
    alone.run(0.2, 2);
    CHECK(joint_matrices(crowd.world, entities[i])[stick::hand] ==
          joint_matrices(alone.world, alone.entity)[stick::hand]);
  }
}

TEST_CASE("crowds: threads and SIMD targets change no bit") {
  Game alone;
  const double digest = alone.play_frames(0, 20);
  CHECK(digest > 0);
  ThreadPool pool(3);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Game threaded({pool.parallel_for()});
    CHECK(threaded.play_frames(0, 20) == digest);
    CHECK(threaded.snapshot() == alone.snapshot());
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("crowds: a rollback brings back poses and characters, and replays to the same bits") {
  Game game;
  game.play("walk");
  const Entity sword = game.world.create();
  must(attach(game.world, sword, game.entity, "hand"));
  game.play_frames(0, 7);
  const Bytes start = game.snapshot();
  const Matrix held = world_matrix(game.world, sword);
  const double digest = game.play_frames(7, 20);
  const Bytes end = game.snapshot();

  game.world.destroy(game.entity);
  const Entity intruder = spawn_model(game.world, must(game.bundle.model("rig")));
  must(game.world.restore(start));
  CHECK(model_of(game.world, intruder) == nullptr);
  CHECK(world_matrix(game.world, sword) == held);
  CHECK(game.snapshot() == start);
  CHECK(game.play_frames(7, 20) == digest);
  CHECK(game.snapshot() == end);
}

TEST_CASE("crowds: once warm, fades, transitions, events and rollback allocate nothing") {
  ThreadPool pool(2);
  Game game({pool.parallel_for()});
  Bytes snapshot;
  const auto play_and_roll_back = [&] {
    game.world.save(snapshot);
    game.play_frames(0, 30);
    game.world.restore(snapshot);
  };
  play_and_roll_back();
  const std::size_t before = allocation_count();
  play_and_roll_back();
  CHECK(allocation_count() == before);
}

TEST_CASE("crowds: a controller's first transitions allocate nothing") {
  ControllerDesc desc = jumper(5);
  desc.states[1].play = "move";
  desc.transitions[1] = {"air", "ground", {{"jump"}}, {}, 5};
  Actor actor(desc);
  actor.world.update(0.01);
  const std::size_t before = allocation_count();
  for (int i = 0; i < 20; ++i) {
    actor.animator.trigger("jump");
    actor.world.update(0.1);
  }
  CHECK(allocation_count() == before);
  CHECK(actor.graph.nodes().size() == 2 + 5 * 4);
}

TEST_CASE("crowds: a character with a two-clip blend holds at most 256 bytes beside its output") {
  const Actor actor;
  const Model model = must(actor.bundle.model("rig"));
  const Asset clips[] = {actor.asset("far"), actor.asset("kick")};
  const Asset move = actor.asset("move");
  const std::function<void(Animator)> ways[] = {
      [&](Animator animator) {
        Graph graph = animator.graph();
        const Node mixer = graph.add_mixer();
        for (const Asset& clip : clips) must(graph.connect(mixer, must(graph.add(clip))));
        must(animator.play(mixer));
      },
      [&](Animator animator) {
        must(animator.play(move));
        animator.set("speed", 0.5F);
      }};
  constexpr std::size_t count = 4000;
  for (const auto& start : ways) {
    World world;
    // The first character brings the world's scratch, which all of them share.
    start(world.get<Animator>(spawn_model(world, model)));
    world.update(0.1);
    const std::size_t before = allocated_bytes();
    for (std::size_t i = 0; i < count; ++i) start(world.get<Animator>(spawn_model(world, model)));
    world.update(0.1);
    const std::size_t output =
        model.joint_count() * sizeof(Matrix) + model.morph_count() * sizeof(float);
    CHECK((allocated_bytes() - before) / count - output <= 256);
  }
}

TEST_CASE("reload: a clip keeps its phase, also in a snapshot from before") {
  Actor actor;
  actor.play("walk");
  actor.run(0.5);
  Bytes snapshot;
  actor.world.save(snapshot);
  TestRig slower = actor_rig();
  slower.clips[1].duration = 4;
  must(actor.world.reload(actor.bundle, actor_bundle(slower)));
  for (int round = 0; round < 2; ++round) {
    actor.world.update(0.1);
    CHECK(actor.moved().x == near(2.1F));
    must(actor.world.restore(snapshot));
  }
}

TEST_CASE("reload: a controller keeps its state, phase and parameters by name") {
  Actor actor(jumper());
  actor.animator.set("speed", 1);
  actor.animator.trigger("jump");
  actor.run(0.5);
  ControllerDesc changed = jumper();
  changed.parameters.push_back({"grip", ParameterType::number, 3});
  changed.states = {{"dive", "kick"}, {"air", "run"}, {"ground", "move"}};
  const Bundle second = jumper_bundle(actor_rig(), changed);
  must(actor.world.reload(actor.bundle, second));
  actor.run(0.1);
  CHECK(actor.animator.state() == "air");
  CHECK(actor.moved() == near(Vec3{0, 0.7F, 0}));
  CHECK(actor.animator.parameter("grip") == 3);
  actor.run(0.25);
  CHECK(actor.moved() == near(Vec3{0.1F, 0, 0}));

  changed.states.pop_back();
  changed.transitions.clear();
  must(actor.world.reload(second, jumper_bundle(actor_rig(), changed)));
  CHECK(actor.animator.state() == "dive");
}

TEST_CASE(
    "reload: what has lost its clip stops where it is, and a layer that lost its mask lifts") {
  for (const char* name : {"walk", "move", "it"}) {
    Actor actor(jumper());
    actor.play(name);
    actor.animator.set("speed", 1);
    actor.run(0.5);
    TestRig fewer = actor_rig();
    fewer.clips.erase(fewer.clips.begin() + 1);
    const Bundle old = std::exchange(actor.bundle, jumper_bundle(fewer));
    must(actor.world.reload(old, actor.bundle));
    actor.run(0.3);
    CHECK_FALSE(actor.animator.playing());
    CHECK(actor.moved() == near(Vec3{0.5F, 0, 0}));
    CHECK_FALSE(actor.animator.play(actor.asset("move")));

    actor.play("far");
    must(actor.animator.play_layer(0, actor.asset("kick"), {"upper"}));
    fewer.masks.clear();
    must(actor.world.reload(actor.bundle, jumper_bundle(fewer)));
    actor.world.update(0.1);
    CHECK(actor.moved() == near(Vec3{10, 0, 0}));
  }
}

TEST_CASE("reload: the skeleton may change, and the model may go") {
  Actor actor;
  actor.play("walk");
  actor.animator.set_pose_interval(100);
  actor.run(0.1);
  Bytes snapshot;
  actor.world.save(snapshot);
  TestRig grown = actor_rig();
  grown.joints.push_back({"finger", stick::hand, {{1, 0, 0}}});
  grown.masks.clear();
  const Bundle second = actor_bundle(grown);
  must(actor.world.reload(actor.bundle, second));
  must(actor.world.restore(snapshot));
  actor.world.update(0.4);
  CHECK(joint_matrices(actor.world, actor.entity).back().position() == near(Vec3{2.5F, 2.5F, 0}));

  grown.name = "other";
  must(actor.world.reload(second, actor_bundle(grown)));
  for (int round = 0; round < 2; ++round) {
    actor.world.update(0.1);
    CHECK(model_of(actor.world, actor.entity) == nullptr);
    CHECK(joint_matrices(actor.world, actor.entity).empty());
    CHECK_FALSE(actor.animator.playing());
    must(actor.world.restore(snapshot));
  }
}

}  // namespace
}  // namespace animkiln::test
