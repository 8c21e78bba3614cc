// Transform arithmetic on one joint to a lane. It avoids fused and approximate operations, so every
// SIMD target gives the same bits.
#if defined(ANIMKILN_SIMD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_SIMD_LANES_INL_H
#undef ANIMKILN_SIMD_LANES_INL_H
#else
#define ANIMKILN_SIMD_LANES_INL_H
#endif

#include <animkiln/math.h>
#include <hwy/highway.h>

#include "runtime/src/simd/channels.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class V>
struct Vec3Lanes {
  V x, y, z;
};

template <class V>
struct QuatLanes {
  V x, y, z, w;
};

template <class V>
struct JointLanes {
  QuatLanes<V> rotation;
  Vec3Lanes<V> position;
  Vec3Lanes<V> scale;
};

template <class V>
struct MatrixLanes {
  V rows[3][4];
};

template <class V>
HWY_INLINE V splat(float value) {
  return hn::Set(hn::DFromV<V>(), value);
}

template <class V>
HWY_INLINE Vec3Lanes<V> add(const Vec3Lanes<V>& a, const Vec3Lanes<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class V>
HWY_INLINE QuatLanes<V> add(const QuatLanes<V>& a, const QuatLanes<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

template <class V>
HWY_INLINE Vec3Lanes<V> times(const Vec3Lanes<V>& v, V k) {
  return {v.x * k, v.y * k, v.z * k};
}

template <class V>
HWY_INLINE QuatLanes<V> times(const QuatLanes<V>& q, V k) {
  return {q.x * k, q.y * k, q.z * k, q.w * k};
}

template <class V>
HWY_INLINE V dot(const QuatLanes<V>& a, const QuatLanes<V>& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

template <class V>
HWY_INLINE QuatLanes<V> identity() {
  return {splat<V>(0), splat<V>(0), splat<V>(0), splat<V>(1)};
}

/// Keeps a zero quaternion from dividing by zero, and is lost in any other's length.
inline constexpr float least_squared_length = 1e-30F;

template <class V>
HWY_INLINE QuatLanes<V> with_length(const QuatLanes<V>& q, V length) {
  return times(q, length / hn::Sqrt(dot(q, q) + splat<V>(least_squared_length)));
}

/// A rotation times a factor that is not negative. Apart, the two can be worked on side by side.
template <class V>
struct ScaledQuat {
  QuatLanes<V> rotation;
  V factor;
};

/// Member by member, since g++ copies a whole struct of vectors through the stack, in halves.
template <class V>
HWY_INLINE ScaledQuat<V> scaled(const QuatLanes<V>& q, V factor) {
  return {{q.x, q.y, q.z, q.w}, factor};
}

/// `sum + q` or `sum - q`, whichever lies on the short arc.
template <class V>
HWY_INLINE QuatLanes<V> add_nearer(const QuatLanes<V>& sum, const QuatLanes<V>& q) {
  const V sign = hn::IfThenElseZero(dot(sum, q) < splat<V>(0), splat<V>(-0.0F));
  return add(sum, {hn::Xor(q.x, sign), hn::Xor(q.y, sign), hn::Xor(q.z, sign), hn::Xor(q.w, sign)});
}

template <class V>
HWY_INLINE QuatLanes<V> add_nearer(const QuatLanes<V>& sum, const ScaledQuat<V>& q) {
  const V sign = hn::IfThenElseZero(dot(sum, q.rotation) < splat<V>(0), splat<V>(-0.0F));
  return add(sum, times(q.rotation, hn::Xor(q.factor, sign)));
}

template <class V>
HWY_INLINE QuatLanes<V> times(const ScaledQuat<V>& q) {
  return times(q.rotation, q.factor);
}

template <class V>
HWY_INLINE QuatLanes<V> multiply(const QuatLanes<V>& a, const QuatLanes<V>& b) {
  return {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
          (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
          (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

/// The rotation that a clip's four channels stand for (see blocks/format.h), times `weight`. Unless
/// it `may_spin`, the fourth is taken as 0, and the length is known without a square root.
template <class V>
HWY_INLINE ScaledQuat<V> unproject(const QuatLanes<V>& p, V weight, bool may_spin) {
  const V half = splat<V>(0.5F);
  const V half_squared = (p.x * p.x + p.y * p.y + p.z * p.z) * half;
  QuatLanes<V> q{p.x, p.y, p.z, half - half_squared};
  V length = half + half_squared;
  if (may_spin) {
    q.w = q.w + p.w * half;
    length = hn::IfThenElse(p.w == splat<V>(0), length,
                            hn::Sqrt(dot(q, q) + splat<V>(least_squared_length)));
  }
  return scaled(q, weight / length);
}

/// Moves `from` toward `to` by normalised lerp.
template <class V>
HWY_INLINE QuatLanes<V> blend(const QuatLanes<V>& from, const QuatLanes<V>& to, V weight) {
  return with_length(add_nearer(times(from, splat<V>(1) - weight), times(to, weight)), splat<V>(1));
}

template <class V>
HWY_INLINE JointLanes<V> blend(const JointLanes<V>& from, const JointLanes<V>& to, V weight) {
  const V keep = splat<V>(1) - weight;
  return {blend(from.rotation, to.rotation, weight),
          add(times(from.position, keep), times(to.position, weight)),
          add(times(from.scale, keep), times(to.scale, weight))};
}

/// Applies a share of an additive difference, whose scale is a factor.
template <class V>
HWY_INLINE JointLanes<V> apply(const JointLanes<V>& pose, const JointLanes<V>& difference,
                               V weight) {
  const V zero = splat<V>(0);
  const V one = splat<V>(1);
  const JointLanes<V> share =
      blend({identity<V>(), {zero, zero, zero}, {one, one, one}}, difference, weight);
  return {
      multiply(pose.rotation, share.rotation),
      add(pose.position, share.position),
      {pose.scale.x * share.scale.x, pose.scale.y * share.scale.y, pose.scale.z * share.scale.z}};
}

template <class M, class V>
HWY_INLINE Vec3Lanes<V> choose(M mask, const Vec3Lanes<V>& a, const Vec3Lanes<V>& b) {
  return {hn::IfThenElse(mask, a.x, b.x), hn::IfThenElse(mask, a.y, b.y),
          hn::IfThenElse(mask, a.z, b.z)};
}

template <class M, class V>
HWY_INLINE QuatLanes<V> choose(M mask, const QuatLanes<V>& a, const QuatLanes<V>& b) {
  return {hn::IfThenElse(mask, a.x, b.x), hn::IfThenElse(mask, a.y, b.y),
          hn::IfThenElse(mask, a.z, b.z), hn::IfThenElse(mask, a.w, b.w)};
}

/// Rounding leaves a joint that no clip turns a little off unit length. This undoes that, so that
/// it has the same bits whether a kernel skips it or not.
template <class V>
HWY_INLINE QuatLanes<V> exact_if_unturned(const QuatLanes<V>& q) {
  const auto unturned = hn::Or(hn::Or(q.x, q.y), q.z) == splat<V>(0);
  return {q.x, q.y, q.z, hn::IfThenElse(unturned, splat<V>(1), q.w)};
}

/// What makes a rotation of any length into a matrix.
template <class V>
HWY_INLINE V matrix_factor(const QuatLanes<V>& q) {
  return splat<V>(2) / (dot(q, q) + splat<V>(least_squared_length));
}

/// `k` is the rotation's `matrix_factor`.
template <class V>
HWY_INLINE MatrixLanes<V> to_matrix(const QuatLanes<V>& q, V k, const Vec3Lanes<V>& p) {
  const V one = splat<V>(1);
  const V x = q.x * k;
  const V y = q.y * k;
  const V z = q.z * k;
  const V xx = x * q.x, yy = y * q.y, zz = z * q.z;
  const V xy = x * q.y, xz = x * q.z, yz = y * q.z;
  const V wx = x * q.w, wy = y * q.w, wz = z * q.w;
  return {{{one - (yy + zz), xy - wz, xz + wy, p.x},
           {xy + wz, one - (xx + zz), yz - wx, p.y},
           {xz - wy, yz + wx, one - (xx + yy), p.z}}};
}

template <class V>
HWY_INLINE void scale_axes(MatrixLanes<V>& m, const Vec3Lanes<V>& scale) {
  HWY_UNROLL(3)
  for (auto& row : m.rows) {
    row[0] = row[0] * scale.x;
    row[1] = row[1] * scale.y;
    row[2] = row[2] * scale.z;
  }
}

template <class V>
HWY_INLINE MatrixLanes<V> to_matrix(const JointLanes<V>& joint, V k) {
  MatrixLanes<V> matrix = to_matrix(joint.rotation, k, joint.position);
  scale_axes(matrix, joint.scale);
  return matrix;
}

/// A rest rotation with a difference applied, of any length, and its `matrix_factor`.
template <class V>
struct RestRelativeTurn {
  QuatLanes<V> rotation;
  V factor;
};

/// The factor does not wait for the product, as the rest rotation is of unit length.
template <class V>
HWY_INLINE RestRelativeTurn<V> turn_from_rest(const QuatLanes<V>& rest,
                                              const QuatLanes<V>& change) {
  return {multiply(rest, change), matrix_factor(change)};
}

/// With `turn` in place of the joint's own rotation.
template <class V>
HWY_INLINE MatrixLanes<V> to_matrix(const JointLanes<V>& joint, const RestRelativeTurn<V>& turn) {
  return to_matrix<V>({turn.rotation, joint.position, joint.scale}, turn.factor);
}

/// Both steps at once, for the compressor. The crowd kernel takes them in separate loops.
template <class V>
HWY_INLINE MatrixLanes<V> to_matrix(const JointLanes<V>& rest, const JointLanes<V>& change) {
  const JointLanes<V> moved{rest.rotation, add(rest.position, change.position),
                            add(rest.scale, change.scale)};
  return to_matrix(moved, turn_from_rest(rest.rotation, change.rotation));
}

/// The parent's twelve elements lie `stride` apart.
template <class V>
HWY_INLINE MatrixLanes<V> under(const float* parent, std::size_t stride,
                                const MatrixLanes<V>& child) {
  const hn::DFromV<V> d;
  MatrixLanes<V> product;
  HWY_UNROLL(3)
  for (std::size_t row = 0; row < 3; ++row) {
    const V x = hn::LoadU(d, parent + row * 4 * stride);
    const V y = hn::LoadU(d, parent + (row * 4 + 1) * stride);
    const V z = hn::LoadU(d, parent + (row * 4 + 2) * stride);
    HWY_UNROLL(4)
    for (std::size_t column = 0; column < 4; ++column) {
      product.rows[row][column] =
          x * child.rows[0][column] + y * child.rows[1][column] + z * child.rows[2][column];
    }
    product.rows[row][3] = product.rows[row][3] + hn::LoadU(d, parent + (row * 4 + 3) * stride);
  }
  return product;
}

/// `stride` is the distance between one component and the next.
template <class D>
HWY_INLINE QuatLanes<hn::Vec<D>> load_rotation(D d, const float* at, std::size_t stride) {
  return {hn::LoadU(d, at + rotation_x * stride), hn::LoadU(d, at + rotation_y * stride),
          hn::LoadU(d, at + rotation_z * stride), hn::LoadU(d, at + rotation_w * stride)};
}

template <class V>
HWY_INLINE void store_rotation(const QuatLanes<V>& q, float* at, std::size_t stride) {
  const hn::DFromV<V> d;
  hn::StoreU(q.x, d, at + rotation_x * stride);
  hn::StoreU(q.y, d, at + rotation_y * stride);
  hn::StoreU(q.z, d, at + rotation_z * stride);
  hn::StoreU(q.w, d, at + rotation_w * stride);
}

template <class D>
HWY_INLINE JointLanes<hn::Vec<D>> load_joint(D d, const float* at, std::size_t stride) {
  return {load_rotation(d, at, stride),
          {hn::LoadU(d, at + position_x * stride), hn::LoadU(d, at + position_y * stride),
           hn::LoadU(d, at + position_z * stride)},
          {hn::LoadU(d, at + scale_x * stride), hn::LoadU(d, at + scale_y * stride),
           hn::LoadU(d, at + scale_z * stride)}};
}

template <class V>
HWY_INLINE void store_joint(const JointLanes<V>& joint, float* at, std::size_t stride,
                            bool with_position = true, bool with_scale = true) {
  const hn::DFromV<V> d;
  store_rotation(joint.rotation, at, stride);
  if (with_position) {
    hn::StoreU(joint.position.x, d, at + position_x * stride);
    hn::StoreU(joint.position.y, d, at + position_y * stride);
    hn::StoreU(joint.position.z, d, at + position_z * stride);
  }
  if (with_scale) {
    hn::StoreU(joint.scale.x, d, at + scale_x * stride);
    hn::StoreU(joint.scale.y, d, at + scale_y * stride);
    hn::StoreU(joint.scale.z, d, at + scale_z * stride);
  }
}

#if HWY_TARGET != HWY_SCALAR

/// Transposes each 128-bit block of four vectors.
template <class V>
HWY_INLINE QuatLanes<V> transpose_blocks(V a, V b, V c, V e) {
  const hn::DFromV<V> d;
  const V low_ac = hn::InterleaveLower(d, a, c);
  const V low_be = hn::InterleaveLower(d, b, e);
  const V high_ac = hn::InterleaveUpper(d, a, c);
  const V high_be = hn::InterleaveUpper(d, b, e);
  return {hn::InterleaveLower(d, low_ac, low_be), hn::InterleaveUpper(d, low_ac, low_be),
          hn::InterleaveLower(d, high_ac, high_be), hn::InterleaveUpper(d, high_ac, high_be)};
}

/// Writes block `b` of the vectors as the rows of the matrix `out[4 * b][index]`.
template <class V>
HWY_INLINE void store_blocks(V x, V y, V z, Matrix* const* out, std::size_t index) {
  const hn::DFromV<V> d;
  if constexpr (hn::MaxLanes(d) == 4) {
    Matrix& matrix = out[0][index];
    hn::Store(x, d, matrix.rows[0]);
    hn::Store(y, d, matrix.rows[1]);
    hn::Store(z, d, matrix.rows[2]);
  } else {
    const hn::Half<decltype(d)> half;
    store_blocks(hn::LowerHalf(half, x), hn::LowerHalf(half, y), hn::LowerHalf(half, z), out,
                 index);
    store_blocks(hn::UpperHalf(half, x), hn::UpperHalf(half, y), hn::UpperHalf(half, z),
                 out + hn::MaxLanes(half), index);
  }
}

#endif

/// Writes each lane's matrix to `out[lane][index]`.
template <class V>
HWY_INLINE void store_matrices(const MatrixLanes<V>& m, Matrix* const* out, std::size_t index) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 12; ++i) out[0][index].rows[i / 4][i % 4] = hn::GetLane(m.rows[i / 4][i % 4]);
#else
  const auto x = transpose_blocks(m.rows[0][0], m.rows[0][1], m.rows[0][2], m.rows[0][3]);
  const auto y = transpose_blocks(m.rows[1][0], m.rows[1][1], m.rows[1][2], m.rows[1][3]);
  const auto z = transpose_blocks(m.rows[2][0], m.rows[2][1], m.rows[2][2], m.rows[2][3]);
  store_blocks(x.x, y.x, z.x, out, index);
  store_blocks(x.y, y.y, z.y, out + 1, index);
  store_blocks(x.z, y.z, z.z, out + 2, index);
  store_blocks(x.w, y.w, z.w, out + 3, index);
#endif
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
