// One character's matrices, from local to model space.
#if defined(ANIMKILN_POSE_COMPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_COMPOSE_INL_H
#undef ANIMKILN_POSE_COMPOSE_INL_H
#else
#define ANIMKILN_POSE_COMPOSE_INL_H
#endif

#include "runtime/src/pose/pose_access.h"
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

/// Each block of `rows` is a row of the left matrix. The others repeat a row of the right one.
template <class V>
HWY_INLINE V product_rows(V rows, V x, V y, V z) {
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> words;
  HWY_ALIGN static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0U};
  // Adding a negative zero changes nothing, not even another zero's sign.
  const V position = hn::IfThenElse(
      hn::MaskFromVec(hn::BitCast(d, hn::LoadDup128(words, last_lane))), rows, splat<V>(-0.0F));
  return hn::Broadcast<0>(rows) * x + hn::Broadcast<1>(rows) * y + hn::Broadcast<2>(rows) * z +
         position;
}
#endif

/// `out = parent * child`, which may be the child. It sums in the order
/// of `under`, to give the same bits.
HWY_INLINE void multiply_rows(const Matrix& parent, const Matrix& child, Matrix& out) {
#if HWY_TARGET == HWY_SCALAR
  Matrix product;
  for (std::size_t i = 0; i < 12; ++i) {
    const float* p = parent.rows[i / 4];
    const std::size_t column = i % 4;
    product.rows[i / 4][column] = p[0] * child.rows[0][column] + p[1] * child.rows[1][column] +
                                  p[2] * child.rows[2][column] + (column == 3 ? p[3] : -0.0F);
  }
  out = product;
#else
  const Joints x = hn::LoadDup128(JointTag(), child.rows[0]);
  const Joints y = hn::LoadDup128(JointTag(), child.rows[1]);
  const Joints z = hn::LoadDup128(JointTag(), child.rows[2]);
  const hn::Full128<float> quad;
  const Joints first = product_rows(load_joints(parent.rows[0]), x, y, z);
  const auto last =
      product_rows(hn::Load(quad, parent.rows[2]), low_block(x), low_block(y), low_block(z));
  if constexpr (joint_lanes == 4)
    store_joints(product_rows(load_joints(parent.rows[1]), x, y, z), out.rows[1]);
  store_joints(first, out.rows[0]);
  hn::Store(last, quad, out.rows[2]);
#endif
}

/// `local_matrices(run)` gives those of a run of joints.
template <class Locals>
HWY_INLINE void compose_joints(const Model& model, const Locals& local_matrices, Matrix* out) {
  const std::size_t count = model.joint_count();
  for (std::size_t first = 0; first < count; first += joint_lanes) {
    Matrix* targets[joint_lanes];
    if (first + joint_lanes <= count) {
      for (std::size_t lane = 0; lane < joint_lanes; ++lane) targets[lane] = out + first + lane;
      store_matrices(local_matrices(JointRun{first, channel_of(first)}), targets, 0);
    } else {
      Matrix spare;
      for (std::size_t lane = 0; lane < joint_lanes; ++lane)
        targets[lane] = first + lane < count ? out + first + lane : &spare;
      store_matrices(local_matrices(JointRun{first, channel_of(first)}), targets, 0);
    }
  }

  const std::int16_t* parents = model.parents().data();
  const auto place = [&](std::size_t joint) HWY_ATTR {
    const int parent = parents[joint];
    if (parent >= 0) multiply_rows(out[parent], out[joint], out[joint]);
  };
  // Level by level, a joint seldom waits for its parent.
  const std::span<const std::uint16_t> by_level = PoseAccess::level_order(model);
  for (const std::size_t joint : by_level) place(joint);
  for (std::size_t joint = by_level.size(); joint < count; ++joint) place(joint);
}

/// Composes a character's differences from the rest pose, and spoils them.
HWY_INLINE void compose_alone(const Model& model, const Activity parts, float* changes,
                              float* factors, Matrix* out) {
  const float* rest = model.rest_values().data();
  // In a loop of its own, each division overlaps the next.
  for_each_run(parts.changed, model.joint_count(), [&](JointRun run) HWY_ATTR {
    const RestRelativeTurn<Joints> turn =
        turn_from_rest(rotations_at(rest, run), exact_if_unturned(rotations_at(changes, run)));
    set_rotations(turn.rotation, changes, run);
    store_joints(turn.factor, factors + run.first);
  });
  const auto local_matrices = [&](JointRun run) HWY_ATTR {
    const bool changed = parts.changed.touches(run.first);
    JointLanes<Joints> local{rotations_at(changed ? changes : rest, run),
                             vectors_at(rest, run, position_x), vectors_at(rest, run, scale_x)};
    if (changed && parts.moved.touches(run.first))
      local.position = add(local.position, vectors_at(changes, run, position_x));
    if (changed && parts.scaled.touches(run.first))
      local.scale = add(local.scale, vectors_at(changes, run, scale_x));
    return to_matrix(local, changed ? load_joints(factors + run.first) : splat<Joints>(2));
  };
  compose_joints(model, local_matrices, out);
}

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
