#include "tests/runtime/particles/show.h"
#include "tests/support/simd.h"

namespace animkiln::test {
namespace {

TEST_CASE("particles: instances are grouped by material and mesh, and sorted on request") {
  const auto made_of = [](const char* material, const char* mesh) {
    ParticleDesc desc = burst_effect(300);
    desc.shape = {EmitterShape::Type::sphere, 5};
    desc.material = material;
    if (mesh != nullptr) desc.mesh = mesh;
    return desc;
  };
  Show show({{"a", made_of("smoke", nullptr)},
             {"b", made_of("fire", "shard")},
             {"c", made_of("smoke", "quad")},
             {"d", made_of("fire", nullptr)}});
  for (const char* effect : {"b", "c", "d"}) add_emitters(show, effect, 1);
  show.run(1);

  std::vector<ParticleInstance> buffer(2000);
  const Vec3 eye{1, 2, 3};
  const auto batches = fill_particles(show.world, buffer, {.sort_from = eye});
  std::string names;
  for (const ParticleBatch& batch : batches) {
    names.append(batch.material)
        .append("/")
        .append(batch.mesh)
        .append(" " + std::to_string(batch.instances.size()) + ", ");
    for (std::size_t i = 1; i < batch.instances.size(); ++i) {
      REQUIRE(distance(batch.instances[i - 1].position, eye) >=
              distance(batch.instances[i].position, eye));
    }
  }
  CHECK(names == "fire/quad 300, fire/shard 300, smoke/quad 600, ");

  buffer.assign(2000, {});
  const auto cut_short = fill_particles(show.world, std::span(buffer).first(403));
  REQUIRE(cut_short.size() == 2);
  CHECK(cut_short[1].instances.size() == 103);
  CHECK(buffer[402].size > 0);
  CHECK(buffer[403].size == 0);
  CHECK(fill_particles(show.world, {}).empty());
}

TEST_CASE("particles: every SIMD target fills just its part of a buffer, small or large") {
  for (const std::uint32_t count : {1U, 77U, 17'003U}) {
    ParticleDesc desc = burst_effect(count);
    desc.shape = {EmitterShape::Type::sphere, 5};
    ParticleDesc other = burst_effect(3);
    other.material = "later";
    Show show({{"effect", desc}, {"other", other}});
    add_emitters(show, "other", 1);
    add_emitters(show, "effect", count < 100 ? 2 : 0);
    show.run(1);
    // A predicate that kills nothing sees each particle by another road.
    double expected = 0;
    const auto weigh = [](const ParticleInstance& p) {
      return double{p.position.x} + p.size + p.color.a + p.frame;
    };
    kill_particles(show.world, std::nullopt,
                   [&](const Particle& p) { return (expected += weigh(p), false); });

    on_each_simd_target([&] {
      std::vector<ParticleInstance> buffer(particle_counts(show.world).alive + 2, {.frame = 9});
      fill_particles(show.world, std::span(buffer).subspan(1));
      CHECK(buffer.front().frame == 9);
      CHECK(buffer.back().position == Vec3{});
      double total = 0;
      for (std::size_t i = 1; i + 1 < buffer.size(); ++i) total += weigh(buffer[i]);
      CHECK(std::abs(total - expected) < 1e-4);
    });
  }
}

TEST_CASE("particles: billboards face the camera, stretch along velocity, or are off") {
  ParticleInstance particle{.position = {0, 1, 0}, .size = 2, .velocity = {0, 0, 4}, .frame = 5};
  ParticleBatch batch{.stretch = 0.5F, .columns = 4, .rows = 2, .instances = {&particle, 1}};
  // It looks along -X, so its right is -Z.
  const Transform camera{{10, 1, 0}, from_axis_angle({0, 1, 0}, pi / 2)};
  EffectVertex quad[4];
  const auto top_right = [&] {
    REQUIRE(expand_billboards(batch, camera, quad) == 4);
    return quad[2].position;
  };
  CHECK(top_right() == near(Vec3{0, 2, -1}));
  CHECK(quad[0].uv == Vec2{0.25F, 1});
  CHECK(quad[2].uv == Vec2{0.5F, 0.5F});
  particle.rotation = pi / 2;
  CHECK(top_right() == near(Vec3{0, 2, 1}));
  batch.billboard = Billboard::off;
  CHECK(top_right() == near(Vec3{-1, 2, 0}));
  batch.billboard = Billboard::velocity;
  CHECK(top_right() == near(Vec3{0, 2, 2}));
  particle.velocity = {3, 0, 0};
  CHECK(top_right() == near(Vec3{0, 2, -1}));
  CHECK(expand_billboards(batch, camera, std::span(quad).first(3)) == 0);
}

}  // namespace
}  // namespace animkiln::test
