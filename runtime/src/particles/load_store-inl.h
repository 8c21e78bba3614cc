// How the instance kernel moves its data: out of blocks and tables, and into the caller's buffer.
#if defined(ANIMKILN_PARTICLES_LOAD_STORE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_PARTICLES_LOAD_STORE_INL_H
#undef ANIMKILN_PARTICLES_LOAD_STORE_INL_H
#else
#define ANIMKILN_PARTICLES_LOAD_STORE_INL_H
#endif

#include <algorithm>

#include "runtime/src/particles/instances.h"
#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE::instances {

using Floats = hn::CappedTag<float, 2 * ParticleBlock::lanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using V = hn::Vec<Floats>;
using W = hn::Vec<Words>;
using Vec3s = Vec3Lanes<V>;
using Quads = QuatLanes<V>;

constexpr std::size_t lanes = hn::MaxLanes(Floats());
constexpr std::size_t block_lanes = ParticleBlock::lanes;
/// The particles that are worked on at a time.
constexpr std::size_t run_size = 64;
constexpr std::size_t instance_floats = sizeof(ParticleInstance) / sizeof(float);

HWY_INLINE V all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vec3s all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }

/// Four floats for each lane, from and to an address of its own. Whole loads and a transpose are
/// much quicker than gathers.
#if HWY_TARGET == HWY_SCALAR

template <class At>
HWY_INLINE Quads load_quads(At at) {
  const float* quad = at(0);
  return {all(quad[0]), all(quad[1]), all(quad[2]), all(quad[3])};
}

template <class At>
HWY_INLINE void store_quads(const Quads& q, At at) {
  const float quad[] = {hn::GetLane(q.x), hn::GetLane(q.y), hn::GetLane(q.z), hn::GetLane(q.w)};
  std::copy_n(quad, 4, at(0));
}

/// As below.
template <class Start, class Change, class At>
HWY_INLINE void store_products(Start start, Change change, V within, Color low, Color width,
                               V shade, At at) {
  const Quads tint = add(load_quads(start), times(load_quads(change), within));
  store_quads(
      {(all(low.r) + all(width.r) * shade) * tint.x, (all(low.g) + all(width.g) * shade) * tint.y,
       (all(low.b) + all(width.b) * shade) * tint.z, (all(low.a) + all(width.a) * shade) * tint.w},
      at);
}

#else

template <class D, class At>
HWY_INLINE hn::Vec<D> load_every_fourth(D d, At at, std::size_t lane) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, at(lane));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_every_fourth(half, at, lane + hn::MaxLanes(half)),
                       load_every_fourth(half, at, lane));
  }
}

template <class D, class At>
HWY_INLINE void store_every_fourth(D d, hn::Vec<D> v, At at, std::size_t lane) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(v, d, at(lane));
  } else {
    const hn::Half<D> half;
    store_every_fourth(half, hn::LowerHalf(half, v), at, lane);
    store_every_fourth(half, hn::UpperHalf(half, v), at, lane + hn::MaxLanes(half));
  }
}

template <class At>
HWY_INLINE Quads load_quads(At at) {
  const Floats d;
  return transpose_blocks(load_every_fourth(d, at, 0), load_every_fourth(d, at, 1),
                          load_every_fourth(d, at, 2), load_every_fourth(d, at, 3));
}

template <class At>
HWY_INLINE void store_quads(const Quads& q, At at) {
  const Quads rows = transpose_blocks(q.x, q.y, q.z, q.w);
  store_every_fourth(Floats(), rows.x, at, 0);
  store_every_fourth(Floats(), rows.y, at, 1);
  store_every_fourth(Floats(), rows.z, at, 2);
  store_every_fourth(Floats(), rows.w, at, 3);
}

/// For each lane, stores (low + width * shade) * (start + change * within). The colours stay four
/// to a block from load to store, so they need no transpose.
template <class Start, class Change, class At>
HWY_INLINE void store_products(Start start, Change change, V within, const Color& low,
                               const Color& width, V shade, At at) {
  const Floats d;
  const V lows = hn::LoadDup128(d, &low.r);
  const V widths = hn::LoadDup128(d, &width.r);
  const auto store = [&](std::size_t lane, V own_within, V own_shade) HWY_ATTR {
    const V tint =
        load_every_fourth(d, start, lane) + load_every_fourth(d, change, lane) * own_within;
    store_every_fourth(d, (lows + widths * own_shade) * tint, at, lane);
  };
  store(0, hn::Broadcast<0>(within), hn::Broadcast<0>(shade));
  store(1, hn::Broadcast<1>(within), hn::Broadcast<1>(shade));
  store(2, hn::Broadcast<2>(within), hn::Broadcast<2>(shade));
  store(3, hn::Broadcast<3>(within), hn::Broadcast<3>(shade));
}

#endif

/// The particles that fill one vector: part of a block, a whole one, or two.
class Group {
 public:
  HWY_INLINE Group(const ParticleRun& run, std::size_t first)
      : lane_(first % block_lanes),
        low_(run.blocks + first / block_lanes),
        high_(first + block_lanes < run.count ? low_ + 1 : low_) {}

  template <class D, class Row>
  HWY_INLINE hn::Vec<D> load(D d, Row row) const {
    if constexpr (hn::MaxLanes(D()) <= block_lanes) {
      return hn::Load(d, row(*low_) + lane_);
    } else {
      return Combine(d, hn::Load(hn::Half<D>(), row(*high_)), hn::Load(hn::Half<D>(), row(*low_)));
    }
  }

  HWY_INLINE W keys() const {
    return load(Words(), [](const ParticleBlock& block) { return block.key; });
  }

  HWY_INLINE Vec3s vectors(float (ParticleBlock::*rows)[3][block_lanes]) const {
    return {load(Floats(), [rows](const ParticleBlock& block) { return (block.*rows)[0]; }),
            load(Floats(), [rows](const ParticleBlock& block) { return (block.*rows)[1]; }),
            load(Floats(), [rows](const ParticleBlock& block) { return (block.*rows)[2]; })};
  }

 private:
  std::size_t lane_;
  const ParticleBlock* low_;
  const ParticleBlock* high_;
};

/// Walks the runs some way ahead of the work, and asks for what it will read, or will write. Each
/// pass drives one of the two, so that memory is never left idle.
template <bool Writes>
class Lookahead {
 public:
  Lookahead(const ParticleRun* runs, std::size_t count) : run_(runs), end_(runs + count) {}

  HWY_INLINE void advance() {
    if (run_ == end_) return;
    constexpr std::size_t bytes = sizeof(ParticleBlock) / block_lanes;
    if constexpr (Writes) {
      prefetch(run_->out + done_, lanes * sizeof(ParticleInstance));
    } else {
      prefetch(reinterpret_cast<const char*>(run_->blocks) + done_ * bytes, lanes * bytes);
    }
    done_ += lanes;
    if (done_ < run_->count) return;
    ++run_;
    done_ = 0;
  }

 private:
  const ParticleRun* run_;
  const ParticleRun* end_;
  std::size_t done_ = 0;
};

}  // namespace animkiln::detail::HWY_NAMESPACE::instances
HWY_AFTER_NAMESPACE();

#endif
