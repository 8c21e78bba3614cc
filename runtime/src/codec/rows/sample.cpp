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

/// The two rows round a time. `Rotation` is the type of a rotation's components.
template <class Rotation>
class RowPair {
 public:
  HWY_INLINE RowPair(const ClipKeys& keys, ChannelLayout layout, double time, float weight)
      : weight_(splat<Joints>(weight)), data_(keys.data), tracks_(layout) {
    const RowCursor cursor = locate_row(keys, time);
    fraction_ = splat<Joints>(cursor.fraction);
    row_at_ = cursor.row_at;
    row_bytes_ = rows_header(keys).row_bytes;
  }

  HWY_INLINE QuatLanes<Joints> rotations(std::size_t joint) const {
    const Ends<Rotation> ends =
        ends_of<Rotation>(TrackLayout::of_joint(joint, TrackKind::rotation), joint);
    return with_length<Joints>(
        {between(ends, 0), between(ends, 1), between(ends, 2), between(ends, 3)}, weight_);
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(std::size_t joint, Component first) const {
    const TrackKind kind = first == position_x ? TrackKind::position : TrackKind::scale;
    const Ends<float> ends = ends_of<float>(TrackLayout::of_joint(joint, kind), joint);
    return times(Vec3Lanes<Joints>{between(ends, 0), between(ends, 1), between(ends, 2)}, weight_);
  }
  HWY_INLINE Joints morphs(std::size_t morph) const {
    return between(ends_of<float>(tracks_.of_morph(morph), morph), 0) * weight_;
  }

 private:
  template <class T>
  struct Ends {
    const T* from;
    const T* to;
  };

  /// Without a branch, since clips differ in which tracks vary.
  template <class T>
  HWY_INLINE Ends<T> ends_of(std::size_t track, std::size_t item) const {
    const TrackPlace place = reinterpret_cast<const TrackPlace*>(data_ + sizeof(RowsHeader))[track];
    const std::size_t if_varies = 0 - static_cast<std::size_t>(place.varies());
    const std::byte* from = data_ + place.offset() + (row_at_ & if_varies);
    const std::size_t lane = joint_lanes < octet_joints ? item % octet_joints : 0;
    return {reinterpret_cast<const T*>(from) + lane,
            reinterpret_cast<const T*>(from + (row_bytes_ & if_varies)) + lane};
  }

  template <class T>
  HWY_INLINE Joints between(Ends<T> ends, std::size_t component) const {
    const Joints from = load(ends.from + component * octet_joints);
    return from + (load(ends.to + component * octet_joints) - from) * fraction_;
  }

  static HWY_INLINE Joints load(const float* at) { return load_joints(at); }
  static HWY_INLINE Joints load(const std::int16_t* at) {
    const auto narrow = hn::LoadU(hn::Rebind<std::int16_t, JointTag>(), at);
    return hn::ConvertTo(JointTag(), hn::PromoteTo(hn::RebindToSigned<JointTag>(), narrow));
  }

  Joints weight_;
  Joints fraction_;
  const std::byte* data_;
  TrackLayout tracks_;
  std::size_t row_at_;
  std::size_t row_bytes_;
};

void sample_rows(const Clip& clip, double time, float weight, const WeightedSum& sum) {
  const ClipKeys& keys = PoseAccess::keys(clip);
  if (rows_header(keys).rotations == RotationFormat::int16) {
    add_to_sum(RowPair<std::int16_t>(keys, sum.layout, time, weight), sum);
  } else {
    add_to_sum(RowPair<float>(keys, sum.layout, time, weight), sum);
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
    .sample =
        [](const Clip& clip, double time, float weight, const WeightedSum& sum) {
          HWY_DYNAMIC_DISPATCH(sample_rows)(clip, time, weight, sum);
        },
    .decode_lanes = nullptr,
};

}  // namespace animkiln::detail
#endif
