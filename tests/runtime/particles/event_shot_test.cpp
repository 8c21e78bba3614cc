#include <animkiln/play.h>
#include <animkiln/sequence.h>

#include "tests/runtime/graph/actor.h"
#include "tests/runtime/particles/show.h"
#include "tests/support/allocations.h"

namespace animkiln::test {
namespace {

ParticleDesc dust(double lifetime) {
  ParticleDesc desc = burst_effect(4);
  desc.lifetime = lifetime;
  desc.speed = {1, 4};
  desc.shape = {.type = EmitterShape::Type::sphere};
  desc.on_events = {"step"};
  return desc;
}

/// Walks for ever, with a "step" at 0.2 and 0.7 of each second that fires the effect.
struct Dusty : Actor {
  explicit Dusty(const ParticleDesc& desc, const std::vector<Step>& steps = {})
      : Actor(actor_bundle(actor_rig(), [&](BundleBuilder& builder) {
          builder.add("dust", encode(desc));
          ParticleDesc puff = dust(desc.lifetime.max);
          puff.on_events.clear();
          builder.add("puff", encode(puff));
          builder.add("main", encode(SequenceDesc{steps}));
        })) {
    play("walk", {.loop = LoopMode::loop});
    must(start_emitter(world, entity, must(bundle.find<ParticleEffect>("dust"))));
    must(animkiln::play(world, entity, bundle, "main"));
  }
};

TEST_CASE("event shots: a hitch counts those that are over, and makes only the rest") {
  ParticleDesc desc = dust(0.5);
  desc.on_death = {"puff", 1};
  Dusty hitched(desc);
  const std::size_t before = allocation_count();
  hitched.world.update(8 * 3600);
  // The lists of events grow by doubling. An emitter for each of 57,600 steps would take far more.
  CHECK(allocation_count() - before < 200);
  // The last step's dust is alive, and so are the puffs of the one before.
  CHECK(particle_counts(hitched.world, hitched.entity) == ParticleCounts{8, 57'600 * 8 - 4, 0});
  CHECK(particle_counts(hitched.world) == particle_counts(hitched.world, hitched.entity));

  Dusty whole(desc);
  Dusty cut(desc);
  whole.run(10);
  cut.run(10, 600);
  CHECK(particle_counts(whole.world) == particle_counts(cut.world));
  check_same(list_particles(whole.world, whole.entity), list_particles(cut.world, cut.entity));
}

TEST_CASE("event shots: they end in any order without losing the entity's others") {
  Dusty actor(dust(100));
  actor.run(50);
  kill_particles(actor.world, actor.entity,
                 [](const Particle& particle) { return particle.age > 10 && particle.age < 40; });
  actor.run(0.1);
  CHECK(particle_counts(actor.world, actor.entity) == ParticleCounts{160, 400, 0});
  stop_emitter(actor.world, actor.entity);
  actor.run(200);
  CHECK(particle_counts(actor.world, actor.entity) == ParticleCounts{0, 400, 0});
}

TEST_CASE("event shots: random values do not depend on what shares an update") {
  const std::vector<Step> steps = {step::wait(0.33),    step::burst("puff"), step::wait(0.1),
                                   step::event("step"), step::wait(0.4),     step::burst("puff")};
  Dusty whole(dust(100), steps);
  whole.run(1);
  REQUIRE(particle_counts(whole.world).alive == 20);
  for (const int updates : cuts) {
    Dusty cut(dust(100), steps);
    cut.run(1, updates);
    check_same(list_particles(cut.world, cut.entity), list_particles(whole.world, whole.entity));
  }
}

}  // namespace
}  // namespace animkiln::test
