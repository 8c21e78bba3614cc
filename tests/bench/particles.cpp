// A frame of particles is `World::update` and then `fill_particles`. The update handles births and
// deaths, and the fill works out motion and over-life curves, so neither is the cost alone.
#include <animkiln/bundle_builder.h>
#include <animkiln/particles.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "runtime/src/particles/particle_pool.h"
#include "tests/bench/bench.h"

namespace animkiln::bench {
namespace {

constexpr std::size_t population = 1'000'000;
constexpr std::size_t state_floats =
    sizeof(detail::ParticleBlock) / detail::ParticleBlock::lanes / sizeof(float);
constexpr std::size_t instance_floats = sizeof(ParticleInstance) / sizeof(float);
constexpr double frame = 1.0 / 60;

ParticleDesc spray(std::size_t alive) {
  ParticleDesc desc;
  desc.lifetime = {1.5, 2.5};
  desc.rate = static_cast<double>(alive) / 2;
  desc.max_particles = static_cast<std::uint32_t>(2 * alive);
  desc.prewarm = 3;
  desc.shape = {.type = EmitterShape::Type::cone, .angle = radians(25)};
  desc.speed = {4, 6};
  desc.size = {0.05F, 0.1F};
  desc.spin = {-3, 3};
  desc.color = {{1, 0.8F, 0.4F, 1}, {1, 1, 1, 1}};
  desc.gravity = {0, -9.81F, 0};
  desc.drag = 0.5F;
  desc.size_over_life.keys = {{0, 0.2F}, {0.2, 1}, {1, 0}};
  desc.color_over_life.keys = {{0, Color{}}, {0.5, Color{1, 0.5F, 0, 1}}, {1, Color{1, 0, 0, 0}}};
  return desc;
}

using Mover = void (*)(const float* from, std::size_t count, float* to);

// Loads and stores with next to nothing between: the least that any kernel must do.
void pass_through(const float* from, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; ++i) to[i] = from[i] + 1;
}

// A harder floor: the processor's own copy does not read the lines that it overwrites.
void copy_bytes(const float* from, std::size_t count, float* to) {
  std::memcpy(to, from, count * sizeof(float));
}

class Storm {
 public:
  Storm(std::size_t emitters, std::size_t threads)
      : pool_(threads), world_({pool_.parallel_for()}), instances_(population + population / 20) {
    BundleBuilder builder;
    builder.add("spray", encode(spray(population / emitters)));
    const Bundle bundle = *builder.finish();
    const ParticleEffect effect = *bundle.find<ParticleEffect>("spray");
    for (std::size_t i = 0; i < emitters; ++i) {
      const Entity entity = world_.create();
      world_.add<Transform>(entity, {{static_cast<float>(i), 0, 0}});
      // Staggered, so that the emitters' births do not all fall in the same frames.
      start_emitter(world_, entity, effect, {.delay = static_cast<double>(i % 97) / 97});
    }
    // Until every particle of the prewarm has been replaced, and the pools are well shuffled.
    for (int i = 0; i < 240; ++i) update();
    const std::size_t drawn = fill();
    if (drawn < population - population / 100 || drawn > population + population / 100) {
      throw std::runtime_error("the particles are not a steady million");
    }
  }

  void update() { world_.update(frame); }
  std::size_t fill(const FillOptions& options = {}) {
    return fill_particles(world_, instances_, options).front().instances.size();
  }

  // Reads as many bytes as the particles' state, and writes as many as their instances.
  template <Mover Move>
  void stream() {
    constexpr std::size_t chunk = 8000;
    state_.resize(population * state_floats, 1);
    const ParallelFor threads = pool_.parallel_for();
    const ParallelFor::Task task = [](void* data, std::size_t index, std::size_t /*worker*/) {
      Storm& storm = *static_cast<Storm*>(data);
      auto* out = reinterpret_cast<float*>(&storm.instances_[index * chunk]);
      Move(&storm.state_[index * chunk * state_floats], chunk * state_floats, out);
      std::fill(out + chunk * state_floats, out + chunk * instance_floats, 0.0F);
    };
    threads.run(threads.context, population / chunk, task, this);
  }

 private:
  ThreadPool pool_;
  World world_;
  std::vector<ParticleInstance> instances_;
  std::vector<float> state_;
};

void play_frame(Storm& storm) {
  storm.update();
  storm.fill();
}

Workload against_streaming(std::size_t threads, void (*ours)(Storm&), std::string unit) {
  const auto storm = std::make_shared<Storm>(1, threads);
  return {std::move(unit),
          population,
          [=] { ours(*storm); },
          threads == 1 ? "streaming the same bytes" : "streaming the same bytes, on two threads",
          [=] { storm->stream<pass_through>(); },
          {},
          {},
          threads > 1};
}

const Registration particles("particles", [](const Subject&) {
  return against_streaming(1, play_frame, "particle, updated and filled");
});

const Registration against_memcpy("particles_memcpy", [](const Subject&) {
  const auto storm = std::make_shared<Storm>(1, 1);
  return Workload{"particle, updated and filled", population, [=] { play_frame(*storm); },
                  "memcpy of the same bytes", [=] { storm->stream<copy_bytes>(); }};
});

const Registration two_threads("particles_two_threads", [](const Subject&) {
  return against_streaming(2, play_frame, "particle, updated and filled");
});

const Registration update_alone("particles_update", [](const Subject&) {
  return against_streaming(1, [](Storm& storm) { storm.update(); }, "particle, updated only");
});

const Registration sorted("particles_sorted", [](const Subject&) {
  const auto play_sorted = [](Storm& storm) {
    storm.update();
    storm.fill({.sort_from = Vec3{0, 2, -10}});
  };
  return against_streaming(1, play_sorted, "particle, updated, filled and sorted");
});

const Registration small_emitters("particles_small", [](const Subject&) {
  const auto many = std::make_shared<Storm>(10'000, 1);
  const auto one = std::make_shared<Storm>(1, 1);
  return Workload{"particle, in 10,000 emitters of 100", population, [=] { play_frame(*many); },
                  "one emitter of a million", [=] { play_frame(*one); }};
});

}  // namespace
}  // namespace animkiln::bench
