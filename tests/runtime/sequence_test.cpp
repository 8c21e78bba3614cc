#include <animkiln/character.h>
#include <animkiln/flipbook.h>
#include <animkiln/particles.h>
#include <animkiln/play.h>
#include <animkiln/sequence.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/math/seeds.h"
#include "tests/runtime/stage.h"
#include "tests/support/allocations.h"
#include "tests/support/rig.h"

using namespace animkiln;
using namespace animkiln::test;

namespace {

Step move_by(Vec3 by, double duration = 1) {
  return step::tween({TweenType::move_by, by, {.duration = duration}});
}
Step move_to(Vec3 to, double duration = 1) {
  return step::tween({TweenType::move_to, to, {.duration = duration}});
}

/// Has the sequence "main", and something of each kind for it to use.
Result<Bundle> bundle_of(std::vector<Step> steps, std::vector<Step> inner = {}) {
  BundleBuilder builder;
  TestRig rig = stick_figure();
  const auto reach = [](float time, RigPose& pose) { pose.joints[stick::hand].position.x += time; };
  rig.clips = {
      {.name = "reach", .duration = 2, .motion = reach, .events = {{0.5, "grab"}}},
      {.name = "walk", .motion = reach, .loop = LoopMode::loop, .events = {{0.5, "step"}}}};
  rig.add_to(builder);
  PropertyClipDesc slide = slide_clip();
  slide.events = {{0.5, "half"}};
  SplineDesc shaky = arc_spline();
  shaky.random = {.reflect = true, .jitter = 1};
  builder.add("slide", encode(slide));
  builder.add("coin", encode(FlipbookDesc{.columns = 5}));
  builder.add("dust", encode(ParticleDesc{.rate = 10, .lifetime = 100, .speed = 0}));
  builder.add("line", encode(line_spline()));
  builder.add("arc", encode(arc_spline()));
  builder.add("shaky", encode(shaky));
  builder.add("inner", encode(SequenceDesc{std::move(inner)}));
  builder.add("main", encode(SequenceDesc{std::move(steps)}));
  return builder.finish();
}

struct Running : Stage {
  explicit Running(std::vector<Step> steps, std::vector<Step> inner = {})
      : bundle(must(bundle_of(std::move(steps), std::move(inner)))),
        entity(spawn_model(world, must(bundle.model("rig")))) {}

  Result<> start(const SequenceOptions& options = {}) {
    return run_sequence(world, entity, must(bundle.find<Sequence>("main")), options);
  }
  Vec3 here() const { return place(entity); }

  Bundle bundle;
  Entity entity;
};

/// Steps that move the entity one after another, beside events and waits.
std::vector<Step> random_steps(detail::SeededRandom& random, int depth = 0) {
  std::vector<Step> steps;
  for (int i = 0; i < 6 - 2 * depth; ++i) {
    const double seconds = static_cast<double>(random.bits() % 8) / 10;
    const Vec3 place{random.signed_unit(), random.signed_unit(), random.signed_unit()};
    const TweenOptions timing{.duration = seconds, .delay = 0.05, .ease = Ease::out_back};
    const Step choices[] = {
        step::wait(seconds),
        step::event("e" + std::to_string(random.bits() % 100)),
        step::follow("shaky", {.duration = seconds, .ease = Ease::in_quad, .face = true}),
        step::tween({TweenType::move_by, place, timing}),
        step::tween({TweenType::move_to, place, timing}),
        step::tween({TweenType::scale_by, place, timing}),
        step::play("slide", {.speed = 2}),
        step::play("reach", {.fade = 0.1, .speed = 4}),
        step::parallel(
            {step::in_turn({step::wait(seconds), step::event("aside")}),
             step::in_turn(depth < 2 ? random_steps(random, depth + 1) : std::vector<Step>{})})};
    steps.push_back(choices[random.bits() % std::size(choices)]);
  }
  return steps;
}

}  // namespace

TEST_CASE("sequence: a step's spare time goes to the next, across any number of them") {
  for (const int updates : {1, 3, 60}) {
    Running stage({step::follow("line"), step::event("hit"), step::wait(0.5), move_by({2, 0, 0}),
                   move_to({2, 4, 3}, 2), step::event("done")});
    must(stage.start());
    stage.run(3, updates);
    CHECK(stage.here() == near(Vec3{2, 1, 3}));
    CHECK(stage.events() == "!line hit !move_by");
    CHECK(*sequence_time(stage.world, stage.entity) == doctest::Approx(3));
    stage.run(1.5, updates);
    CHECK(stage.events() == "!line hit !move_by !move_to done !main");
    CHECK_FALSE(sequence_time(stage.world, stage.entity));
  }
}

TEST_CASE("sequence: a time within a microsecond is reached, and an event says when it was") {
  Running stage({step::wait(1), step::event("now", 7), step::wait(1), step::event("later")});
  must(stage.start());
  stage.run(1, 10);
  REQUIRE(stage.events() == "now");
  CHECK(stage.world.events()[0].value == 7);
  CHECK(stage.world.events()[0].clip == "main");
  stage.run(1.25);
  CHECK(stage.world.events()[0].time == 2);
  CHECK(stage.world.events()[0].age == doctest::Approx(0.25));
}

TEST_CASE("sequence: parallel steps nest, and end with the last of them") {
  Running stage(
      {step::parallel({move_by({1, 0, 0}), step::event("first"),
                       step::in_turn({step::wait(1),
                                      step::parallel({move_by({0, 2, 0}, 2), step::wait(0.5)})})}),
       step::event("after")});
  must(stage.start());
  stage.run(2);
  CHECK(stage.here() == near(Vec3{1, 1, 0}));
  CHECK(stage.events() == "first !move_by");
  stage.run(1);
  CHECK(stage.events() == "first !move_by !move_by after !main");
}

TEST_CASE("sequence: a play lasts as long as its clip, and each clip starts on time") {
  for (const int updates : {1, 50}) {
    Running stage({step::play("coin"), step::play("slide", {.speed = 2}), step::play("reach"),
                   step::play("reach", {.speed = -1, .time = 1.5}), step::event("done")});
    must(stage.start());
    stage.run(0.5 + 0.5 + 2 + 0.25, updates);
    CHECK(stage.world.get<Sprite>(stage.entity).frame == 4);
    CHECK(stage.here() == near(Vec3{1, 0, 0}));
    CHECK(joint_matrices(stage.world, stage.entity)[stick::hand].position().x == near(2.25F));
    std::sort(stage.log.begin(), stage.log.end());
    CHECK(stage.events() == "!coin !reach !slide grab half");
    stage.run(1.24);
    CHECK(sequence_time(stage.world, stage.entity));
    stage.run(0.01);
    CHECK_FALSE(sequence_time(stage.world, stage.entity));
  }
}

TEST_CASE("sequence: what loops takes no time, unless the step has a duration") {
  Step timed = step::play("walk");
  timed.duration = 2;
  Running stage({step::follow("line"),
                 step::tween({TweenType::move_by, {1, 0, 0}, {.loop = LoopMode::loop}}),
                 step::play("walk"), step::event("on"), timed});
  must(stage.start());
  stage.run(2.9);
  CHECK(stage.events() == "!line on step step");
  stage.run(1.1);
  CHECK(stage.here() == near(Vec3{3, 0, 3}));
  CHECK_FALSE(sequence_time(stage.world, stage.entity));
}

TEST_CASE("sequence: a clip and a follower hand the entity over inside one update") {
  Running stage({step::follow("line"), step::play("slide"), move_by({0, 1, 0})});
  must(stage.start());
  stage.run(1.5);
  CHECK(stage.here() == near(Vec3{0.5F, 0, 0}));
  stage.run(1);
  CHECK(stage.here() == near(Vec3{1, 0.5F, 0}));
  stage.run(5, 3);
  CHECK(stage.here() == near(Vec3{1, 1, 0}));
}

TEST_CASE("sequence: a follower stays landed until the clip after it has begun") {
  for (const double delay : {0.0, 0.5}) {
    Running stage({step::follow("line"), step::play("slide", {.delay = delay})});
    must(stage.start());
    stage.run(1, 10);
    CHECK(stage.here() == Vec3{0, 0, 3});
    stage.run(0.75);
    CHECK(stage.here().x == near(0.75F - static_cast<float>(delay)));
  }
}

TEST_CASE("sequence: nothing happens after a destroy, in any branch or clip") {
  for (const int updates : {1, 40}) {
    Running stage({step::play("walk"), step::play("slide", {.loop = LoopMode::loop}),
                   step::parallel({step::in_turn({step::wait(1), step::destroy()}),
                                   step::in_turn({step::wait(2), step::event("never")})}),
                   step::event("nor this")});
    must(stage.start());
    stage.run(4, updates);
    CHECK_FALSE(stage.world.alive(stage.entity));
    std::sort(stage.log.begin(), stage.log.end());
    CHECK(stage.events() == "!main half step");
  }
}

TEST_CASE("sequence: a burst and the end of an emitter happen where and when their steps do") {
  for (const int updates : {1, 7, 60}) {
    CAPTURE(updates);
    Running stage(
        {step::follow("line", {.duration = 0.95}), step::burst("dust", 5), step::destroy()});
    must(stage.start());
    must(start_emitter(stage.world, stage.entity, must(stage.bundle.find<ParticleEffect>("dust"))));
    stage.run(2, updates);

    std::size_t from_the_burst = 0;
    const std::size_t count = kill_particles(stage.world, std::nullopt, [&](const Particle& each) {
      const auto born = static_cast<float>(2 - each.age);
      CHECK(each.position == near(Vec3{0, 0, 3 * born / 0.95F}));
      from_the_burst += born > 0.94F ? 1 : 0;
      return true;
    });
    CHECK(from_the_burst == 5);
    CHECK(count == 15);
  }
}

TEST_CASE("sequence: a burst stays where its step was, though the entity moves on") {
  for (const int updates : {1, 7, 60}) {
    Running stage({move_by({1, 0, 0}, 0.5), step::burst("dust", 1), move_by({0, 4, 0})});
    stage.entity = stage.entity_at();
    must(stage.start());
    stage.run(1, updates);
    CHECK(list_particles(stage.world, stage.entity).at(0).position == near(Vec3{1, 0, 0}));
  }
}

TEST_CASE("sequence: a follower sees where its target's steps took it, and where they lost it") {
  for (const int updates : {1, 7, 60}) {
    Running stage({move_by({1, 0, 8}, 0.25), move_by({1, 0, 0}, 0.25), step::destroy()});
    must(stage.start());
    const Entity missile = stage.entity_at();
    must(follow(stage.world, missile, must(stage.bundle.find<Spline>("arc")),
                {.target = stage.entity}));
    stage.run(1, updates);
    CHECK(stage.place(missile) == near(Vec3{2, 0, 8}));
  }
}

TEST_CASE("sequence: it homes on entities given in code, even one that is lost before its step") {
  Running stage({step::wait(1), step::follow("arc")});
  const Entity target = stage.entity_at({4, 0, 8});
  must(stage.start({.source = stage.entity_at({4, 0, 0}), .target = target}));
  stage.run(0.5);
  stage.world.destroy(target);
  stage.run(1);
  CHECK(stage.here() == near(Vec3{4, 1.5F, 4}));
}

TEST_CASE("sequence: speed scales every step, a delay passes first, and speed 0 holds") {
  Running stage({step::event("go"), step::follow("line"), step::play("slide")});
  must(stage.start({.speed = 0}));
  stage.run(5);
  must(stage.start({.speed = 2, .delay = 1}));
  stage.run(0.9);
  CHECK(stage.log.empty());
  stage.run(0.35);
  CHECK(stage.here() == near(Vec3{0, 0, 1.5F}));
  stage.run(0.375);
  CHECK(stage.here() == near(Vec3{0.25F, 0, 0}));

  stop_sequence(stage.world, stage.entity);
  stage.run(5);
  CHECK(stage.events() == "go !line half !slide");
}

TEST_CASE("sequence: one that is played by another runs in its place") {
  Running stage({step::play("inner"), step::play("inner"), step::event("done")},
                {move_by({1, 0, 0}), step::event("in")});
  must(play(stage.world, stage.entity, stage.bundle, "main"));
  stage.run(2);
  CHECK(stage.here() == near(Vec3{2, 0, 0}));
  CHECK(stage.events() == "!move_by in !move_by in done !main");
}

TEST_CASE("sequence: the trace has each step's start and end at its very time") {
  Running stage({step::wait(0.25), step::parallel({step::follow("line"), step::event("hit")})});
  must(stage.start());
  stage.run(0.125);
  CHECK(sequence_trace(stage.world).empty());
  trace_sequences(stage.world);
  stage.run(10);

  std::string told;
  for (const StepTrace& row : sequence_trace(stage.world)) {
    CHECK(row.entity == stage.entity);
    CHECK(row.sequence == "main");
    CHECK(row.depth == (row.step > 1 ? 1 : 0));
    told += (row.phase == StepPhase::start ? "+" : "-") + std::string(type_name(row.type)) + ":" +
            std::string(row.name) + "@" + std::to_string(std::lround(row.time * 100)) + " ";
  }
  CHECK(told ==
        "-wait:@25 +parallel:@25 +follow:line@25 +event:hit@25 -event:hit@25 "
        "-follow:line@125 -parallel:@125 ");
}

TEST_CASE("sequence: a step that cannot do its work is traced, and the rest go on") {
  const PropertyClipDesc mistyped{.tracks = {{"transform.position", {.keys = {{0, 1.0F}}}}}};
  BundleBuilder builder;
  builder.add("bad", encode(mistyped));
  builder.add("main", encode(SequenceDesc{{step::play("bad"), step::event("on")}}));
  Stage stage;
  trace_sequences(stage.world);
  must(play(stage.world, stage.entity_at(), must(builder.finish()), "main"));
  stage.run(1);
  CHECK(sequence_trace(stage.world)[1].phase == StepPhase::failed);
  CHECK(stage.events() == "on !main");
}

TEST_CASE("sequence: mistakes are refused when it is built or started") {
  CHECK(says(bundle_of({step::wait(-1)}).error(), "duration"));
  CHECK(says(bundle_of({step::event("")}).error(), "name"));
  CHECK(says(bundle_of({step::follow("line", {.duration = std::nan("")})}).error(), "finite"));
  Step deep = step::wait(1);
  for (std::size_t i = 0; i < max_sequence_depth; ++i) deep = step::parallel({deep});
  CHECK(says(bundle_of({deep}).error(), "deep"));

  CHECK(says(Running({step::follow("lien")}).start().error(), "\"line\""));
  CHECK(says(Running({step::play("slid")}).start().error(), "\"slide\""));
  CHECK(says(Running({step::play("inner")}, {step::play("main")}).start().error(), "cycle"));
  CHECK(says(Running({}).start({.speed = -1}).error(), "speed"));

  Running stage({step::play("reach")});
  CHECK(says(play(stage.world, stage.entity_at(), stage.bundle, "main").error(), "model"));
  CHECK(says(play(stage.world, stage.entity_at(), stage.bundle, "reach").error(), "model"));
  const Spline line = must(stage.bundle.find<Spline>("line"));
  CHECK(says(play(stage.world, stage.entity, line).error(), "cannot be played"));
}

TEST_CASE("sequence: one long update equals many short ones") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    detail::SeededRandom random(seed);
    const std::vector<Step> steps = random_steps(random);
    const double seconds = 0.013 + static_cast<double>(random.bits() % 400) / 100;
    const int updates = 2 + static_cast<int>(random.bits() % 90);

    Running whole(steps);
    Running cut(steps);
    for (Running* stage : {&whole, &cut}) {
      must(stage->start({.source = stage->entity_at({1, 2, 3}), .target = stage->entity_at()}));
      stage->run(seconds, stage == &cut ? updates : 1);
      std::sort(stage->log.begin(), stage->log.end());
    }
    const Transform& expected = cut.world.get<Transform>(cut.entity);
    const Transform& got = whole.world.get<Transform>(whole.entity);
    CHECK(got.position == near(expected.position));
    CHECK(got.rotation == near(expected.rotation, 1e-3F));
    CHECK(got.scale == near(expected.scale));
    CHECK(joint_matrices(whole.world, whole.entity)[stick::hand].position() ==
          near(joint_matrices(cut.world, cut.entity)[stick::hand].position()));
    CHECK(whole.events() == cut.events());
  }
}

TEST_CASE("sequence: a reload keeps its clock, and stops it if a step's asset has gone") {
  Running stage({step::event("a"), step::wait(2), step::event("b"), step::wait(9)});
  must(stage.start());
  stage.run(1);
  const Bundle fresh =
      must(bundle_of({step::event("a"), step::wait(1.5), step::event("c"), step::wait(9)}));
  must(stage.world.reload(stage.bundle, fresh));
  stage.run(0.5);
  CHECK(stage.events() == "a c");

  must(stage.world.reload(fresh, must(bundle_of({step::wait(2), step::follow("gone")}))));
  CHECK_FALSE(sequence_time(stage.world, stage.entity));
}

TEST_CASE("sequence: a destroy that a reload puts in the past still happens") {
  Running stage({step::wait(5), step::destroy()});
  must(stage.start());
  stage.run(2);
  must(stage.world.reload(stage.bundle, must(bundle_of({step::wait(1), step::destroy()}))));
  stage.run(0.1);
  CHECK_FALSE(stage.world.alive(stage.entity));
}

TEST_CASE("sequence: a restore replays the same bits, and a second run allocates nothing") {
  Running stage({step::follow("shaky", {.face = true}), step::event("hit"), step::play("slide"),
                 move_by({1, 2, 3}), step::play("reach", {.fade = 0.2}), step::wait(1)});
  must(stage.start({.target = stage.entity_at({0, 0, 9})}));
  stage.run(0.3);
  std::vector<std::byte> snapshot;
  stage.world.save(snapshot);
  const auto play_on = [&] {
    for (int i = 0; i < 290; ++i) stage.world.update(1.0 / 60);
  };
  std::vector<std::byte> first;
  play_on();
  stage.world.save(first);

  must(stage.world.restore(snapshot));
  const std::size_t before = allocation_count();
  play_on();
  CHECK(allocation_count() == before);
  stage.world.save(snapshot);
  CHECK(snapshot == first);
}
