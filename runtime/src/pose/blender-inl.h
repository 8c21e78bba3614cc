// Runs one character's steps, with neighbouring joints in the lanes.
#if defined(ANIMKILN_POSE_BLENDER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_BLENDER_INL_H
#undef ANIMKILN_POSE_BLENDER_INL_H
#else
#define ANIMKILN_POSE_BLENDER_INL_H
#endif

#include "runtime/src/codec/sum-inl.h"
#include "runtime/src/pose/batch_edit.h"
#include "runtime/src/pose/batch_scratch.h"
#include "runtime/src/pose/job_plan.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

/// No difference from the rest pose, with a weight.
struct RestPose {
  HWY_INLINE ScaledQuat<Joints> rotations(JointRun /*run*/) const {
    return {identity<Joints>(), weight};
  }
  static HWY_INLINE Vec3Lanes<Joints> vectors(JointRun /*run*/, Component /*first*/) {
    return {splat<Joints>(0), splat<Joints>(0), splat<Joints>(0)};
  }
  static HWY_INLINE Joints morphs(std::size_t /*morph*/) { return splat<Joints>(0); }

  Joints weight;
};

/// A slot's sums times a factor.
struct ScaledPose {
  HWY_INLINE ScaledQuat<Joints> rotations(JointRun run) const {
    return {rotations_at(sums, run), factor};
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(JointRun run, Component first) const {
    return times(vectors_at(sums, run, first), factor);
  }
  HWY_INLINE Joints morphs(std::size_t morph) const {
    return load_joints(sums + first_morph + morph) * factor;
  }

  Joints factor;
  const float* sums;
  std::size_t first_morph;
};

/// A slot's mean pose, normalised, times a weight.
struct MeanPose {
  HWY_INLINE ScaledQuat<Joints> rotations(JointRun run) const {
    const QuatLanes<Joints> q = times(mean.rotations(run));
    return scaled(q, weight / hn::Sqrt(dot(q, q) + splat<Joints>(least_squared_length)));
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(JointRun run, Component first) const {
    return times(mean.vectors(run, first), weight);
  }
  HWY_INLINE Joints morphs(std::size_t morph) const { return mean.morphs(morph) * weight; }

  ScaledPose mean;
  Joints weight;
};

class Blender {
 public:
  /// Every job writes all of `parts`, so that they can be composed together.
  Blender(const Model& model, const Activity& parts, const BatchScratch& scratch)
      : model_(model), layout_(PoseAccess::layout(model)), parts_(parts), scratch_(scratch) {}

  /// Leaves the job's mean difference from the rest pose in `result`, and writes its morphs.
  HWY_INLINE void run(const PoseJob& job, const JobPlan& plan, float* result) {
    result_ = result;
    cursors_ = {plan.cursors, plan.cursor_count};
    totals_[0] = 0;
    if (plan.plain) {
      // The weights are made to sum to exactly 1, so that nothing need be divided by their sum.
      const auto [a, b] = plan.samples;
      const float first = b != nullptr ? a->weight / (a->weight + b->weight) : 1;
      a != nullptr ? add_sample(*a, first) : add_rest(0, 1);
      if (b != nullptr) add_sample(*b, 1 - first);
      if (plan.last_edit != nullptr) run_sum_edit(*plan.last_edit, {result, 1}, {});
    } else {
      run_all(job, plan);
    }
    if (!job.lod.empty()) drop_joints(job.lod);
    const float* rest = model_.rest_values().data() + layout_.first_morph();
    for (std::size_t morph = 0; !job.morphs.empty() && morph < layout_.morphs; ++morph)
      job.morphs[morph] = result[layout_.first_morph() + morph] + rest[morph];
  }

 private:
  using Kind = PoseStep::Kind;

  float& total(std::size_t slot) { return totals_[slot]; }
  float* sums(std::size_t slot) const { return slot == 0 ? result_ : scratch_.slot(slot); }

  HWY_NOINLINE void run_all(const PoseJob& job, const JobPlan& plan) {
    std::fill_n(totals_, plan.slots, 0.0F);
    for (const PoseStep& step : job.steps) {
      if (plan.all_valid || is_valid(step, model_, scratch_.slot_count)) run(step);
    }
    if (total(0) == 0) add_rest(0, 1);
    if (total(0) == 1) return;
    const WeightedSum in_place{layout_, &parts_, result_};
    sum_parts<false>(ScaledPose{splat<Joints>(1 / total(0)), result_, layout_.first_morph()},
                     in_place);
  }

  HWY_NOINLINE void drop_joints(std::span<const std::uint8_t> lod) const {
    const Vec3Lanes<Joints> none = RestPose::vectors({}, position_x);
    const hn::RebindToSigned<JointTag> ints;
    for_each_run(parts_.changed, layout_.joints, [&](JointRun run) HWY_ATTR {
      const std::uint64_t flags = lod_octet(lod, run.first);
      const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, JointTag>(),
                                   reinterpret_cast<const std::uint8_t*>(&flags));
      const auto kept = hn::RebindMask(JointTag(), hn::PromoteTo(ints, bytes) > hn::Zero(ints));
      set_rotations(choose(kept, rotations_at(result_, run), identity<Joints>()), result_, run);
      const auto drop = [&](Component first) HWY_ATTR {
        set_vectors(choose(kept, vectors_at(result_, run, first), none), result_, run, first);
      };
      if (parts_.moved.touches(run.first)) drop(position_x);
      if (parts_.scaled.touches(run.first)) drop(scale_x);
    });
  }

  WeightedSum sum_in(std::size_t slot) {
    return {layout_, &parts_, sums(slot), scratch_.spare(), total(slot) == 0};
  }

  HWY_NOINLINE void add_rest(std::size_t slot, float weight) {
    add_to_sum(RestPose{splat<Joints>(weight)}, sum_in(slot));
    total(slot) += weight;
  }

  /// An empty slot becomes the rest pose.
  SlotSums filled(std::size_t slot) {
    if (total(slot) == 0) add_rest(slot, 1);
    return {sums(slot), total(slot)};
  }

  MeanPose mean(std::size_t slot, float weight = 1) {
    const SlotSums own = filled(slot);
    return {{splat<Joints>(1 / own.total), own.values, layout_.first_morph()},
            splat<Joints>(weight)};
  }

  void add_sample(const PoseStep& step, float weight) {
    if (step.clip == nullptr) return add_rest(step.slot, weight);
    const KeyCursor cursor = cursors_.empty() ? locate(step) : cursors_.front();
    if (!cursors_.empty()) cursors_ = cursors_.subspan(1);
    codecs[PoseAccess::codec(*step.clip)]->sample(*step.clip, cursor, weight, sum_in(step.slot));
    total(step.slot) += weight;
  }

  void run_sum_edit(const PoseStep& step, SlotSums own, SlotSums next) const {
    static_cast<const SumEdit*>(step.context)->run(step, model_, own, next, scratch_.spare());
  }

  void run(const PoseStep& step) {
    const std::size_t slot = step.slot;
    const float weight = usable_weight(step, model_);
    if (step.kind == Kind::sample) return add_sample(step, weight);
    if (step.kind == Kind::edit) {
      edit_sum(model_, step, sums(slot), total(slot),
               {scratch_.spare(), LocalPose::size_for(model_)});
      total(slot) = 1;
      return;
    }
    if (step.kind >= edit_slot) {
      const SlotSums own = filled(slot);
      const SlotSums next = step.kind == edit_layer ? filled(slot + 1) : SlotSums{};
      return run_sum_edit(step, own, next);
    }
    if (weight > 0 && step.kind == Kind::mix) {
      add_to_sum(mean(slot + 1, weight), sum_in(slot));
      total(slot) += weight;
    } else if (weight > 0) {
      lay_over(step, weight);
    }
    total(slot + 1) = 0;
  }

  /// The slot keeps its total, so that what a mask leaves out needs no work.
  void lay_over(const PoseStep& step, float weight) {
    const bool additive = step.kind == Kind::additive_layer;
    const MeanPose below = mean(step.slot);
    const MeanPose above = mean(step.slot + 1U);
    const Joints sum = splat<Joints>(total(step.slot));
    const float* rest = model_.rest_values().data();
    float* out = sums(step.slot);
    for_each_run(parts_.changed, layout_.joints, [&](JointRun run) HWY_ATTR {
      const Joints share = splat<Joints>(weight) * load_mask(step.mask, run.first);
      const auto changes = share > splat<Joints>(0);
      if (hn::AllFalse(JointTag(), changes)) return;
      const QuatLanes<Joints> pose = times(below.rotations(run));
      const QuatLanes<Joints> layer = times(above.rotations(run));
      const QuatLanes<Joints> laid = additive
                                         ? multiply(pose, blend(identity<Joints>(), layer, share))
                                         : blend(pose, layer, share);
      set_rotations(choose(changes, times(laid, sum), rotations_at(out, run)), out, run);
      const auto lay_vectors = [&](Component first) HWY_ATTR {
        const Vec3Lanes<Joints> base = below.vectors(run, first);
        Vec3Lanes<Joints> part = times(above.vectors(run, first), share);
        if (additive && first == scale_x) {
          // An additive's factor multiplies the whole scale, not its difference from rest.
          const Vec3Lanes<Joints> whole = add(base, vectors_at(rest, run, scale_x));
          part = {whole.x * part.x, whole.y * part.y, whole.z * part.z};
        }
        const Joints keep = splat<Joints>(1) - (additive ? splat<Joints>(0) : share);
        set_vectors(
            choose(changes, times(add(times(base, keep), part), sum), vectors_at(out, run, first)),
            out, run, first);
      };
      if (parts_.moved.touches(run.first)) lay_vectors(position_x);
      if (parts_.scaled.touches(run.first)) lay_vectors(scale_x);
    });
    const Joints one = splat<Joints>(1);
    const Joints share = splat<Joints>(step.mask.empty() ? weight : 0);
    for (std::size_t morph = 0; morph < layout_.morphs; morph += joint_lanes) {
      const Joints laid =
          below.morphs(morph) * (additive ? one : one - share) + above.morphs(morph) * share;
      store_joints(laid * sum, out + layout_.first_morph() + morph);
    }
  }

  const Model& model_;
  ChannelLayout layout_;
  const Activity& parts_;
  const BatchScratch& scratch_;
  float* result_ = nullptr;
  std::span<const KeyCursor> cursors_;
  float totals_[UINT8_MAX + 2];  ///< Each slot's sum of weights; 0 if it is empty.
};

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
