#include <animkiln/ik.h>
#include <animkiln/pass.h>
#include <animkiln/saved_state.h>

#include <cstring>

#include "tests/runtime/graph/fighter.h"
#include "tests/support/reseal.h"

namespace animkiln::test {
namespace {

/// What a player does at a moment, by the seed alone.
void act(Actor& actor, std::uint64_t seed) {
  Draws draws{seed};
  Animator animator = actor.animator;
  const PlayOptions change{.fade = draws.between(0, 0.4),
                           .inertial = draws.below(2) == 0,
                           .sync = draws.below(2) == 0,
                           .mute_outgoing = draws.below(2) == 0};
  const std::function<void()> choices[] = {
      [&] { animator.trigger("attack"); },
      [&] { animator.trigger("attack"); },
      [&] { animator.trigger("dodge"); },
      [&] { animator.trigger("kick"); },
      [&] { animator.set("speed", draws.real(0, 2)); },
      [&] { animator.set("pace", draws.real(0.5F, 2)); },
      [&] { must(animator.set_state(draws.below(2) == 0 ? "attack" : "ready", change)); },
      [&] {
        must(animator.play_layer(1, actor.asset("talk"), {.mask = "mouth", .fade_out = 0.3},
                                 change));
      },
      [&] {
        must(animator.play_layer(2, actor.asset("spin"), {"upper", 0.5F, LayerSpace::model, 0.2},
                                 change));
      },
      [&] { must(set_morph(actor.world, actor.entity, "face/smile", 1, draws.real(0, 1))); },
  };
  choices[draws.below(std::size(choices))]();
}

struct Brawler : Actor {
  Brawler() : Actor(fighter_bundle()) {
    play("fighter");
    must(animator.play_layer(0, asset("kicker"), {"upper"}));
    must(add_ik(world, entity, IkGoal::look_at("head", Vec3{1, 3, 1})));
  }
};

bool have_same_bits(const Actor& a, const Actor& b) {
  const std::span pose = std::as_bytes(joint_matrices(a.world, a.entity));
  return std::ranges::equal(pose, std::as_bytes(joint_matrices(b.world, b.entity))) &&
         std::ranges::equal(morph_weights(a.world, a.entity), morph_weights(b.world, b.entity)) &&
         a.animator.curve("glow") == b.animator.curve("glow") &&
         std::ranges::equal(a.world.events(), b.world.events(), {}, &Event::name, &Event::name);
}

TEST_CASE("gameplay: one long update equals many short ones") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    INFO("seed ", seed);
    Brawler coarse, fine;
    Draws draws{seed};
    for (std::uint64_t step = 0; step < 12; ++step) {
      const double seconds = draws.between(0.02, 0.9);
      for (Brawler* actor : {&coarse, &fine}) act(*actor, seed * 1000 + step);
      coarse.run(seconds);
      fine.run(seconds, 23);
      REQUIRE(coarse.animator.state() == fine.animator.state());
      REQUIRE(coarse.moved() == near(fine.moved(), 1e-3F));
      REQUIRE(coarse.animator.curve("glow") == near(fine.animator.curve("glow"), 1e-3F));
      REQUIRE(coarse.animator.windows() == fine.animator.windows());
      REQUIRE(std::ranges::equal(coarse.events, fine.events, {}, &Event::name, &Event::name));
    }
  }
}

TEST_CASE("saved state: a character that is saved at any moment plays on with the same bits") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    INFO("seed ", seed);
    Brawler server;
    auto client = std::make_unique<Brawler>();
    Draws draws{seed};
    for (std::uint64_t step = 0; step < 60; ++step) {
      for (Actor* actor : {&server, client.get()}) act(*actor, seed * 1000 + step);
      if (draws.below(3) == 0) {
        client = std::make_unique<Brawler>();
        client->run(draws.between(0, 1));
        must(load_character(client->world, client->entity,
                            must(save_character(server.world, server.entity))));
      }
      const double seconds = draws.between(0, 0.2);
      for (Actor* actor : {&server, client.get()}) actor->run(seconds);
      REQUIRE(have_same_bits(server, *client));
    }
  }
}

TEST_CASE("saved state: a controller in mid-fade with a layer takes at most 256 bytes") {
  Actor actor(fighter_bundle());
  actor.play("fighter");
  actor.animator.set("speed", 0.3F);
  actor.animator.set("pace", 1.3F);
  actor.animator.trigger("dodge");
  must(actor.animator.play_layer(0, actor.asset("talk"), {"upper", 0.7F}));
  actor.run(0.1);
  must(actor.animator.set_state("ready", {.fade = 1}));
  actor.run(0.1);
  CHECK(must(save_character(actor.world, actor.entity)).size() <= 256);
}

TEST_CASE("saved state: inertial transitions that start at one moment keep their order") {
  Actor server(fighter_bundle()), client(fighter_bundle());
  const PlayOptions change{.fade = 0.3, .delay = 0.1, .inertial = true};
  server.play("spin");
  must(server.animator.play_layer(0, server.asset("chop"), {"upper", 0.6F}));
  must(server.animator.play_layer(0, server.asset("twist"), {"upper", 0.6F}, change));
  server.play("far", {.fade = 0.7, .delay = 0.1, .inertial = true});
  must(load_character(client.world, client.entity,
                      must(save_character(server.world, server.entity))));
  for (Actor* each : {&server, &client}) each->run(0.2);
  CHECK(have_same_bits(server, client));
}

TEST_CASE("saved state: a trigger keeps its age for a controller that has yet to play") {
  for (const double age : {0.1, 5.0}) {
    Actor server(fighter_bundle()), client(fighter_bundle());
    server.play("idle");
    server.animator.trigger("attack");
    server.run(age);
    client.run(1);
    must(load_character(client.world, client.entity,
                        must(save_character(server.world, server.entity))));
    client.play("fighter");
    client.run(0.05);
    CHECK(client.animator.state() == (age < 0.25 ? "attack" : "ready"));
  }
}

TEST_CASE("saved state: what has changed or gone is treated as after a reload") {
  Brawler old;
  must(old.animator.set_state("attack"));
  old.run(0.5);
  const std::vector<std::byte> state = must(save_character(old.world, old.entity));

  TestRig slower = fighter_rig();
  std::ranges::find(slower.clips, "chop", &RigClip::name)->duration = 2;
  Actor stretched(fighter_bundle(slower));
  must(load_character(stretched.world, stretched.entity, state));
  CHECK(stretched.animator.state() == "attack");
  CHECK(stretched.animator.time() == doctest::Approx(1));

  Actor peaceful(fighter_bundle(fighter_rig(), {.states = {{"rest", "far"}}}));
  must(load_character(peaceful.world, peaceful.entity, state));
  peaceful.run(0.1);
  CHECK(peaceful.animator.state() == "rest");
  CHECK(peaceful.moved().x == near(10.0F));

  Actor bare;
  must(load_character(bare.world, bare.entity, state));
  CHECK_FALSE(bare.animator.playing());
}

TEST_CASE("saved state: a clip of a second bundle is told from the model's own of that name") {
  TestRig armed = actor_rig();
  armed.clips[0].motion = [](float, RigPose& pose) { pose.joints[stick::hand].position.y += 3; };
  const Bundle weapon = armed.bundle();
  Actor server, client;
  must(server.animator.play(must(weapon.clip("idle"))));
  must(load_character(client.world, client.entity,
                      must(save_character(server.world, server.entity)), {&weapon, 1}));
  client.run(0.1);
  CHECK(client.moved().y == near(3.0F));
}

struct Counter {
  static constexpr PassStage stage = PassStage::model;
  int updates = 0;
  void run(const PassContext& /*context*/, std::span<Matrix> /*pose*/) { ++updates; }
};

TEST_CASE("saved state: a game's pass comes along, and must be registered") {
  Actor server, client;
  must(register_pass<Counter>(server.world, "counter"));
  must(add_pass<Counter>(server.world, server.entity));
  server.run(1, 5);
  const std::vector<std::byte> state = must(save_character(server.world, server.entity));
  CHECK(load_character(client.world, client.entity, state).error().message.find("register") !=
        std::string::npos);
  must(register_pass<Counter>(client.world, "counter"));
  must(load_character(client.world, client.entity, state));
  client.run(1);
  CHECK(find_pass<Counter>(client.world, client.entity)->updates == 6);
}

TEST_CASE("saved state: damaged bytes are refused and change nothing, and forged ones do no harm") {
  Brawler source, target;
  for (std::uint64_t step = 0; step < 9; ++step) {
    act(source, step);
    source.run(0.05);
  }
  const std::vector<std::byte> state = must(save_character(source.world, source.entity));
  const std::vector<std::byte> before = must(save_character(target.world, target.entity));
  for (std::size_t at = 0; at < state.size(); ++at) {
    CHECK_FALSE(load_character(target.world, target.entity, std::span(state).first(at)));
    for (const int bit : {0, 2, 6, 7}) {
      std::vector<std::byte> damaged = state;
      damaged[at] ^= std::byte{1} << bit;
      REQUIRE_FALSE(load_character(target.world, target.entity, damaged));
      const bool accepted = load_character(target.world, target.entity, resealed(damaged)).ok();
      REQUIRE((accepted || must(save_character(target.world, target.entity)) == before));
      if (!accepted) continue;
      target.world.update(0.3);
      must(load_character(target.world, target.entity, before));
    }
  }
}

}  // namespace
}  // namespace animkiln::test
