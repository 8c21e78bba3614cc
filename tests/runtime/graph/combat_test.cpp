#include <animkiln/particles.h>
#include <animkiln/trails.h>

#include "tests/runtime/graph/fighter.h"
#include "tests/support/assets.h"

namespace animkiln::test {
namespace {

struct Attacker : Actor {
  Attacker() : Actor(fighter_bundle()) {
    play("fighter");
    must(animator.set_state("attack"));
  }
};

TEST_CASE("combat: a window is open from its start up to its end, and closes as its clip fades") {
  Actor actor(fighter_bundle());
  actor.play("chop");
  actor.run(0.2);
  CHECK(actor.animator.windows() == std::vector<std::string_view>{"swing"});
  actor.run(0.3);
  CHECK(actor.animator.windows() == std::vector<std::string_view>{"cancel"});
  actor.play("idle", {.fade = 1});
  CHECK_FALSE(actor.animator.in_window("cancel"));
  actor.run(0.2);
  REQUIRE(actor.count("hit") == 1);
  CHECK(actor.events.back().text == "dust");
}

TEST_CASE("combat: an early press waits for the window, and what it cancels does not hit") {
  for (const int updates : cuts) {
    Attacker actor;
    actor.animator.trigger("dodge");
    actor.run(0.65, updates);
    CHECK(actor.animator.state() == "dodge");
    CHECK(actor.moved().x == near(lerp(0.65F, 10, 0.25F / 0.4F)));
    CHECK(actor.count("hit") == 0);
    REQUIRE(actor.events.size() == 2);
    CHECK(actor.events[0].name == "raised");
    CHECK(actor.events[1].name == "lowered");
    CHECK(actor.event_times[1] == doctest::Approx(0.4));
  }
}

TEST_CASE("combat: a trigger lapses, and a speed parameter moves the window") {
  for (const auto& [pressed, chains] : {std::pair{0.54, false}, std::pair{0.56, true}}) {
    Attacker actor;
    actor.animator.set("pace", 0.5F);
    actor.run(pressed, 3);
    actor.animator.trigger("attack");
    actor.run(0.5, 4);
    CHECK(actor.count("raised") == (chains ? 2 : 1));
  }
}

TEST_CASE("combat: the game sets a state, with a fade and a time") {
  Attacker actor;
  actor.run(0.1);
  must(actor.animator.set_state("recover", {.fade = 1, .time = 0.1}));
  actor.run(0.1);
  CHECK(actor.moved() == near(Vec3{0.18F, 0, 0.1F}, 1e-3F));
  CHECK(actor.count("lowered") == 1);
  CHECK(actor.animator.set_state("dodeg").error().message.ends_with("did you mean \"dodge\"?"));
}

TEST_CASE("combat: trails and emitters follow a window, and stop when the attack is cancelled") {
  for (const int updates : cuts) {
    Assets assets;
    Actor actor(fighter_bundle());
    actor.play("chop");
    ParticleDesc sparks{.rate = 100, .during = "swing"};
    sparks.lifetime = 10;
    must(start_emitter(actor.world, actor.entity, assets.make<ParticleEffect>(sparks)));
    must(
        start_trail(actor.world, actor.entity,
                    assets.make<Trail>(TrailDesc{.lifetime = 10, .rate = 100, .during = "swing"})));
    actor.play("idle", {.fade = 1, .delay = 0.405});
    actor.run(0.9, updates);
    CHECK(particle_counts(actor.world).spawned == 21);
    // One every hundredth from 0.2 to 0.4, and one where it stopped.
    CHECK(trail_vertex_count(actor.world) == 2 * 22);
  }
}

TEST_CASE("combat: an emitter passes over an event that is too light") {
  Assets assets;
  Actor actor;
  actor.play("walk");
  actor.play("idle", {.fade = 1});
  const ParticleDesc dust{.bursts = {{.count = 3}}, .on_events = {"step"}, .min_weight = 0.5F};
  must(start_emitter(actor.world, actor.entity, assets.make<ParticleEffect>(dust)));
  actor.run(0.9, 9);
  CHECK(actor.count("step") == 2);
  CHECK(particle_counts(actor.world).spawned == 3);
}

}  // namespace
}  // namespace animkiln::test
