#include "importers/compress/blocks/joint_kernels.h"

#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "importers/compress/blocks/joint_kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::importers::HWY_NAMESPACE {
namespace {

using namespace detail::HWY_NAMESPACE;
using detail::position_x;

using Tag = hn::CappedTag<float, 16>;
using V = hn::Vec<Tag>;
using Vector = Vec3Lanes<V>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());

HWY_INLINE V load(ConstRows rows, std::size_t row, std::size_t at) {
  return hn::LoadU(Tag(), rows[row] + at);
}

HWY_INLINE Vector load3(ConstRows rows, std::size_t row, std::size_t at, std::size_t step = 1) {
  return {load(rows, row, at), load(rows, row + step, at), load(rows, row + 2 * step, at)};
}

HWY_INLINE void store3(const Vector& v, Rows rows, std::size_t at) {
  hn::StoreU(v.x, Tag(), rows[0] + at);
  hn::StoreU(v.y, Tag(), rows[1] + at);
  hn::StoreU(v.z, Tag(), rows[2] + at);
}

HWY_INLINE Vector column(ConstRows matrix, std::size_t index, std::size_t at) {
  return load3(matrix, index, at, 4);
}
HWY_INLINE Vector spread(Vec3 v) { return {splat<V>(v.x), splat<V>(v.y), splat<V>(v.z)}; }
HWY_INLINE Vector minus(const Vector& a, const Vector& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vector each_times(const Vector& a, const Vector& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE V inner(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Vector outer(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The vector's product with each of a true matrix's axes, made unit once.
HWY_INLINE Vector along_axes(ConstRows motion, const Vector& v, std::size_t at) {
  const ConstRows matrix = motion.from(matrix_rows);
  return each_times({inner(column(matrix, 0, at), v), inner(column(matrix, 1, at), v),
                     inner(column(matrix, 2, at), v)},
                    load3(motion, unit_rows, at));
}

/// From where the joint would land, with these position channels, to where it belongs.
HWY_INLINE Vector shortfall(const JointRows& rows, ConstRows channels, std::size_t at) {
  Vector place = add(load3(channels, position_x, at), spread(rows.joint->rest.position));
  if (rows.parent_decoded.first != nullptr) {
    const ConstRows parent = rows.parent_decoded;
    place = add(add(times(column(parent, 0, at), place.x), times(column(parent, 1, at), place.y)),
                add(times(column(parent, 2, at), place.z), column(parent, 3, at)));
  }
  return minus(column(rows.motion.from(matrix_rows), 3, at), place);
}

void steer_position_lanes(const JointRows& rows, Rows out) {
  for (std::size_t at = 0; at < rows.samples; at += lanes) {
    Vector wanted = load3(rows.values, position_x, at);
    if (rows.parent_motion.first != nullptr) {
      const Vector move = along_axes(rows.parent_motion, shortfall(rows, rows.values, at), at);
      wanted = add(wanted, each_times(move, load3(rows.parent_motion, unit_rows, at)));
    }
    store3(wanted, out, at);
  }
}

void steer_rotation_lanes(const JointRows& rows, Rows out) {
  for (std::size_t at = 0; at < rows.samples; at += lanes) {
    Vector turn = outer(load3(rows.motion, aim_rows, at), shortfall(rows, rows.decoded, at));
    for (std::size_t axis = 0; rows.parent_motion.first != nullptr && axis < 3; ++axis) {
      const Vector truth = column(rows.parent_motion.from(matrix_rows), axis, at);
      const V unit = load(rows.parent_motion, unit_rows + axis, at);
      const Vector off = minus(column(rows.parent_decoded, axis, at), truth);
      turn = add(turn, times(outer(off, truth), unit * unit * splat<V>(0.5F)));
    }
    // How a small turn about the joint's own axes moves a stereographic rotation.
    const Vector own = along_axes(rows.motion, turn, at);
    const Vector p = load3(rows.values, 0, at);
    const Vector move = add(times(own, (splat<V>(1) - inner(p, p)) * splat<V>(0.25F)),
                            times(add(outer(p, own), times(p, inner(p, own))), splat<V>(0.5F)));
    store3(add(p, move), out, at);
  }
}

float compose_joint_lanes(const JointRows& rows, Rows out) {
  const Rig::Joint& joint = *rows.joint;
  const Quat rest = joint.rest.rotation;
  V worst = splat<V>(0);
  for (std::size_t at = 0; at < rows.samples; at += lanes) {
    const JointLanes<V> change = load_joint(Tag(), rows.decoded[0] + at, rows.decoded.stride);
    MatrixLanes<V> matrix = to_matrix<V>(
        {{splat<V>(rest.x), splat<V>(rest.y), splat<V>(rest.z), splat<V>(rest.w)},
         spread(joint.rest.position),
         spread(joint.rest.scale)},
        JointLanes<V>{times(unproject(change.rotation, splat<V>(1), rows.spins)), change.position,
                      each_times(change.scale, spread(joint.scale_unit))});
    if (rows.parent_decoded.first != nullptr)
      matrix = under(rows.parent_decoded[0] + at, rows.parent_decoded.stride, matrix);
    for (std::size_t cell = 0; cell < 12; ++cell)
      hn::StoreU(matrix.rows[cell / 4][cell % 4], Tag(), out[cell] + at);

    const ConstRows truth = rows.motion.from(matrix_rows);
    const Vector moved = minus(column(out, 3, at), column(truth, 3, at));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Vector off = add(moved, times(minus(column(out, axis, at), column(truth, axis, at)),
                                          splat<V>(joint.shell[axis])));
      const V squared = inner(off, off);
      const auto counts =
          hn::And(hn::FirstN(Tag(), HWY_MIN(rows.samples - at, lanes)), squared > worst);
      worst = hn::IfThenElse(counts, squared, worst);
    }
  }
  return std::sqrt(hn::GetLane(hn::MaxOfLanes(Tag(), worst)));
}

}  // namespace
}  // namespace animkiln::importers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::importers {

HWY_EXPORT(steer_position_lanes);
HWY_EXPORT(steer_rotation_lanes);
HWY_EXPORT(compose_joint_lanes);

void steer_position(const JointRows& rows, Rows out) {
  HWY_DYNAMIC_DISPATCH(steer_position_lanes)(rows, out);
}

void steer_rotation(const JointRows& rows, Rows out) {
  HWY_DYNAMIC_DISPATCH(steer_rotation_lanes)(rows, out);
}

float compose_joint(const JointRows& rows, Rows out) {
  return HWY_DYNAMIC_DISPATCH(compose_joint_lanes)(rows, out);
}

}  // namespace animkiln::importers
#endif
