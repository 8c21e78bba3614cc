// One character's matrices, from local to model space.
#if defined(ANIMKILN_POSE_COMPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_COMPOSE_INL_H
#undef ANIMKILN_POSE_COMPOSE_INL_H
#else
#define ANIMKILN_POSE_COMPOSE_INL_H
#endif

#include <animkiln/model.h>

#include <algorithm>

#include "runtime/src/simd/octets-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
template <class V>
HWY_INLINE hn::Vec<hn::Full128<float>> low_block(V v) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) == 4) {
    return v;
  } else {
    return hn::LowerHalf(v);
  }
}
#endif

/// `out = parent * child`, where the child's rows lie `stride` floats apart. It sums in the order
/// of `under`, and gives no negative zero.
HWY_INLINE void multiply_rows(const Matrix& parent, const float* child, std::size_t stride,
                              Matrix& out) {
#if HWY_TARGET == HWY_SCALAR
  Matrix product;
  for (std::size_t i = 0; i < 12; ++i) {
    const float* p = parent.rows[i / 4];
    const float* column = child + i % 4;
    product.rows[i / 4][i % 4] = p[0] * column[0] + p[1] * column[stride] +
                                 p[2] * column[2 * stride] + (i % 4 == 3 ? p[3] : 0);
  }
  out = product;
#else
  const hn::Full128<float> quad;
  HWY_ALIGN static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0U};
  const Joints x = hn::LoadDup128(JointTag(), child);
  const Joints y = hn::LoadDup128(JointTag(), child + stride);
  const Joints z = hn::LoadDup128(JointTag(), child + 2 * stride);
  const Joints position =
      hn::BitCast(JointTag(), hn::LoadDup128(hn::RebindToUnsigned<JointTag>(), last_lane));
  const auto whole_rows = [&](std::size_t row) HWY_ATTR {
    const Joints p = load_joints(parent.rows[row]);
    return hn::Broadcast<0>(p) * x + hn::Broadcast<1>(p) * y + hn::Broadcast<2>(p) * z +
           hn::And(p, position);
  };
  const Joints first = whole_rows(0);
  const float* p = parent.rows[2];
  const auto last = hn::Set(quad, p[0]) * low_block(x) + hn::Set(quad, p[1]) * low_block(y) +
                    hn::Set(quad, p[2]) * low_block(z) +
                    hn::And(hn::Load(quad, p), low_block(position));
  if constexpr (joint_lanes == 4) store_joints(whole_rows(1), out.rows[1]);
  store_joints(first, out.rows[0]);
  hn::Store(last, quad, out.rows[2]);
#endif
}

/// Local matrices of a few joints, in the order that transposing leaves them in.
class LocalMatrices {
 public:
  static constexpr std::size_t capacity = 64;

  HWY_INLINE void set(std::size_t first, const MatrixLanes<Joints>& m) {
    float* at = floats_ + first * 12;
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
      const auto& [a, b, c, d] = m.rows[row];
#if HWY_TARGET == HWY_SCALAR
      const QuatLanes<Joints> turned{a, b, c, d};
      store_rotation(turned, at + row * row_stride, 1);
#else
      store_rotation(transpose_blocks(a, b, c, d), at + row * row_stride, 3 * row_stride);
#endif
    }
  }

  HWY_INLINE void put_under(const Matrix& parent, std::size_t index, Matrix& out) const {
    const std::size_t lane = index % joint_lanes;
    multiply_rows(parent, floats_ + (index - lane) * 12 + lane % 4 * 3 * row_stride + lane / 4 * 4,
                  row_stride, out);
  }

 private:
  static constexpr std::size_t row_stride = HWY_MAX(joint_lanes, 4);

  HWY_ALIGN float floats_[capacity * 12];
};

/// `local_matrices(joint)` gives those of the joints from there on, one to a lane.
template <class Locals>
HWY_INLINE void compose_joints(const Model& model, const Locals& local_matrices, Matrix* out) {
  static constexpr Matrix above_roots;
  const std::size_t count = model.joint_count();
  const std::int16_t* parents = model.parents().data();
  LocalMatrices locals;
  for (std::size_t first = 0; first < count; first += LocalMatrices::capacity) {
    const std::size_t size = std::min(LocalMatrices::capacity, count - first);
    for (std::size_t i = 0; i < size; i += joint_lanes) locals.set(i, local_matrices(first + i));
    const auto place = [&](std::size_t i) HWY_ATTR {
      const int parent = parents[first + i];
      locals.put_under(parent < 0 ? above_roots : out[parent], i, out[first + i]);
    };
    std::size_t i = 0;
    for (; i + joint_lanes <= size; i += joint_lanes) {
      HWY_UNROLL(8)
      for (std::size_t lane = 0; lane < joint_lanes; ++lane) place(i + lane);
    }
    for (; i < size; ++i) place(i);
  }
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
