#include "runtime/src/particles/instances.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/particles/instances.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/particles/load_store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

using namespace instances;

static_assert(offsetof(ParticleInstance, size) == 12 &&
                  offsetof(ParticleInstance, velocity) == 16 &&
                  offsetof(ParticleInstance, rotation) == 28 &&
                  offsetof(ParticleInstance, frame) == offsetof(ParticleInstance, color) + 16,
              "instances are written four floats at a time");

HWY_INLINE W draw_word(W key, Draw what) {
  W x = key + hn::Set(Words(), salt(what));
  x = hn::Xor(x, hn::ShiftRight<16>(x)) * hn::Set(Words(), scramble_first);
  x = hn::Xor(x, hn::ShiftRight<15>(x)) * hn::Set(Words(), scramble_second);
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

// From 0 up to 1, out of some bits of a word.
template <int Low, int Bits>
HWY_INLINE V share(W word) {
  const W bits = hn::And(hn::ShiftRight<Low>(word), hn::Set(Words(), (1U << Bits) - 1));
  return hn::ConvertTo(Floats(), hn::BitCast(Ints(), bits)) * all(1.0F / (1 << Bits));
}

// Adding this rounds a float of less than 2^22 to a whole number, which its low bits then hold. A
// conversion would take four more steps, to clamp what cannot be out of range here.
constexpr float rounder = 0x1.8p23F;

HWY_INLINE hn::Vec<Ints> low_bits(V rounded) {
  return hn::BitCast(Ints(), rounded) - hn::BitCast(Ints(), all(rounder));
}

struct Spread {
  float min;
  float width;

  Spread(float low, float high) : min(low), width(high - low) {}
  HWY_INLINE V at(V part) const { return all(min) + all(width) * part; }
};

// As in trajectory.cpp.
struct DragFactors {
  V kept, carried, pulled;
};

// One series gives both e^-x and, for small x, the quotients that would lose their digits.
HWY_INLINE DragFactors drag_factors(float drag, float inverse_drag, V time) {
  const V one = all(1);
  if (drag == 0) return {one, time, time * time * all(0.5F)};
  const V x = time * all(drag);
  const V bounded = hn::Min(x, all(80));
  const V rounded = bounded * all(1.44269504F) + all(rounder);
  const auto halvings = low_bits(rounded);
  const V r = bounded - (rounded - all(rounder)) * all(0.693147181F);
  const V r2 = r * r;
  const V series =
      (all(1.0F / 2) - r * all(1.0F / 6)) +
      r2 * ((all(1.0F / 24) - r * all(1.0F / 120)) + r2 * (all(1.0F / 720) - r * all(1.0F / 5040)));
  const V first = one - r * series;
  const V power = hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::Set(Ints(), 127) - halvings));
  const V kept = (one - r * first) * power;

  const auto is_small = r == x;
  const V carried = hn::IfThenElse(is_small, time * first, (one - kept) * all(inverse_drag));
  return {kept, carried,
          hn::IfThenElse(is_small, time * time * series, (time - carried) * all(inverse_drag))};
}

HWY_INLINE Vec3s turned(const Matrix& m, const Vec3s& v) {
  return add(add(times(all(m.column(0)), v.x), times(all(m.column(1)), v.y)),
             times(all(m.column(2)), v.z));
}

// Works a few vectors at a time, in two passes whose chains of dependence are short enough for the
// processor to overlap one vector with the next.
class RunWriter {
 public:
  explicit RunWriter(const ParticleRun& run)
      : run_(run),
        sub_effect_(*run.sub_effect),
        desc_(sub_effect_.desc),
        inverse_drag_(1 / std::max(desc_.drag, 1e-20F)),
        lifetime_(static_cast<float>(std::max(desc_.lifetime.min, time_epsilon)),
                  static_cast<float>(std::max(desc_.lifetime.max, time_epsilon))),
        size_(desc_.size.min, desc_.size.max),
        rotation_(desc_.rotation.min, desc_.rotation.max),
        spin_(desc_.spin.min, desc_.spin.max),
        color_width_(desc_.color.max - desc_.color.min) {
    if (run.space != nullptr) space_ = to_matrix(*run.space);
  }

  HWY_INLINE void write(std::size_t first, Lookahead<false>& reads, Lookahead<true>& writes) {
    const std::size_t count = std::min(run_.count - first, run_size);
    const std::size_t last_block = (run_.count - 1) / block_lanes;
    for (std::size_t at = 0; at < (count + lanes - 1) / lanes * lanes; at += block_lanes) {
      find_ages(run_.blocks[std::min((first + at) / block_lanes, last_block)].birth, age_ + at);
    }
    for (std::size_t at = 0; at < count; at += lanes) {
      reads.advance();
      find_times(Group(run_, first + at), at);
    }
    for (std::size_t at = 0; at < count; at += lanes) {
      writes.advance();
      ParticleInstance* out = run_.out + first + at;
      const bool whole = at + lanes <= count;
      write_group(Group(run_, first + at), at, whole ? reinterpret_cast<float*>(out) : last_);
      if (!whole) std::memcpy(static_cast<void*>(out), last_, (count - at) * sizeof *out);
    }
  }

 private:
  HWY_INLINE void find_ages(const double* births, float* ages) const {
#if HWY_HAVE_FLOAT64
    const hn::CappedTag<double, block_lanes> doubles;
    const hn::Rebind<float, decltype(doubles)> floats;
    for (std::size_t i = 0; i < block_lanes; i += hn::Lanes(doubles)) {
      const auto age = hn::Set(doubles, run_.now) - hn::Load(doubles, births + i);
      hn::Store(hn::DemoteTo(floats, age), floats, ages + i);
    }
#else
    for (std::size_t i = 0; i < block_lanes; ++i)
      ages[i] = static_cast<float>(run_.now - births[i]);
#endif
  }

  HWY_INLINE void find_times(const Group& group, std::size_t at) {
    const Floats d;
    const V age = hn::Max(hn::Load(d, age_ + at), all(0));
    const V life = lifetime_.at(share<16, 16>(group.keys()));
    const V place = hn::Min(age / life, all(1)) * all(life_steps);
    // The nudge counts a step of a curve as reached when only rounding falls short of it.
    const V row = hn::Floor(hn::Min(place + all(1e-4F), all(life_steps - 1)));
    hn::Store(age, d, age_ + at);
    hn::Store(life, d, life_ + at);
    hn::Store(low_bits(row * all(sizeof(LookRow)) + all(rounder)), Ints(), row_offset_ + at);
    hn::Store(hn::Max(place - row, all(0)), d, within_ + at);

    const V launch_age = group.load(d, [](const ParticleBlock& block) { return block.launch_age; });
    const DragFactors drag =
        drag_factors(desc_.drag, inverse_drag_, hn::Max(age - launch_age, all(0)));
    hn::Store(drag.kept, d, kept_ + at);
    hn::Store(drag.carried, d, carried_ + at);
    hn::Store(drag.pulled, d, pulled_ + at);
  }

  // Finds the four floats at `member` of the first row of a table, but in each lane's own row.
  HWY_INLINE auto in_own_row(const void* member, std::size_t at) const {
    static_assert(sizeof(LookRow) == sizeof(DriftRow));
    return [member, offsets = row_offset_ + at](std::size_t lane) {
      return reinterpret_cast<const float*>(static_cast<const char*>(member) + offsets[lane]);
    };
  }

  HWY_INLINE Quads look_up(const void* member, std::size_t at) const {
    return load_quads(in_own_row(member, at));
  }

  HWY_INLINE void add_drift(std::size_t at, Vec3s& position, Vec3s& velocity) const {
    const DriftRow& rows = sub_effect_.drift.front();
    const V within = hn::Load(Floats(), within_ + at);
    const Quads start = look_up(&rows.velocity, at);
    const Quads end = add(start, times(look_up(&rows.change, at), within));
    const Quads displacement = add(look_up(&rows.displacement, at),
                                   times(add(start, end), within * all(0.5F / life_steps)));
    position = add(position, times(Vec3s{displacement.x, displacement.y, displacement.z},
                                   hn::Load(Floats(), life_ + at)));
    velocity = add(velocity, {end.x, end.y, end.z});
  }

  HWY_INLINE void find_motion(const Group& group, std::size_t at, Vec3s& position,
                              Vec3s& velocity) const {
    const Vec3s gravity = all(desc_.gravity);
    const Vec3s launched = group.vectors(&ParticleBlock::velocity);
    const V carried = hn::Load(Floats(), carried_ + at);
    position = add(group.vectors(&ParticleBlock::origin),
                   add(times(launched, carried), times(gravity, hn::Load(Floats(), pulled_ + at))));
    velocity = add(times(launched, hn::Load(Floats(), kept_ + at)), times(gravity, carried));
    if (!sub_effect_.drift.empty()) add_drift(at, position, velocity);
    if (desc_.ground) {
      const V ground = all(desc_.ground->height);
      velocity.y = hn::IfThenZeroElse(position.y < ground, velocity.y);
      position.y = hn::Max(position.y, ground);
    }
    if (run_.space != nullptr) {
      position = add(turned(space_, position), all(space_.position()));
      velocity = turned(space_, velocity);
    }
  }

  HWY_INLINE void write_group(const Group& group, std::size_t at, float* out) const {
    const auto field = [out](std::size_t offset) {
      return
          [=](std::size_t lane) { return out + lane * instance_floats + offset / sizeof(float); };
    };
    const LookRow& rows = sub_effect_.look.front();
    const V within = hn::Load(Floats(), within_ + at);
    const W key = group.keys();
    const W look = draw_word(key, Draw::look);

    const auto [size, size_change, frame, frame_change] = look_up(&rows.size, at);
    // Only the last of these four is in its place, and the colour overwrites the rest.
    const V cell = hn::BitCast(Floats(), hn::ConvertTo(Ints(), frame + frame_change * within));
    store_quads({cell, cell, cell, cell},
                field(offsetof(ParticleInstance, frame) - 3 * sizeof(float)));

    const V width = size_.at(share<0, 16>(key)) * (size + size_change * within);
    const V rotation = rotation_.at(share<0, 11>(look)) +
                       spin_.at(share<11, 11>(look)) * hn::Load(Floats(), age_ + at);
    Vec3s position;
    Vec3s velocity;
    find_motion(group, at, position, velocity);
    store_quads({position.x, position.y, position.z, width},
                field(offsetof(ParticleInstance, position)));
    store_quads({velocity.x, velocity.y, velocity.z, rotation},
                field(offsetof(ParticleInstance, velocity)));

    store_products(in_own_row(&rows.color, at), in_own_row(&rows.color_change, at), within,
                   desc_.color.min, color_width_, share<22, 10>(look),
                   field(offsetof(ParticleInstance, color)));
  }

  const ParticleRun run_;
  const SubEffect& sub_effect_;
  const EffectSettings& desc_;
  float inverse_drag_;
  Spread lifetime_, size_, rotation_, spin_;
  Color color_width_;
  Matrix space_;

  alignas(64) float age_[run_size], life_[run_size], within_[run_size];
  alignas(64) float kept_[run_size], carried_[run_size], pulled_[run_size];
  alignas(64) std::int32_t row_offset_[run_size];
  alignas(64) float last_[lanes * instance_floats];  ///< For a group that would overrun the run.
};

void write_runs(const ParticleRun* runs, std::size_t count) {
  Lookahead<false> reads(runs, count);
  Lookahead<true> writes(runs, count);
  for (std::size_t i = 0; i < 3 * run_size; i += lanes) {
    reads.advance();
    writes.advance();
  }
  for (const ParticleRun& run : std::span(runs, count)) {
    RunWriter writer(run);
    for (std::size_t first = 0; first < run.count; first += run_size)
      writer.write(first, reads, writes);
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
