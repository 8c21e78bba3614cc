#include "runtime/src/particles/instances.h"

#include <algorithm>
#include <cstddef>

#include "runtime/src/math/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/particles/instances.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, ParticleBlock::lanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using Quad = hn::CappedTag<float, 4>;
using V = hn::Vec<Floats>;
using W = hn::Vec<Words>;

constexpr std::size_t lanes = hn::MaxLanes(Floats());
constexpr std::size_t quad_lanes = hn::MaxLanes(Quad());
constexpr std::size_t block_lanes = ParticleBlock::lanes;

static_assert(offsetof(ParticleInstance, size) == 12 &&
                  offsetof(ParticleInstance, velocity) == 16 &&
                  offsetof(ParticleInstance, rotation) == 28,
              "instances are written four floats at a time");

// Table look-ups go a particle at a time, four floats wide, which is quicker than gathering. The
// rest goes a particle to a lane. This holds a few blocks between the two.
struct Stage {
  static constexpr std::size_t size = 64;

  alignas(64) float age[size];
  alignas(64) float lifetime[size];
  alignas(64) std::int32_t row[size];
  alignas(64) float within[size];
  alignas(64) float shade[size];
  alignas(64) float place[size][4];  ///< Position and size; at first, what the velocity curve adds.
  alignas(64) float motion[size][4];  ///< Velocity and rotation; likewise.
};

struct Vec3s {
  V x, y, z;
};

HWY_INLINE V splat(float value) { return hn::Set(Floats(), value); }

HWY_INLINE W draw_word(W key, Draw what) {
  W x = key + hn::Set(Words(), salt(what));
  x = hn::Xor(x, hn::ShiftRight<16>(x)) * hn::Set(Words(), scramble_first);
  x = hn::Xor(x, hn::ShiftRight<15>(x)) * hn::Set(Words(), scramble_second);
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

HWY_INLINE V share_of(W half) {
  return hn::ConvertTo(Floats(), hn::BitCast(Ints(), half)) * splat(half_word_scale);
}
HWY_INLINE V high_share(W word) { return share_of(hn::ShiftRight<16>(word)); }
HWY_INLINE V low_share(W word) { return share_of(hn::And(word, hn::Set(Words(), 0xFFFFU))); }

HWY_INLINE V between(Between<float> range, V share) {
  return splat(range.min) + splat(range.max - range.min) * share;
}

// As in trajectory.cpp.
struct DragFactors {
  V kept, carried, pulled;
};

// One series gives both e^-x and, for small x, the quotients that would lose their digits.
HWY_INLINE DragFactors drag_factors(float drag, V time) {
  const V one = splat(1);
  if (drag == 0) return {one, time, time * time * splat(0.5F)};
  const V x = time * splat(drag);
  const V bounded = hn::Min(x, splat(80));
  const auto halvings = hn::NearestInt(bounded * splat(1.44269504F));
  const V r = bounded - hn::ConvertTo(Floats(), halvings) * splat(0.693147181F);
  const V r2 = r * r;
  const V series = (splat(1.0F / 2) - r * splat(1.0F / 6)) +
                   r2 * ((splat(1.0F / 24) - r * splat(1.0F / 120)) +
                         r2 * (splat(1.0F / 720) - r * splat(1.0F / 5040)));
  const V first = one - r * series;
  const V power = hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::Set(Ints(), 127) - halvings));
  const V kept = (one - r * first) * power;

  const auto is_small = r == x;
  const V inverse_drag = splat(1 / std::max(drag, 1e-20F));
  const V carried = hn::IfThenElse(is_small, time * first, (one - kept) * inverse_drag);
  return {kept, carried,
          hn::IfThenElse(is_small, time * time * series, (time - carried) * inverse_drag)};
}

HWY_INLINE void find_ages(const ParticleRun& run, const ParticleBlock* blocks, std::size_t count,
                          Stage& stage) {
  const double now = run.now;
  for (std::size_t first = 0; first < count; first += block_lanes) {
    const double* births = blocks[first / block_lanes].birth;
    for (std::size_t i = 0; i < block_lanes; ++i)
      stage.age[first + i] = static_cast<float>(now - births[i]);
  }
  const auto [shortest, longest] = run.species->desc.lifetime;
  const Between<float> lifetimes(static_cast<float>(std::max(shortest, time_epsilon)),
                                 static_cast<float>(std::max(longest, time_epsilon)));
  for (std::size_t i = 0; i < count; i += lanes) {
    const W key = hn::Load(Words(), blocks[i / block_lanes].key + i % block_lanes);
    const V age = hn::Max(hn::Load(Floats(), stage.age + i), splat(0));
    const V lifetime = between(lifetimes, high_share(key));
    const V place = hn::Min(age / lifetime, splat(1)) * splat(life_steps);
    // The nudge counts a step of a curve as reached when only rounding falls short of it.
    const auto row = hn::ConvertTo(Ints(), hn::Min(place + splat(1e-4F), splat(life_steps - 1)));
    hn::Store(age, Floats(), stage.age + i);
    hn::Store(lifetime, Floats(), stage.lifetime + i);
    hn::Store(row, Ints(), stage.row + i);
    hn::Store(hn::Max(place - hn::ConvertTo(Floats(), row), splat(0)), Floats(), stage.within + i);
    hn::Store(high_share(draw_word(key, Draw::color)), Floats(), stage.shade + i);
  }
}

HWY_INLINE auto load_quad(const void* floats, std::size_t part) {
  return hn::LoadU(Quad(), static_cast<const float*>(floats) + part);
}

HWY_INLINE void store_quad(hn::Vec<Quad> value, void* floats, std::size_t part) {
  hn::StoreU(value, Quad(), static_cast<float*>(floats) + part);
}

HWY_INLINE void find_drifts(const Species& species, std::size_t count, Stage& stage) {
  const DriftRow* rows = species.drift.data();
  for (std::size_t i = 0; i < count; ++i) {
    const DriftRow& row = rows[stage.row[i]];
    const auto within = hn::Set(Quad(), stage.within[i]);
    for (std::size_t part = 0; part < 4; part += quad_lanes) {
      const auto start = load_quad(&row.velocity, part);
      const auto velocity = start + load_quad(&row.change, part) * within;
      const auto travel = load_quad(&row.travel, part) +
                          (start + velocity) * (within * hn::Set(Quad(), 0.5F / life_steps));
      store_quad(travel * hn::Set(Quad(), stage.lifetime[i]), stage.place[i], part);
      store_quad(velocity, stage.motion[i], part);
    }
  }
}

HWY_INLINE Vec3s load_rows(const float (&rows)[3][block_lanes], std::size_t lane) {
  return {hn::Load(Floats(), rows[0] + lane), hn::Load(Floats(), rows[1] + lane),
          hn::Load(Floats(), rows[2] + lane)};
}

HWY_INLINE Vec3s load_staged(const float* quads) {
  Vec3s v;
  V unused;
  hn::LoadInterleaved4(Floats(), quads, v.x, v.y, v.z, unused);
  return v;
}

HWY_INLINE Vec3s add(const Vec3s& a, const Vec3s& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec3s times(const Vec3s& v, V k) { return {v.x * k, v.y * k, v.z * k}; }
HWY_INLINE Vec3s splat(Vec3 v) { return {splat(v.x), splat(v.y), splat(v.z)}; }

HWY_INLINE Vec3s turned(const Matrix& m, const Vec3s& v) {
  return add(add(times(splat(m.column(0)), v.x), times(splat(m.column(1)), v.y)),
             times(splat(m.column(2)), v.z));
}

HWY_INLINE void find_motions(const Species& species, const Matrix* space,
                             const ParticleBlock* blocks, std::size_t count, Stage& stage) {
  const ParticleDesc& desc = species.desc;
  const Vec3s gravity = splat(desc.gravity);
  const bool drifts = !species.drift.empty();
  for (std::size_t i = 0; i < count; i += lanes) {
    const ParticleBlock& block = blocks[i / block_lanes];
    const std::size_t lane = i % block_lanes;
    const V age = hn::Load(Floats(), stage.age + i);
    const DragFactors drag = drag_factors(
        desc.drag, hn::Max(age - hn::Load(Floats(), block.launch_age + lane), splat(0)));
    const Vec3s launched = load_rows(block.velocity, lane);
    Vec3s position = add(load_rows(block.origin, lane),
                         add(times(launched, drag.carried), times(gravity, drag.pulled)));
    Vec3s velocity = add(times(launched, drag.kept), times(gravity, drag.carried));
    if (drifts) {
      position = add(position, load_staged(stage.place[i]));
      velocity = add(velocity, load_staged(stage.motion[i]));
    }
    if (desc.ground) {
      const V ground = splat(desc.ground->height);
      velocity.y = hn::IfThenZeroElse(position.y < ground, velocity.y);
      position.y = hn::Max(position.y, ground);
    }
    if (space != nullptr) {
      position = add(turned(*space, position), splat(space->position()));
      velocity = turned(*space, velocity);
    }

    const W key = hn::Load(Words(), block.key + lane);
    const W turn = draw_word(key, Draw::turn);
    const V size = between(desc.size, low_share(key));
    const V rotation =
        between(desc.rotation, high_share(turn)) + between(desc.spin, low_share(turn)) * age;
    hn::StoreInterleaved4(position.x, position.y, position.z, size, Floats(), stage.place[i]);
    hn::StoreInterleaved4(velocity.x, velocity.y, velocity.z, rotation, Floats(), stage.motion[i]);
  }
}

// Meanwhile it asks for the blocks of the next stage, as many bytes a particle as a block holds.
HWY_INLINE void write_out(const Species& species, const Stage& stage, std::size_t count,
                          const ParticleBlock* next, ParticleInstance* HWY_RESTRICT out) {
  const LookRow* rows = species.look.data();
  const Color lowest = species.desc.color.min;
  const Color spread = species.desc.color.max - lowest;
  for (std::size_t i = 0; i < count; ++i) {
    prefetch(reinterpret_cast<const char*>(next) + i * (sizeof(ParticleBlock) / block_lanes));
    const LookRow& row = rows[stage.row[i]];
    const float within = stage.within[i];
    for (std::size_t part = 0; part < 4; part += quad_lanes) {
      const auto own =
          load_quad(&lowest, part) + load_quad(&spread, part) * hn::Set(Quad(), stage.shade[i]);
      const auto curve = load_quad(&row.color, part) +
                         load_quad(&row.color_change, part) * hn::Set(Quad(), within);
      store_quad(load_quad(stage.place[i], part), &out[i], part);
      store_quad(load_quad(stage.motion[i], part), &out[i], 4 + part);
      store_quad(own * curve, &out[i].color, part);
    }
    out[i].size = stage.place[i][3] * (row.size + row.size_change * within);
    out[i].frame = static_cast<std::uint32_t>(
        static_cast<std::int32_t>(row.frame + row.frame_change * within));
  }
}

void write_runs(const ParticleRun* runs, std::size_t run_count) {
  Stage stage;
  for (std::size_t index = 0; index < run_count; ++index) {
    const ParticleRun& run = runs[index];
    const Species& species = *run.species;
    const Matrix space = run.space != nullptr ? to_matrix(*run.space) : Matrix{};
    for (std::size_t first = 0; first < run.count; first += Stage::size) {
      const std::size_t count = std::min(run.count - first, Stage::size);
      const std::size_t padded = (count + block_lanes - 1) / block_lanes * block_lanes;
      const ParticleBlock* blocks = run.blocks + first / block_lanes;
      const ParticleBlock* next = first + count < run.count
                                      ? blocks + Stage::size / block_lanes
                                      : runs[std::min(index + 1, run_count - 1)].blocks;
      find_ages(run, blocks, padded, stage);
      if (!species.drift.empty()) find_drifts(species, padded, stage);
      find_motions(species, run.space != nullptr ? &space : nullptr, blocks, padded, stage);
      write_out(species, stage, count, next, run.out + first);
    }
  }
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {
HWY_EXPORT(write_runs);
}

void write_instances(std::span<const ParticleRun> runs) {
  HWY_DYNAMIC_DISPATCH(write_runs)(runs.data(), runs.size());
}

}  // namespace animkiln::detail
#endif
