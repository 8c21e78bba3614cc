#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/play.h>
#include <animkiln/player.h>
#include <animkiln/saved_state.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/src/bundle/hash.h"
#include "runtime/src/math/seeds.h"
#include "tests/runtime/whole_world/everything.h"
#include "tests/support/allocations.h"
#include "tests/support/near.h"
#include "tests/support/reseal.h"

using namespace animkiln;
using namespace animkiln::test;

namespace {

constexpr double frame_time = 1.0 / 60;

struct Party {
  explicit Party(std::size_t scenes, std::size_t threads = 1)
      : pool(threads), world({.parallel_for = pool.parallel_for()}) {
    // A snapshot names the last asset that its world has met.
    world.destroy(spawn("shot"));
    for (std::size_t i = 0; i < scenes; ++i) {
      scene = spawn("party", {.transform = Transform{{static_cast<float>(i), 0, 0}}});
    }
  }

  Entity spawn(std::string_view name, const SpawnOptions& options = {}) {
    return must(spawn_scene(world, must(bundle.find<Scene>(name)), options));
  }
  Entity named(Name name) const { return find_entity(world, scene, name); }
  Animator animator(Name name) { return world.get<Animator>(named(name)); }

  void reload(const Bundle& fresh) {
    must(world.reload(bundle, fresh));
    bundle = fresh;
  }

  /// A hash of all that a game can see, in each of the frames.
  std::uint64_t run(int frames) {
    seen = 0;
    for (int frame = 0; frame < frames; ++frame) {
      world.update(frame_time);
      look();
    }
    return seen;
  }

  template <class T>
  void see(std::span<T> values) {
    seen = detail::hash_bytes(std::as_bytes(values), seen);
  }

  void look() {
    see(world.pool<Transform>().components());
    see(world.pool<Sprite>().components());
    for (const Entity character : world.pool<Animator>().entities()) {
      see(joint_matrices(world, character));
      see(morph_weights(world, character));
    }
    for (const Event& event : world.events()) {
      see(std::span(event.name));
      see(std::span(&event.entity, 1));
      see(std::span(&event.age, 1));
    }
    for (const Voice& voice : voices(world)) see(std::span(&voice.time, 1));
    for (const ParticleBatch& batch : fill_particles(world, particles)) {
      if (hashes_particles) see(batch.instances);
    }
    for (const TrailStrip& strip : fill_trails(world, ribbons, {0, 0, -5})) see(strip.vertices);
  }

  Bundle bundle = everything();
  ThreadPool pool;
  World world;
  Entity scene;
  std::vector<ParticleInstance> particles = std::vector<ParticleInstance>(20'000);
  std::vector<EffectVertex> ribbons = std::vector<EffectVertex>(20'000);
  std::uint64_t seen = 0;
  bool hashes_particles = true;
};

/// A game that never rests: it spawns, destroys, fades, reloads and rolls back at random.
class Churn {
 public:
  void update() {
    Entity& slot = scenes_[random_.bits() % scenes_.size()];
    const Entity hero = find_entity(party_.world, slot, "hero");
    const std::uint64_t roll = random_.bits() % 2000;
    if (roll < 20) {
      party_.world.destroy(slot);
      if (has_playables_) slot = party_.spawn("party");
    } else if (roll < 60 && hero && has_playables_) {
      party_.spawn("shot", {.roles = {{"foe", hero}}});
    } else if (roll < 260) {
      fade(hero, {"walk", "run", "move", "fighter"});
      fade(find_entity(party_.world, slot, "slider"), {"slide", "blush", "coin", "slide"});
    } else if (roll < 270) {
      party_.world.destroy(random_.coin() ? hero : find_entity(party_.world, slot, "gem"));
    } else if (roll < 274 || (roll < 400 && !has_playables_)) {
      reload();
    } else if (roll >= 1990) {
      roll_back();
    }
    party_.world.update(static_cast<double>(random_.bits() % 50) / 1000);
  }

  /// What is left once everything has been destroyed and has died down.
  std::size_t entities_after_clearing() {
    for (const Entity scene : scenes_) party_.world.destroy(scene);
    party_.run(300);
    CHECK(particle_counts(party_.world).alive == 0);
    return party_.world.entity_count();
  }

  bool all_finite() {
    const auto transforms = party_.world.pool<Transform>().components();
    return std::all_of(transforms.begin(), transforms.end(),
                       [](const Transform& transform) { return is_finite(transform); });
  }

 private:
  void fade(Entity entity, const std::array<std::string_view, 4>& names) {
    const std::string_view name = names[random_.bits() % names.size()];
    if (entity && has_playables_)
      must(play(party_.world, entity, party_.bundle, name, {.fade = 0.4}));
  }

  // Each is a copy of its own, as a file that is loaded again would be.
  void reload() {
    const std::size_t edition = random_.bits() % editions_.size();
    const std::span<const std::byte> bytes = editions_[edition].bytes();
    party_.reload(must(Bundle::adopt({bytes.begin(), bytes.end()})));
    has_playables_ = edition != 2;
    // Shots whose sequence has gone would stay for ever.
    if (has_playables_) return;
    const auto sprites = party_.world.pool<Sprite>().entities();
    for (const Entity entity : std::vector(sprites.begin(), sprites.end())) {
      party_.world.destroy(entity);
    }
  }

  void roll_back() {
    party_.world.save(snapshot_);
    party_.world.update(0.1);
    must(party_.world.restore(snapshot_));
  }

  Party party_{0};
  const std::array<Bundle, 3> editions_ = {everything(), everything({2, true}),
                                           everything({.playables = false})};
  detail::SeededRandom random_{5};
  std::array<Entity, 4> scenes_{};
  std::vector<std::byte> snapshot_;
  bool has_playables_ = true;
};

}  // namespace

TEST_CASE("whole world: a restore replays the same bits, on one thread or several") {
  // Enough scenes that poses and emitters are split into several tasks.
  Party alone(70);
  const std::uint64_t opening = alone.run(30);
  const std::uint64_t ending = alone.run(90);
  CHECK(opening != ending);
  CHECK(particle_counts(alone.world).alive > 0);
  CHECK_FALSE(alone.named("shot"));

  for (const std::size_t threads : {1, 4}) {
    CAPTURE(threads);
    Party party(70, threads);
    CHECK(party.run(30) == opening);
    std::vector<std::byte> snapshot;
    party.world.save(snapshot);

    // Another future, which the restore must wipe out.
    party.animator("hero").trigger("jump");
    party.spawn("shot");
    party.run(20);
    party.world.destroy(party.scene);
    party.run(50);

    must(party.world.restore(snapshot));
    std::vector<std::byte> again;
    party.world.save(again);
    CHECK(again == snapshot);
    CHECK(party.run(90) == ending);
  }
}

TEST_CASE("whole world: a snapshot of any frame replays the frames after it") {
  Party party(1);
  std::vector<std::byte> snapshot;
  for (int frame = 0; frame < 130; ++frame) {
    CAPTURE(frame);
    party.world.save(snapshot);
    const std::uint64_t ahead = party.run(8);
    must(party.world.restore(snapshot));
    CHECK(party.run(8) == ahead);
    must(party.world.restore(snapshot));
    party.run(1);
  }
}

TEST_CASE("whole world: reloading the same bytes, or damaged ones, changes nothing") {
  Party untouched(2);
  Party party(2);
  // A reload launches each particle afresh from where it is, which rounds.
  untouched.hashes_particles = party.hashes_particles = false;
  for (int round = 0; round < 12; ++round) {
    CAPTURE(round);
    std::vector<std::byte> bytes(party.bundle.bytes().begin(), party.bundle.bytes().end());
    party.reload(must(Bundle::adopt(bytes)));
    bytes[bytes.size() / 2] ^= std::byte{1};
    CHECK_FALSE(party.world.reload(party.bundle, must(Bundle::adopt(bytes))).ok());
    CHECK(party.run(11) == untouched.run(11));
    const ParticleCounts counts = particle_counts(party.world);
    REQUIRE(counts == particle_counts(untouched.world));
    for (std::size_t i = 0; i < counts.alive; ++i) {
      CHECK(party.particles[i].position == near(untouched.particles[i].position));
    }
  }
}

TEST_CASE("whole world: a reload keeps phase, parameters, state and attachments") {
  Party party(1);
  party.run(80);
  const double phase = party.animator("walker").phase();
  const ParticleCounts particles = particle_counts(party.world);
  REQUIRE(party.animator("hero").state() == "air");

  party.reload(everything({.walk_seconds = 2, .extra_joint = true}));
  CHECK(party.animator("hero").state() == "air");
  CHECK(party.animator("hero").parameter("speed") == 0.25F);
  CHECK(particle_counts(party.world) == particles);
  party.run(30);
  CHECK(party.animator("walker").phase() == doctest::Approx(phase + 0.25));
  CHECK(*sequence_time(party.world, party.named("guard")) == doctest::Approx(110 * frame_time));

  const Entity hero = party.named("hero");
  const std::span<const Matrix> joints = joint_matrices(party.world, hero);
  const Matrix& hand = joints[*model_of(party.world, hero)->find_joint("hand")];
  CHECK(joints.size() == 8);
  CHECK(world_matrix(party.world, party.named("sword")).position() ==
        near((world_matrix(party.world, hero) * hand).position()));
}

TEST_CASE("whole world: what loses its asset stops, and the rest goes on") {
  Party party(1);
  party.run(20);
  party.reload(everything({.playables = false}));
  party.run(1);
  const auto transforms = [&] {
    std::vector<Transform> all;
    for (const char* name : {"hero", "walker", "slider", "bird", "guard", "shot"}) {
      all.push_back(party.world.get<Transform>(party.named(name)));
    }
    return all;
  };
  const std::vector<Transform> stopped = transforms();
  const Transform gem = party.world.get<Transform>(party.named("gem"));
  for (int frame = 0; frame < 120; ++frame) {
    party.run(1);
    CHECK(party.world.events().empty());
  }
  CHECK(transforms() == stopped);
  CHECK(party.world.get<Transform>(party.named("gem")) != gem);
  CHECK_FALSE(party.animator("hero").playing());
  CHECK_FALSE(player_status(party.world, party.named("coin"), Player::flipbook));
  CHECK(particle_counts(party.world).alive == 0);
  CHECK(trail_vertex_count(party.world) == 0);
}

TEST_CASE("whole world: steady updates allocate nothing, with snapshots and restores") {
  for (const std::size_t threads : {1, 3}) {
    CAPTURE(threads);
    Party party(3, threads);
    std::vector<std::byte> snapshot;
    snapshot.reserve(1 << 20);
    const auto play_on = [&] {
      for (int second = 0; second < 10; ++second) {
        party.world.save(snapshot);
        party.run(6);
        party.world.restore(snapshot);
        party.run(60);
      }
    };
    play_on();
    const std::size_t before = allocation_count();
    play_on();
    CHECK(allocation_count() == before);
  }
}

TEST_CASE("whole world: memory stays flat through random spawns, fades, reloads and restores") {
  const char* wanted = std::getenv("ANIMKILN_SOAK_UPDATES");
  const long updates = wanted != nullptr ? std::atol(wanted) : 20'000;
  const std::size_t at_start = allocated_bytes();
  Churn churn;
  std::array<std::size_t, 4> peaks{};
  for (std::size_t& peak : peaks) {
    for (long i = 0; i < updates / 4; ++i) {
      churn.update();
      peak = std::max(peak, allocated_bytes() - at_start);
    }
    CHECK(churn.all_finite());
  }
  // Pools grow to the most that was ever alive at once, which creeps up for a while.
  INFO("peak bytes: ", peaks[0], " ", peaks[1], " ", peaks[2], " ", peaks[3]);
  CHECK(peaks[3] <= peaks[1] + peaks[1] / 10);
  CHECK(churn.entities_after_clearing() == 0);
}

TEST_CASE("whole world: saved at any moment, it plays on in a fresh world with the same bits") {
  Party original(2);
  for (const int frames : {0, 1, 7, 23, 40, 61}) {
    original.run(frames);
    original.spawn("shot", {.roles = {{"foe", original.scene}}});
    original.run(frames % 5);
    const std::vector<std::byte> state = must(save_world(original.world));
    Party copy(frames % 2);
    copy.run(3);
    const Bundle bundles[] = {everything({.playables = false}), copy.bundle};
    must(load_world(copy.world, state, bundles));
    CHECK(copy.world.time() == original.world.time());
    CHECK(copy.run(50) == original.run(50));
  }
}

TEST_CASE("whole world: damaged saved state changes nothing, and forged state does no harm") {
  Party source(1);
  source.run(10);
  const std::vector<std::byte> state = must(save_world(source.world));
  int refused = 0;
  for (std::size_t at = 0; at < state.size(); at += 1 + state.size() / 3000) {
    std::vector<std::byte> damaged = state;
    damaged[at] ^= std::byte{1} << (at % 3 == 0 ? 6 : at % 8);
    World world;
    const Entity witness = world.create();
    REQUIRE_FALSE(load_world(world, damaged, {&source.bundle, 1}));
    if (load_world(world, resealed(damaged), {&source.bundle, 1})) {
      world.update(0.4);
    } else {
      REQUIRE((world.alive(witness) && world.entity_count() == 1));
      ++refused;
    }
  }
  CHECK(refused > 0);
}
