#include "runtime/src/pose/pose_offsets.h"

#include <algorithm>

#include "runtime/src/pose/pose_access.h"
#include "runtime/src/simd/prefetch.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/pose/pose_offsets.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/simd/octets-inl.h"

// Series stand in for trigonometry, so that every target gives the same bits.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

/// The coefficients are those of the highest power first.
template <class... Floats>
HWY_INLINE Joints polynomial(Joints x, float highest, Floats... lower) {
  Joints sum = splat<Joints>(highest);
  ((sum = sum * x + splat<Joints>(lower)), ...);
  return sum;
}

HWY_INLINE Joints squared_length(const Vec3Lanes<Joints>& v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

HWY_INLINE Vec3Lanes<Joints> minus(const Vec3Lanes<Joints>& a, const Vec3Lanes<Joints>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

/// The shortest rotation vector that, applied on the left, takes `from` to `to`.
HWY_INLINE Vec3Lanes<Joints> turn_between(const float* from, const float* to, JointRun run) {
  const QuatLanes<Joints> a = rotations_at(from, run);
  const QuatLanes<Joints> q =
      multiply(rotations_at(to, run), QuatLanes<Joints>{a.x, a.y, a.z, hn::Neg(a.w)});
  const Joints length = hn::Sqrt(dot(q, q) + splat<Joints>(least_squared_length));
  // Its length is the tangent of a quarter of the angle.
  const Vec3Lanes<Joints> tangent =
      times(Vec3Lanes<Joints>{q.x, q.y, q.z},
            hn::CopySign(splat<Joints>(1) / (length + hn::Abs(q.w)), q.w));
  const Joints arctangent_ratio = polynomial(squared_length(tangent), 0.0028662257F, -0.0161657367F,
                                             0.0429096138F, -0.0752896400F, 0.1065626393F,
                                             -0.1420889944F, 0.1999355085F, -0.3333314528F, 1.0F);
  return times(tangent, arctangent_ratio * splat<Joints>(4));
}

/// Of unit length for up to a whole turn, and finite beyond.
HWY_INLINE QuatLanes<Joints> from_vector(const Vec3Lanes<Joints>& turn) {
  // Of a quarter of the angle, where the series are short.
  const Joints squared = hn::Min(squared_length(turn) * splat<Joints>(1 / 16.0F), splat<Joints>(3));
  const Joints sine_ratio =
      polynomial(squared, 1 / 362880.0F, -1 / 5040.0F, 1 / 120.0F, -1 / 6.0F, 1.0F);
  const Joints cosine = polynomial(squared, 1 / 40320.0F, -1 / 720.0F, 1 / 24.0F, -0.5F, 1.0F);
  const Joints factor = sine_ratio * cosine * splat<Joints>(0.5F);
  return {turn.x * factor, turn.y * factor, turn.z * factor,
          cosine * cosine - sine_ratio * sine_ratio * squared};
}

HWY_INLINE Joints progress_at(const float* offsets, const float* slopes, JointRun run,
                              float elapsed) {
  const std::size_t clock = run.channel + rotation_w * group_joints;
  return hn::Min(
      load_joints(offsets + clock) + load_joints(slopes + clock) * splat<Joints>(elapsed),
      splat<Joints>(1));
}

void add_joint_offsets(const PoseOffsets& state, std::size_t joints, float elapsed, SlotSums pose) {
  const float* offsets = state.values().data();
  const float* slopes = offsets + state.values().size() / 2;
  const Joints one = splat<Joints>(1);
  const Joints total = splat<Joints>(pose.total);
  for_each_run(state.parts.changed, joints, [&](JointRun run) HWY_ATTR {
    const Joints u = progress_at(offsets, slopes, run, elapsed);
    const Joints left = (one - u) * (one - u);
    const Joints of_offset = left * (one + u + u);
    const Joints of_slope = left * u;
    const auto now = [&](Component first) HWY_ATTR {
      return add(times(vectors_at(offsets, run, first), of_offset),
                 times(vectors_at(slopes, run, first), of_slope));
    };
    set_rotations(multiply(from_vector(now(rotation_x)), rotations_at(pose.values, run)),
                  pose.values, run);
    const auto add_vectors = [&](Component first) HWY_ATTR {
      set_vectors(add(vectors_at(pose.values, run, first), times(now(first), total)), pose.values,
                  run, first);
    };
    if (state.parts.moved.touches(run.first)) add_vectors(position_x);
    if (state.parts.scaled.touches(run.first)) add_vectors(scale_x);
  });
}

void restart_joint_offsets(PoseOffsets& state, std::size_t joints, const SwitchPoses& poses,
                           std::span<const float> mask, float seconds) {
  float* offsets = state.values().data();
  float* slopes = offsets + state.values().size() / 2;
  const Joints to_slope = splat<Joints>(seconds / static_cast<float>(velocity_interval));
  const float* from = poses.outgoing[0];
  const float* from_later = poses.outgoing[1];
  const float* to = poses.incoming[0];
  const float* to_later = poses.incoming[1];
  Activity offset_parts;
  for_each_run(state.parts.changed, joints, [&](JointRun run) HWY_ATTR {
    const auto covered = load_mask(mask, run.first) > splat<Joints>(0);
    const auto put = [&](Component first, const Vec3Lanes<Joints>& offset,
                         const Vec3Lanes<Joints>& change) HWY_ATTR {
      set_vectors(choose(covered, offset, vectors_at(offsets, run, first)), offsets, run, first);
      set_vectors(choose(covered, times(change, to_slope), vectors_at(slopes, run, first)), slopes,
                  run, first);
    };
    const auto put_vectors = [&](Component first, JointSet& nonzero) HWY_ATTR {
      const auto between = [&](const float* a, const float* b) HWY_ATTR {
        return minus(vectors_at(b, run, first), vectors_at(a, run, first));
      };
      put(first, between(to, from), minus(between(from, from_later), between(to, to_later)));
      const Joints size = squared_length(vectors_at(offsets, run, first)) +
                          squared_length(vectors_at(slopes, run, first));
      if (!hn::AllTrue(JointTag(), size == splat<Joints>(0)))
        nonzero.add(run.first / octet_joints * octet_joints);
    };
    put(rotation_x, turn_between(to, from, run),
        minus(turn_between(from, from_later, run), turn_between(to, to_later, run)));
    if (state.parts.moved.touches(run.first)) put_vectors(position_x, offset_parts.moved);
    if (state.parts.scaled.touches(run.first)) put_vectors(scale_x, offset_parts.scaled);

    const std::size_t clock = run.channel + rotation_w * group_joints;
    const Joints u = progress_at(offsets, slopes, run, static_cast<float>(state.elapsed));
    store_joints(hn::IfThenZeroElse(covered, u), offsets + clock);
    store_joints(hn::IfThenElse(covered, splat<Joints>(1 / seconds), load_joints(slopes + clock)),
                 slopes + clock);
  });
  state.parts.moved = offset_parts.moved;
  state.parts.scaled = offset_parts.scaled;
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(add_joint_offsets);
HWY_EXPORT(restart_joint_offsets);

void add_offsets(const PoseOffsets& state, const Model& model, double elapsed, SlotSums pose) {
  const ChannelLayout layout = PoseAccess::layout(model);
  HWY_DYNAMIC_DISPATCH(add_joint_offsets)(state, layout.joints, static_cast<float>(elapsed), pose);
  const float u = state.morph_clock.at(elapsed);
  for (std::size_t i = layout.first_morph(); i < layout.end(); ++i)
    pose.values[i] += decayed(state.values()[i], state.values()[layout.size() + i], u) * pose.total;
}

void prefetch_offsets(const SumEdit& edit) {
  const std::span<const float> values = static_cast<const PoseOffsets&>(edit).values();
  const std::size_t size = values.size() / 2;
  for (std::size_t group = 0; group + group_channels <= size; group += group_channels) {
    const std::size_t rows =
        edit.parts.moved.group_from(joint_of(group)) != 0 ? scale_x : position_x;
    prefetch(&values[group], rows * sizeof(PoseOffsets::Row));
    prefetch(&values[size + group], rows * sizeof(PoseOffsets::Row));
  }
}

}  // namespace

PoseOffsets::PoseOffsets() {
  fetch = prefetch_offsets;
  run = [](const PoseStep& step, const Model& model, SlotSums own, SlotSums /*next*/,
           float* /*spare*/) {
    const auto& self = static_cast<const PoseOffsets&>(*static_cast<const SumEdit*>(step.context));
    add_offsets(self, model, self.elapsed, own);
  };
}

void PoseOffsets::restart(const Model& model, const SwitchPoses& poses, const Activity& changed,
                          std::span<const float> mask, double seconds) {
  const ChannelLayout layout = PoseAccess::layout(model);
  if (active()) {
    add_offsets(*this, model, elapsed, {poses.outgoing[0], 1});
    add_offsets(*this, model, elapsed + velocity_interval, {poses.outgoing[1], 1});
  } else {
    rows.assign(2 * layout.size() / group_joints, {});
    morph_clock = {};
    elapsed = duration = 0;
  }
  parts = changed;
  const auto length = static_cast<float>(seconds);
  HWY_DYNAMIC_DISPATCH(restart_joint_offsets)(*this, layout.joints, poses, mask, length);

  morph_clock.start = morph_clock.at(elapsed);
  if (mask.empty() || mask.size() > layout.joints) {
    const std::span<float> values = this->values();
    morph_clock = {0, 1 / length};
    for (std::size_t i = layout.first_morph(); i < layout.end(); ++i) {
      values[i] = poses.outgoing[0][i] - poses.incoming[0][i];
      values[layout.size() + i] = (poses.outgoing[1][i] - poses.incoming[1][i] - values[i]) *
                                  static_cast<float>(seconds / velocity_interval);
    }
  }
  duration = mask.empty() ? seconds : std::max(seconds, duration - elapsed);
  elapsed = 0;
}

}  // namespace animkiln::detail
#endif
