#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include <cstring>
#include <functional>
#include <limits>

#include "tests/runtime/particles/show.h"
#include "tests/support/allocations.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

std::vector<ParticleInstance> instances_of(World& world) {
  std::vector<ParticleInstance> instances(particle_counts(world).alive);
  fill_particles(world, instances);
  return instances;
}

bool same_bits(const std::vector<ParticleInstance>& a, const std::vector<ParticleInstance>& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof a[0]) == 0;
}

std::vector<std::byte> snapshot_of(const World& world) {
  std::vector<std::byte> snapshot;
  world.save(snapshot);
  return snapshot;
}

// A figure whose root moves 1 m along X each second, and steps at 0.3 s of each.
struct Walker {
  explicit Walker(const ParticleDesc& desc) : effects(bundle_of({{"effect", desc}})) {
    TestRig rig = stick_figure();
    rig.clips = {
        {.name = "walk",
         .motion = [](float time, RigPose& pose) { pose.joints[stick::root].position.x = time; },
         .loop = LoopMode::loop,
         .events = {{0.3, "step"}, {0.6, "other"}}}};
    const Bundle bundle = rig.bundle();
    entity = spawn_model(world, must(bundle.model("rig")));
    must(world.get<Animator>(entity).play(must(bundle.clip("walk"))));
  }
  ParticleEffect effect() const { return must(effects.find<ParticleEffect>("effect")); }

  Bundle effects;
  World world;
  Entity entity;
};

TEST_CASE("particles: an emitter reports finished once, when its last particle dies") {
  ParticleDesc desc = burst_effect(3);
  desc.lifetime = 1;
  Show show(desc);
  CHECK(show.run(0.9, 9).finished == 0);
  CHECK(!is_emitting(show.world, show.entity));
  CHECK(show.run(0.1).finished == 1);
  CHECK(show.world.events()[0].name == "effect");
  CHECK(show.run(5, 5).finished == 1);
  CHECK(show.counts() == ParticleCounts{0, 3, 0});

  Show doomed(desc, {.destroy_entity = true});
  CHECK(doomed.run(0.5).world.alive(doomed.entity));
  CHECK(!doomed.run(0.5).world.alive(doomed.entity));
}

TEST_CASE("particles: they outlive a stop, another start and their entity") {
  ParticleDesc desc = steady_effect(10);
  desc.lifetime = 1;
  Show show(desc);
  show.run(0.25);
  SUBCASE("a stop") {
    stop_emitter(show.world, show.entity, 0.2);
    CHECK(show.run(0.5).counts() == ParticleCounts{5, 5, 0});
    CHECK(show.run(1).finished == 1);
  }
  SUBCASE("another start") {
    must(start_emitter(show.world, show.entity, show.effect()));
    CHECK(show.run(0.15).counts() == ParticleCounts{5, 5, 0});
    CHECK(show.run(5).finished == 0);
  }
  SUBCASE("their entity") {
    show.world.destroy(show.entity);
    CHECK(particle_counts(show.run(0.5).world) == ParticleCounts{3, 3, 0});
    CHECK(particle_counts(show.run(1).world) == ParticleCounts{0, 3, 0});
    CHECK(show.finished == 0);
  }
}

TEST_CASE("particles: a burst plays once, at its time, even if its entity goes") {
  ParticleDesc desc = steady_effect(10);
  desc.bursts = {{.count = 5}};
  desc.duration = 0.5;
  desc.loop = true;
  Show show({{"none", idle_effect()}, {"effect", desc}, {"endless", steady_effect(10)}}, {},
            {{1, 2, 3}});
  must(burst(show.world, show.entity, show.effect(), {.delay = 0.25}));
  CHECK(show.run(2).counts().spawned == 10);
  CHECK(show.list()[0].age == doctest::Approx(1.75));
  must(burst(show.world, show.entity, show.effect("endless")));
  CHECK(show.run(5).counts().spawned == 20);

  kill_particles(show.world, std::nullopt, [](const Particle&) { return true; });
  must(burst(show.world, show.entity, show.effect(), {.delay = 1.5, .count = 1}));
  show.world.destroy(show.entity);
  must(burst_at(show.world, {{7, 0, 0}}, show.effect(), {.count = 1}));
  const auto instances = instances_of(show.run(2, 2).world);
  REQUIRE(instances.size() == 2);
  CHECK(instances[0].position == Vec3{1, 2, 3});
  CHECK(instances[1].position == Vec3{7, 0, 0});
  CHECK(show.run(200).finished == 0);
}

TEST_CASE("particles: the counts stay right when a predicate kills") {
  Show show(steady_effect(100));
  add_emitters(show, "effect", 1);
  show.run(0.995);
  const auto is_old = [](const Particle& particle) { return particle.age > 0.3; };
  CHECK(kill_particles(show.world, show.entity, is_old) == 70);
  CHECK(show.counts() == ParticleCounts{30, 100, 0});
  CHECK(show.list().front().age == doctest::Approx(0.295));
  CHECK(kill_particles(show.world, std::nullopt, is_old) == 70);
  stop_emitter(show.world, show.entity);
  CHECK(show.run(100).counts() == ParticleCounts{0, 100, 0});
}

TEST_CASE("particles: they leave a joint that IK moved, in the same update") {
  ParticleDesc desc = idle_effect();
  desc.bursts = {{.time = 0.5, .count = 1}};
  Walker walker(desc);
  must(add_ik(walker.world, walker.entity,
              IkGoal::two_bone({"hip", "knee", "foot"}, Vec3{0, 1, 1}, Vec3{0, 1, 5})));
  must(start_emitter(walker.world, walker.entity, walker.effect(), {.joint = "foot"}));
  walker.world.update(0.5);
  CHECK(list_particles(walker.world, walker.entity).at(0).position == near(Vec3{0, 1, 1}));
}

TEST_CASE("particles: on a new character they set out from its first pose, not from rest") {
  for (const int updates : update_counts) {
    Walker walker(steady_effect(10));
    must(add_ik(walker.world, walker.entity,
                IkGoal::two_bone({"hip", "knee", "foot"}, Vec3{0, 1, 1}, Vec3{0, 1, 5})));
    const Entity boot = walker.world.create();
    must(attach(walker.world, boot, walker.entity, "foot"));
    must(start_emitter(walker.world, boot, walker.effect()));
    for (int i = 0; i < updates; ++i) walker.world.update(0.45 / updates);
    const auto sparks = list_particles(walker.world, boot);
    CHECK(sparks.size() == 5);
    for (const Particle& spark : sparks) CHECK(spark.position == near(Vec3{0, 1, 1}));
  }
}

TEST_CASE("particles: a clip's event fires an effect at its own time") {
  ParticleDesc desc = burst_effect(2);
  desc.on_events = {"step"};
  for (const int updates : update_counts) {
    Walker walker(desc);
    const Entity boot = walker.world.create();
    must(attach(walker.world, boot, walker.entity, "foot"));
    must(start_emitter(walker.world, boot, walker.effect()));
    for (int i = 0; i < updates; ++i) walker.world.update(0.9 / updates);
    const auto first = list_particles(walker.world, boot);
    REQUIRE(first.size() == 2);
    CHECK(first[0].position == near(Vec3{0.3F, 0, 0}, 1e-3F));

    for (int i = 0; i < updates; ++i) walker.world.update(2.0 / updates);
    const auto all = list_particles(walker.world, boot);
    REQUIRE(all.size() == 6);
    CHECK(all[2].age == doctest::Approx(1.6));
    stop_emitter(walker.world, boot);
    walker.world.update(2);
    CHECK(particle_counts(walker.world, boot).spawned == 6);
  }
}

TEST_CASE("particles: threads change nothing") {
  const auto play = [](const WorldOptions& threads) {
    NamedEffects effects = busy_effects();
    effects.emplace_back("large", steady_effect(30'000)).second.max_particles = 50'000;
    Show show(effects, {}, {}, threads);
    add_emitters(show, "rocket", 300);
    add_emitters(show, "large", 1);
    show.run(1.5, 10);
    return std::pair(instances_of(show.world), snapshot_of(show.world));
  };
  ThreadPool pool(3);
  const auto alone = play({});
  const auto together = play({pool.parallel_for()});
  CHECK(same_bits(alone.first, together.first));
  CHECK(alone.second == together.second);
}

TEST_CASE("particles: a replay from a snapshot gives the same bits") {
  Show show(busy_effects());
  add_emitters(show, "star", 2);
  const auto saved = snapshot_of(show.run(1, 9).world);
  const auto play_on = [&] {
    must(burst(show.world, show.entity, show.effect("star")));
    show.run(1, 7, {1, 0, 0});
    show.world.destroy(show.entity);
    show.run(0.3, 2);
    return std::pair(instances_of(show.world), snapshot_of(show.world));
  };
  const ParticleCounts before = show.counts();
  const auto first = play_on();
  must(show.world.restore(saved));
  CHECK(show.counts() == before);
  const auto second = play_on();
  CHECK(same_bits(first.first, second.first));
  CHECK(first.second == second.second);
}

TEST_CASE("particles: a cosmetic effect is left out of snapshots") {
  ParticleDesc desc = steady_effect(1000);
  desc.cosmetic = true;
  Show show(desc);
  const std::size_t empty_size = snapshot_of(show.world).size();
  const auto saved = snapshot_of(show.run(1).world);
  CHECK(saved.size() == empty_size);

  add_emitters(show, "effect", 1);
  must(show.run(1).world.restore(saved));
  CHECK(show.counts().alive == 2001);
  // The emitter of the entity that the restore took away has stopped.
  CHECK(particle_counts(show.run(1).world).alive == 3001 + 1001);
}

TEST_CASE("particles: a reload keeps them flying, under the new settings") {
  ParticleDesc desc = steady_effect(1);
  desc.speed = 2;
  Show show(desc);
  show.run(1.5);
  const auto saved = snapshot_of(show.world);
  desc.gravity = {0, -10, 0};
  desc.size = 3;
  desc.rate = 2;
  desc.on_death = {"ash", 1};
  const Bundle fresh = bundle_of({{"effect", desc}, {"ash", idle_effect()}});
  must(show.world.reload(show.bundle, fresh));
  CHECK(show.list()[0].position == near(Vec3{0, 0, 3}));
  CHECK(show.run(1).list()[0].position == near(Vec3{0, -5, 5}));
  CHECK(show.list()[0].size == 3);
  CHECK(show.counts().spawned == 4);

  must(show.world.restore(saved));
  CHECK(show.run(1).counts().spawned == 4);
  must(show.world.reload(fresh, bundle_of({{"other", idle_effect()}})));
  CHECK(show.run(1).counts() == ParticleCounts{0, 4, 0});
  CHECK(!is_emitting(show.world, show.entity));
}

TEST_CASE("particles: nothing is allocated once the pools are warm") {
  Show show(busy_effects());
  add_emitters(show, "rocket", 5);
  const ParticleEffect star = show.effect("star");
  std::vector<ParticleInstance> buffer(10'000);
  std::vector<std::byte> snapshot;
  snapshot.reserve(1 << 20);
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      if (frame % 20 == 0) burst(show.world, show.entity, star, {.count = 20, .seed = 1});
      show.world.save(snapshot);
      show.world.restore(snapshot);
      show.world.update(1.0 / 30);
      fill_particles(show.world, buffer, {.sort_from = Vec3{0, 0, 9}});
    }
  };
  play(400);
  const std::size_t before = allocation_count();
  play(200);
  CHECK(allocation_count() == before);
}

TEST_CASE("particles: an emitter takes memory for its particles, not for max_particles") {
  ParticleDesc desc = steady_effect(100);
  desc.lifetime = 1;
  Show show(desc);
  const std::size_t before = allocated_bytes();
  add_emitters(show, "effect", 1000);
  show.run(2, 5);
  CHECK(allocated_bytes() - before <= 64 * 100 * 1000);
}

TEST_CASE("particles: what cannot start is refused, and a NaN pose is ignored") {
  ParticleDesc looped = burst_effect(1);
  looped.on_death = {"loop"};
  ParticleDesc lost = burst_effect(1);
  lost.on_death = {"nowhere"};
  Show show({{"effect", steady_effect(1)}, {"loop", looped}, {"lost", lost}});
  const auto refusal = [&](const char* effect, const EmitterOptions& options = {}) {
    return doctest::String(start_emitter(show.world, show.entity, show.effect(effect), options)
                               .error()
                               .message.c_str());
  };
  CHECK(refusal("loop") == doctest::Contains("cycle"));
  CHECK(refusal("lost") == doctest::Contains("nowhere"));
  CHECK(refusal("effect", {.joint = "hand"}) == doctest::Contains("model"));
  CHECK(!start_emitter(show.world, Entity{}, show.effect()));
  CHECK(!burst_at(show.world, {{not_a_number, 0, 0}}, show.effect()));
  CHECK(show.run(1, 1, {not_a_number, 0, 0}).list().at(1).position == Vec3{});
}

TEST_CASE("particles: an effect with a bad value does not get into a bundle") {
  const std::function<void(ParticleDesc&)> faults[] = {
      [](ParticleDesc& desc) { desc.rate = -1; },
      [](ParticleDesc& desc) { desc.lifetime = -1; },
      [](ParticleDesc& desc) { desc.size = {2, 1}; },
      [](ParticleDesc& desc) { desc.gravity.y = not_a_number; },
      [](ParticleDesc& desc) { desc.color.max.a = not_a_number; },
      [](ParticleDesc& desc) { desc.max_particles = max_particle_pool + 1; },
      [](ParticleDesc& desc) { desc.shape.type = EmitterShape::Type{7}; },
      [](ParticleDesc& desc) { desc.bursts = {{.interval = -1}}; },
      [](ParticleDesc& desc) { desc.ground = {.bounce = 2}; },
      [](ParticleDesc& desc) { desc.columns = 0; },
      [](ParticleDesc& desc) { desc.size_over_life.keys = {{0, Vec3{}}}; }};
  for (const auto& spoil : faults) {
    ParticleDesc desc;
    spoil(desc);
    BundleBuilder builder;
    builder.add("bad", encode(desc));
    CHECK(!builder.finish());
  }
}

TEST_CASE("particles: an effect's settings come back as they went in") {
  for (const auto& [name, desc] : busy_effects()) {
    const Bundle bundle = bundle_of({{name, desc}});
    const ParticleDesc back = must(bundle.find<ParticleEffect>(name)).describe();
    CHECK(back.bursts.at(0).interval == desc.bursts[0].interval);
    CHECK(back.size_over_life.keys.at(1).value == desc.size_over_life.keys[1].value);
    CHECK(encode(back).bytes == encode(desc).bytes);
  }
}

}  // namespace
}  // namespace animkiln::test
