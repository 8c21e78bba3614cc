#include "runtime/src/matching/index.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/matching/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Boxes and frames add their squares in one order, and rounding never reverses an inequality. So a
// box's bound is no more than any of its frames' costs, to the bit, and the search is exact.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sums `gap(feature)` squared. Gives up after the trajectory if no lane can come under `limit`.
template <class D, class Gap>
HWY_INLINE hn::Vec<D> sum_of_squares(D d, float limit, Gap gap) {
  auto sum = hn::Zero(d);
  for (std::size_t feature = 0; feature < trajectory_features; ++feature) {
    const auto apart = gap(feature);
    sum = sum + apart * apart;
  }
  if (hn::AllFalse(d, sum < hn::Set(d, limit))) return sum;
  for (std::size_t feature = trajectory_features; feature < feature_count; ++feature) {
    const auto apart = gap(feature);
    sum = sum + apart * apart;
  }
  return sum;
}

template <class D>
struct BoxGap {
  const float* bounds;
  const float* query;
  std::size_t width;

  HWY_INLINE hn::Vec<D> operator()(std::size_t feature) const {
    const D d;
    const auto value = hn::Set(d, query[feature]);
    const float* low = bounds + 2 * feature * width;
    return hn::Min(hn::Max(value, hn::LoadU(d, low)), hn::LoadU(d, low + width)) - value;
  }
};

template <class D>
struct FrameGap {
  const float* frames;
  const float* query;

  HWY_INLINE hn::Vec<D> operator()(std::size_t feature) const {
    const D d;
    return hn::LoadU(d, frames + feature * small_box) - hn::Set(d, query[feature]);
  }
};

template <std::size_t Width>
HWY_INLINE void bound_boxes(const float* bounds, const MatchQuery& query, float limit, float* out) {
  using D = hn::CappedTag<float, Width>;
  const D d;
  for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(d)) {
    hn::StoreU(sum_of_squares(d, limit, BoxGap<D>{bounds + lane, query.features.data(), Width}), d,
               out + lane);
  }
}

HWY_INLINE void search_box(const MatchIndex& index, const MatchQuery& query, std::size_t box,
                           bool gives_up, Match& best) {
  using D = hn::CappedTag<float, small_box>;
  const D d;
  const float* frames = &index.features[box * feature_count * small_box];
  for (std::size_t lane = 0; lane < small_box; lane += hn::Lanes(d)) {
    const auto sum =
        sum_of_squares(d, gives_up ? best.cost : std::numeric_limits<float>::infinity(),
                       FrameGap<D>{frames + lane, query.features.data()});
    if (hn::AllFalse(d, sum < hn::Set(d, best.cost))) continue;
    float costs[small_box];
    hn::StoreU(sum, d, costs);
    for (std::size_t i = 0; i < hn::Lanes(d); ++i) {
      const auto frame = static_cast<std::uint32_t>(box * small_box + lane + i);
      if (costs[i] < best.cost && frame < index.flags.size() && query.allows(index, frame) &&
          !query.skips(frame))
        best = {frame, costs[i]};
    }
  }
}

Match search_boxes(const MatchIndex& index, const MatchQuery& query, Match best) {
  for (std::size_t tile = 0; tile < index.tiles(); ++tile) {
    float larges[large_tile];
    bound_boxes<large_tile>(&index.large_bounds[tile * 2 * feature_count * large_tile], query,
                            best.cost, larges);
    for (std::size_t i = 0; i < large_tile; ++i) {
      const std::size_t large = tile * large_tile + i;
      if (!(larges[i] < best.cost) || large >= index.large_boxes()) continue;
      float smalls[smalls_in_large];
      bound_boxes<smalls_in_large>(&index.small_bounds[large * 2 * feature_count * smalls_in_large],
                                   query, best.cost, smalls);
      for (std::size_t j = 0; j < smalls_in_large; ++j) {
        if (smalls[j] < best.cost)
          search_box(index, query, large * smalls_in_large + j, true, best);
      }
    }
  }
  return best;
}

Match search_frames(const MatchIndex& index, const MatchQuery& query, Match best) {
  for (std::size_t box = 0; box < index.large_boxes() * smalls_in_large; ++box)
    search_box(index, query, box, false, best);
  return best;
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(search_boxes);
HWY_EXPORT(search_frames);

}  // namespace

float match_cost(const MatchIndex& index, const Features& query, std::size_t frame) {
  float sum = 0;
  for (std::size_t feature = 0; feature < feature_count; ++feature) {
    const float apart = index.features[MatchIndex::place(frame, feature)] - query[feature];
    sum += apart * apart;
  }
  return sum;
}

Match search(const MatchIndex& index, const MatchQuery& query, Match best) {
  return HWY_DYNAMIC_DISPATCH(search_boxes)(index, query, best);
}

Match search_exhaustively(const MatchIndex& index, const MatchQuery& query, Match best) {
  return HWY_DYNAMIC_DISPATCH(search_frames)(index, query, best);
}

}  // namespace animkiln::detail
#endif
