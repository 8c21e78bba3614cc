#include <animkiln/ik.h>
#include <animkiln/pass.h>
#include <animkiln/tween.h>

#include <array>

#include "tests/runtime/graph/actor.h"
#include "tests/support/allocations.h"

namespace animkiln::test {
namespace {

/// Slides along +X at the parameter "slide", in metres a second.
struct Slide {
  static constexpr PassStage stage = PassStage::root_motion;

  void run(const PassContext& context, RootMotion& motion) const {
    motion.translation.x += context.parameter("slide") * static_cast<float>(context.dt);
  }
};

/// Moves the spine along +Z by the seconds that it has run.
struct Drift {
  static constexpr PassStage stage = PassStage::local;
  double seconds = 0;

  void run(const PassContext& context, LocalPose pose) {
    seconds += context.dt;
    Transform spine = pose.joint(stick::spine);
    spine.position.z += static_cast<float>(seconds);
    pose.set_joint(stick::spine, spine);
  }
};

/// Shows the hand where it was three poses ago. Its state is larger than a node's may be.
struct Echo {
  static constexpr PassStage stage = PassStage::model;
  Name name = "hand";
  std::size_t joint = 0;
  std::size_t runs = 0;
  double seconds = 0;
  std::array<Vec3, 2048> history{};

  Result<> bind(const Model& model) {
    const std::optional<std::size_t> found = model.find_joint(name);
    if (!found) return Error{"no such joint"};
    joint = *found;
    return {};
  }
  void run(const PassContext& context, std::span<Matrix> pose) {
    seconds += context.dt;
    const Vec3 now = history[runs] = pose[joint].position();
    if (runs >= 3) move_joint(context.model, pose, joint, history[runs - 3] - now);
    ++runs;
  }
};

struct WithPasses : Actor {
  explicit WithPasses(WorldOptions options = {}) : Actor(actor_bundle(), options) {
    must(register_pass<Slide>(world, "slide"));
    must(register_pass<Drift>(world, "drift"));
    must(register_pass<Echo>(world, "echo"));
  }
};

TEST_CASE("pass: the root-motion stage moves the entity, also beside a tween") {
  for (const int updates : cuts) {
    WithPasses actor;
    must(add_pass<Slide>(actor.world, actor.entity));
    actor.animator.set("slide", 3);
    actor.play("stride");
    actor.run(0.5, updates);
    CHECK(actor.transform().position == near(Vec3{1.5F, 0, 1}));
    must(move_by(actor.world, actor.entity, {0, 1, 0}, {.duration = 0.25}));
    actor.run(0.5, updates);
    CHECK(actor.transform().position == near(Vec3{3, 1, 2}));
    remove_pass<Slide>(actor.world, actor.entity);
    actor.run(0.5, updates);
    CHECK(actor.transform().position == near(Vec3{3, 1, 3}));
  }
}

TEST_CASE("pass: the local stage edits the blended pose, and children follow") {
  WithPasses actor;
  must(add_pass<Drift>(actor.world, actor.entity));
  actor.run(0.25);
  CHECK(actor.moved() == near(Vec3{0, 0, 0.25F}));
  actor.play("walk");
  actor.run(0.5, 5);
  CHECK(actor.moved() == near(Vec3{0.5F, 0, 0.75F}));
  CHECK(actor.moved(stick::foot) == near(Vec3{}));
}

TEST_CASE("pass: the model stage follows the local stage, and precedes the hook") {
  WithPasses actor;
  Vec3 hooked;
  const auto hook = [](void* seen, Entity, const Model&, std::span<Matrix> pose) {
    *static_cast<Vec3*>(seen) = pose[stick::hand].position();
  };
  set_pose_hook(actor.world, actor.entity, hook, &hooked);
  must(add_pass<Echo>(actor.world, actor.entity));
  must(add_pass<Drift>(actor.world, actor.entity));
  actor.play("walk");
  actor.run(0.8, 8);
  CHECK(actor.moved() == near(Vec3{0.5F, 0, 0.5F}));
  CHECK(hooked == joint_matrices(actor.world, actor.entity)[stick::hand].position());
}

TEST_CASE("pass: its time step covers the updates without a pose") {
  WithPasses actor;
  must(add_pass<Echo>(actor.world, actor.entity));
  must(add_pass<Drift>(actor.world, actor.entity));
  actor.animator.set_pose_interval(0);
  actor.run(0.75, 3);
  actor.animator.set_pose_interval(1);
  actor.run(0.25);
  CHECK(find_pass<Echo>(actor.world, actor.entity)->runs == 1);
  CHECK(find_pass<Echo>(actor.world, actor.entity)->seconds == 1);
  CHECK(find_pass<Drift>(actor.world, actor.entity)->seconds == 1);
}

TEST_CASE("pass: a snapshot holds its state, and who has it") {
  WithPasses actor;
  std::vector<std::byte> before;
  std::vector<std::byte> during;
  actor.play("walk");
  actor.world.save(before);
  must(add_pass<Echo>(actor.world, actor.entity));
  must(add_pass<Drift>(actor.world, actor.entity));
  actor.run(0.5, 5);
  actor.world.save(during);
  actor.run(0.2, 2);
  const Vec3 first = actor.moved();

  must(actor.world.restore(before));
  CHECK(find_pass<Echo>(actor.world, actor.entity) == nullptr);
  actor.run(0.5);
  CHECK(actor.moved() == near(Vec3{0.5F, 0, 0}));

  must(actor.world.restore(during));
  actor.run(0.2, 2);
  CHECK(actor.moved() == first);
}

TEST_CASE("pass: threads change no result, and a steady update allocates nothing") {
  const auto hands = [](WorldOptions options) {
    WithPasses actor(options);
    std::vector<Entity> crowd;
    for (int i = 0; i < 300; ++i) {
      const Entity entity =
          crowd.emplace_back(spawn_model(actor.world, must(actor.bundle.model("rig"))));
      must(actor.world.get<Animator>(entity).play(actor.asset("far"), {.speed = 0.5F}));
      if (i % 2 == 0) must(add_pass(actor.world, entity, Drift{static_cast<double>(i)}));
      if (i % 3 != 0) must(add_pass<Echo>(actor.world, entity));
    }
    actor.world.destroy(crowd[4]);
    actor.run(0.5, 2);
    const std::size_t allocations = allocation_count();
    actor.run(0.75, 3);
    CHECK(allocation_count() == allocations);
    std::vector<Vec3> places;
    for (std::size_t i = 5; i < crowd.size(); ++i) {
      places.push_back(joint_matrices(actor.world, crowd[i])[stick::hand].position());
      const float drift = i % 2 != 0 ? 0 : static_cast<float>(i) + (i % 3 != 0 ? 0.5F : 1.25F);
      CHECK(places.back() == near(Vec3{11, 2.5F, drift}, 1e-3F));
    }
    return places;
  };
  ThreadPool pool(3);
  CHECK((hands({}) == hands({pool.parallel_for()})));
}

TEST_CASE("pass: a reload binds it again, and it waits while its joint is missing") {
  WithPasses actor;
  must(add_pass<Echo>(actor.world, actor.entity));
  TestRig rig = actor_rig();
  rig.joints[stick::hand].name = "paw";
  const Bundle without = actor_bundle(rig);
  must(actor.world.reload(actor.bundle, without));
  actor.run(0.1);
  CHECK(find_pass<Echo>(actor.world, actor.entity)->runs == 0);

  rig.joints[stick::head].name = "hand";
  must(actor.world.reload(without, actor_bundle(rig)));
  actor.run(0.1);
  CHECK(find_pass<Echo>(actor.world, actor.entity)->runs == 1);
  CHECK(find_pass<Echo>(actor.world, actor.entity)->joint == stick::head);
}

TEST_CASE("pass: what is refused changes nothing") {
  Actor actor;
  const auto says = [](const Result<>& result, const char* words) {
    return result.error().message.find(words) != std::string::npos;
  };
  CHECK(says(add_pass<Echo>(actor.world, actor.entity), "register_pass"));
  must(register_pass<Echo>(actor.world, "echo"));
  CHECK(says(register_pass<Echo>(actor.world, "again"), "registered already"));
  CHECK(says(register_pass<Drift>(actor.world, "echo"), "taken"));
  CHECK(says(add_pass<Echo>(actor.world, actor.world.create()), "has no model"));
  must(add_pass<Echo>(actor.world, actor.entity));
  CHECK(says(add_pass(actor.world, actor.entity, Echo{.name = "tail"}), "no such joint"));
  CHECK(find_pass<Echo>(actor.world, actor.entity)->joint == stick::hand);
}

}  // namespace
}  // namespace animkiln::test
