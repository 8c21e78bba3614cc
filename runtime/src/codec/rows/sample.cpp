#include <type_traits>

#include "runtime/src/codec/rows/rows.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/codec/rows/sample.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/codec/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

/// 16-bit rows are mixed by whole numbers that sum to this, which is exact on every processor.
constexpr int int16_mix = 1 << 14;

/// The two rows round a time. `Rotation` is the type of a rotation's components.
template <class Rotation>
class RowPair {
 public:
  HWY_INLINE RowPair(const ClipKeys& keys, ChannelLayout layout, KeyCursor cursor, float weight)
      : data_(keys.data),
        tracks_(layout),
        from_{data_, cursor.at - 1},
        to_{data_, cursor.at - 1 + rows_header(keys).row_bytes} {
    const float scale = weight * unit;
    series_.x = splat<Joints>(0.375F * scale);
    series_.y = splat<Joints>(1.25F * scale);
    series_.z = splat<Joints>(1.875F * scale);
    from_share_ = splat<Joints>((1 - cursor.fraction) * weight);
    to_share_ = splat<Joints>(cursor.fraction * weight);
    fraction_ = cursor.fraction;
    mix_ = (static_cast<int>(cursor.fraction * (2 * int16_mix)) + 1) >> 1;
  }

  HWY_INLINE ScaledQuat<Joints> rotations(JointRun run) const {
    const std::size_t track = TrackLayout::of_joint(run.first, TrackKind::rotation);
    const QuatLanes<Joints> q = between(ends_of<Rotation>(track), lane_of(run.first));
    // The series of 1 / sqrt(n) about 1.
    const Joints n = dot(q, q) * splat<Joints>(unit * unit);
    return scaled(q, (series_.x * n - series_.y) * n + series_.z);
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(JointRun run, Component first) const {
    const TrackKind kind = first == position_x ? TrackKind::position : TrackKind::scale;
    const Ends<float> ends = ends_of<float>(TrackLayout::of_joint(run.first, kind));
    const std::size_t lane = lane_of(run.first);
    return {weighted(ends, lane), weighted(ends, lane + octet_joints),
            weighted(ends, lane + 2 * octet_joints)};
  }
  HWY_INLINE Joints morphs(std::size_t morph) const {
    return weighted(ends_of<float>(tracks_.of_morph(morph)), lane_of(morph));
  }

 private:
  static constexpr float unit = std::is_same_v<Rotation, float> ? 1 : 1 / (int16_unit * int16_mix);

  template <class T>
  struct Ends {
    const T* from;
    const T* to;
  };

  static constexpr std::size_t lane_of(std::size_t item) {
    return joint_lanes < octet_joints ? item % octet_joints : 0;
  }

  /// Without a branch, since clips differ in which tracks vary.
  template <class T>
  HWY_INLINE Ends<T> ends_of(std::size_t track) const {
    const TrackPlace place = reinterpret_cast<const TrackPlace*>(data_ + sizeof(RowsHeader))[track];
    const std::size_t varies = place.bits & 1;
    return {reinterpret_cast<const T*>(from_[varies] + place.bits),
            reinterpret_cast<const T*>(to_[varies] + place.bits)};
  }

  HWY_INLINE Joints weighted(Ends<float> ends, std::size_t at) const {
    return load_joints(ends.from + at) * from_share_ + load_joints(ends.to + at) * to_share_;
  }

  HWY_INLINE QuatLanes<Joints> between(Ends<float> ends, std::size_t lane) const {
    return add(
        times(load_rotation(JointTag(), ends.from + lane, octet_joints),
              splat<Joints>(1 - fraction_)),
        times(load_rotation(JointTag(), ends.to + lane, octet_joints), splat<Joints>(fraction_)));
  }

  HWY_INLINE QuatLanes<Joints> between(Ends<std::int16_t> ends, std::size_t lane) const {
#if HWY_TARGET == HWY_SCALAR
    const auto mixed = [&](std::size_t component) {
      const std::size_t at = int16_place(lane, component);
      return splat<Joints>(
          static_cast<float>(ends.from[at] * (int16_mix - mix_) + ends.to[at] * mix_));
    };
    return {mixed(0), mixed(1), mixed(2), mixed(3)};
#else
    const hn::RebindToSigned<JointTag> ints;
    const hn::Repartition<std::int16_t, JointTag> halves;
    const auto weights = hn::BitCast(halves, hn::Set(ints, mix_ << 16 | (int16_mix - mix_)));
    const auto mixed = [&](hn::Vec<decltype(halves)> pairs) HWY_ATTR {
      auto odd = hn::Zero(ints);
      const auto even = hn::ReorderWidenMulAccumulate(ints, pairs, weights, hn::Zero(ints), odd);
      return hn::ConvertTo(JointTag(), hn::RearrangeToOddPlusEven(even, odd));
    };
    const auto from_xy = hn::LoadU(halves, ends.from + int16_place(lane, 0));
    const auto to_xy = hn::LoadU(halves, ends.to + int16_place(lane, 0));
    const auto from_zw = hn::LoadU(halves, ends.from + int16_place(lane, 2));
    const auto to_zw = hn::LoadU(halves, ends.to + int16_place(lane, 2));
    return {mixed(hn::InterleaveLower(halves, from_xy, to_xy)),
            mixed(hn::InterleaveUpper(halves, from_xy, to_xy)),
            mixed(hn::InterleaveLower(halves, from_zw, to_zw)),
            mixed(hn::InterleaveUpper(halves, from_zw, to_zw))};
#endif
  }

  Vec3Lanes<Joints> series_;
  Joints from_share_;
  Joints to_share_;
  const std::byte* data_;
  TrackLayout tracks_;
  /// What a place's bits are added to, if its track is constant and if it varies.
  const std::byte* from_[2];
  const std::byte* to_[2];
  float fraction_;
  int mix_;
};

void sample_rows(const Clip& clip, KeyCursor cursor, float weight, const WeightedSum& sum) {
  const ClipKeys& keys = PoseAccess::keys(clip);
  if (rows_header(keys).rotations == RotationFormat::int16) {
    add_to_sum(RowPair<std::int16_t>(keys, sum.layout, cursor, weight), sum);
  } else {
    add_to_sum(RowPair<float>(keys, sum.layout, cursor, weight), sum);
  }
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(sample_rows);

}  // namespace

constinit const Codec rows_codec{
    .validate = validate_rows,
    .locate = locate_row,
    .sample =
        [](const Clip& clip, KeyCursor cursor, float weight, const WeightedSum& sum) {
          HWY_DYNAMIC_DISPATCH(sample_rows)(clip, cursor, weight, sum);
        },
};

}  // namespace animkiln::detail
#endif
