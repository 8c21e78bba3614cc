#include "runtime/src/pose/pose_alone.h"

#include <algorithm>
#include <cstring>

#include "runtime/src/pose/batch_edit.h"
#include "runtime/src/pose/pose_steps.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/pose/pose_alone.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/codec/sum-inl.h"
#include "runtime/src/pose/compose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

using Kind = PoseStep::Kind;
using Change = JointLanes<Joints>;

/// No difference from the rest pose, with a weight.
struct RestPose {
  HWY_INLINE QuatLanes<Joints> rotations(std::size_t /*joint*/) const {
    return times(identity<Joints>(), weight);
  }
  static HWY_INLINE Vec3Lanes<Joints> vectors(std::size_t /*joint*/, Component /*first*/) {
    return {splat<Joints>(0), splat<Joints>(0), splat<Joints>(0)};
  }
  static HWY_INLINE Joints morphs(std::size_t /*morph*/) { return splat<Joints>(0); }

  Joints weight;
};

/// A slot's mean pose, normalised, times a weight.
struct MeanPose {
  HWY_INLINE QuatLanes<Joints> rotations(std::size_t joint) const {
    return with_length(times(rotations_at(sums, joint), factor), weight);
  }
  HWY_INLINE Vec3Lanes<Joints> vectors(std::size_t joint, Component first) const {
    return times(times(vectors_at(sums, joint, first), factor), weight);
  }
  HWY_INLINE Joints morphs(std::size_t morph) const {
    return load_joints(sums + first_morph + morph) * factor * weight;
  }

  Joints factor;
  Joints weight;
  const float* sums;
  std::size_t first_morph;
};

class Character {
 public:
  Character(const Model& model, const PoseJob& job, const BatchScratch& scratch)
      : model_(model), layout_(PoseAccess::layout(model)), job_(job), scratch_(scratch) {}

  void run() {
    const PoseStep* samples[2] = {};
    std::size_t count = 0;
    std::size_t slots = 1;
    bool plain = true;
    for (const PoseStep& step : job_.steps) {
      if (!is_valid(step, model_, scratch_.slot_count)) continue;
      edits_ = edits_ || step.kind == Kind::edit;
      if (step.kind == Kind::sample && step.clip != nullptr)
        parts_.add(PoseAccess::activity(*step.clip));
      slots = std::max(slots, last_slot(step) + 1);
      plain = plain && step.kind == Kind::sample && step.slot == 0 && count < 2;
      if (plain) samples[count++] = &step;
    }
    if (edits_) parts_ = Activity::everything();
    if (!job_.lod.empty()) apply_lod();
    for (std::size_t slot = 0; slot < slots; ++slot) total(slot) = 0;
    if (!plain) {
      for (const PoseStep& step : job_.steps) {
        if (is_valid(step, model_, scratch_.slot_count)) run(step);
      }
      return finish<false>();
    }
    // The weights are made to sum to exactly 1, so that nothing need be divided by their sum.
    const float first =
        count == 2 ? samples[0]->weight / (samples[0]->weight + samples[1]->weight) : 1;
    if (count > 0) add_sample(*samples[0], first);
    if (count > 1) add_sample(*samples[1], 1 - first);
    finish<true>();
  }

 private:
  /// Leaves out the octets that have no animated joint.
  void apply_lod() {
    JointSet animated;
    for (std::size_t joint = 0; joint < layout_.joints; joint += octet_joints) {
      if (lod_flags(joint) != 0) animated.add_octet(joint);
    }
    if (!edits_) parts_.changed.keep(animated);
  }

  /// A byte for each joint of an octet.
  HWY_INLINE std::uint64_t lod_flags(std::size_t joint) const {
    std::uint64_t flags = 0;
    if (joint + octet_joints <= layout_.joints) {
      std::memcpy(&flags, &job_.lod[joint], octet_joints);
      return flags;
    }
    for (std::size_t i = joint; i < layout_.joints; ++i)
      flags |= std::uint64_t{job_.lod[i]} << 8 * (i - joint);
    return flags;
  }

  HWY_INLINE hn::Mask<JointTag> is_animated(std::size_t joint) const {
    const std::uint64_t flags = lod_flags(joint);
    const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, JointTag>(),
                                 reinterpret_cast<const std::uint8_t*>(&flags));
    const hn::RebindToSigned<JointTag> ints;
    return hn::RebindMask(JointTag(), hn::PromoteTo(ints, bytes) > hn::Zero(ints));
  }

  float& total(std::size_t slot) const { return *scratch_.totals(slot); }
  float* sums(std::size_t slot) const { return scratch_.slot(slot); }

  WeightedSum sum_in(std::size_t slot) const {
    return {layout_, &parts_, sums(slot), scratch_.decoded(), total(slot) == 0};
  }

  HWY_NOINLINE void add_rest(std::size_t slot, float weight) const {
    add_to_sum(RestPose{splat<Joints>(weight)}, sum_in(slot));
    total(slot) += weight;
  }

  /// An empty slot becomes the rest pose.
  MeanPose mean(std::size_t slot, float weight = 1) const {
    if (total(slot) == 0) add_rest(slot, 1);
    return {splat<Joints>(1 / total(slot)), splat<Joints>(weight), sums(slot),
            layout_.first_morph()};
  }

  void add_sample(const PoseStep& step, float weight) const {
    if (step.clip == nullptr) return add_rest(step.slot, weight);
    codecs[PoseAccess::codec(*step.clip)]->sample(*step.clip, step.time, weight, sum_in(step.slot));
    total(step.slot) += weight;
  }

  HWY_NOINLINE void run(const PoseStep& step) const {
    const std::size_t slot = step.slot;
    const float weight = usable_weight(step, model_);
    if (step.kind == Kind::sample) return add_sample(step, weight);
    if (step.kind == Kind::edit) {
      edit_lane(model_, step, sums(slot), 1, total(slot),
                {scratch_.edited(), LocalPose::size_for(model_)});
      total(slot) = 1;
      return;
    }
    if (weight > 0 && step.kind == Kind::mix) {
      add_to_sum(mean(slot + 1, weight), sum_in(slot));
      total(slot) += weight;
    } else if (weight > 0) {
      lay_over(step, weight);
    }
    total(slot + 1) = 0;
  }

  template <class Source>
  HWY_INLINE Change read(const Source& source, std::size_t joint) const {
    const Vec3Lanes<Joints> none = RestPose::vectors(joint, position_x);
    return {source.rotations(joint),
            parts_.moved.touches(joint) ? source.vectors(joint, position_x) : none,
            parts_.scaled.touches(joint) ? source.vectors(joint, scale_x) : none};
  }

  HWY_INLINE Joints load_mask(std::span<const float> mask, std::size_t joint) const {
    if (mask.empty()) return splat<Joints>(1);
    if (joint + joint_lanes <= mask.size()) return load_joints(&mask[joint]);
    float last[joint_lanes] = {};
    std::copy(mask.begin() + static_cast<std::ptrdiff_t>(joint), mask.end(), last);
    return load_joints(last);
  }

  /// The slot keeps its total, so that what a mask leaves out needs no work.
  void lay_over(const PoseStep& step, float weight) const {
    const bool additive = step.kind == Kind::additive_layer;
    const MeanPose below = mean(step.slot);
    const MeanPose above = mean(step.slot + 1U);
    const Joints sum = splat<Joints>(total(step.slot));
    const float* rest = model_.rest_values().data();
    float* out = sums(step.slot);
    for (std::size_t joint = 0; joint < layout_.joints; joint += joint_lanes) {
      if (!parts_.changed.touches(joint)) continue;
      const Joints share = splat<Joints>(weight) * load_mask(step.mask, joint);
      const auto changes = share > splat<Joints>(0);
      if (hn::AllFalse(JointTag(), changes)) continue;
      const Change pose = read(below, joint);
      const Change layer = read(above, joint);
      const auto [rotation, position, scale] =
          additive ? apply_to_change(pose, layer, share, vectors_at(rest, joint, scale_x))
                   : blend(pose, layer, share);
      set_rotations(choose(changes, times(rotation, sum), rotations_at(out, joint)), out, joint);
      const auto put = [&](const Vec3Lanes<Joints>& laid, Component first) HWY_ATTR {
        set_vectors(choose(changes, times(laid, sum), vectors_at(out, joint, first)), out, joint,
                    first);
      };
      if (parts_.moved.touches(joint)) put(position, position_x);
      if (parts_.scaled.touches(joint)) put(scale, scale_x);
    }
    const Joints one = splat<Joints>(1);
    const Joints share = splat<Joints>(step.mask.empty() ? weight : 0);
    for (std::size_t morph = 0; morph < layout_.morphs; morph += joint_lanes) {
      const Joints laid =
          below.morphs(morph) * (additive ? one : one - share) + above.morphs(morph) * share;
      store_joints(laid * sum, out + layout_.first_morph() + morph);
    }
  }

  template <bool SumsToOne>
  HWY_NOINLINE void finish() const {
    if (total(0) == 0) add_rest(0, 1);
    const float factor = SumsToOne ? 1 : 1 / total(0);
    const auto mean = [factor](const auto& sum)
                          HWY_ATTR { return SumsToOne ? sum : times(sum, splat<Joints>(factor)); };
    const float* rest = model_.rest_values().data();
    const float* in = sums(0);
    const Activity parts = parts_;
    const bool has_lod = !job_.lod.empty();
    const auto local_matrices = [&](std::size_t joint) HWY_ATTR {
      Change local = load_joint(JointTag(), rest + channel_of(joint), group_joints);
      Joints k = splat<Joints>(2);
      if (parts.changed.touches(joint)) {
        QuatLanes<Joints> change = mean(rotations_at(in, joint));
        if (!SumsToOne) change = exact_if_unturned(change);
        if (has_lod) change = choose(is_animated(joint), change, identity<Joints>());
        const auto changed = [&](const Vec3Lanes<Joints>& at_rest, Component first) HWY_ATTR {
          const Vec3Lanes<Joints> moved = add(at_rest, mean(vectors_at(in, joint, first)));
          return has_lod ? choose(is_animated(joint), moved, at_rest) : moved;
        };
        local.rotation = multiply(local.rotation, change);
        k = matrix_factor(change);
        if (parts.moved.touches(joint)) local.position = changed(local.position, position_x);
        if (parts.scaled.touches(joint)) local.scale = changed(local.scale, scale_x);
      }
      return to_matrix(local, k);
    };
    compose_joints(model_, local_matrices, job_.matrices.data());

    for (std::size_t morph = 0; !job_.morphs.empty() && morph < layout_.morphs; ++morph) {
      const std::size_t channel = layout_.first_morph() + morph;
      job_.morphs[morph] = in[channel] * factor + rest[channel];
    }
  }

  const Model& model_;
  ChannelLayout layout_;
  const PoseJob& job_;
  const BatchScratch& scratch_;
  Activity parts_;
  bool edits_ = false;
};

void run_job(const Model& model, const PoseJob& job, const BatchScratch& scratch) {
  Character(model, job, scratch).run();
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(run_job);

}  // namespace

void pose_alone(const Model& model, const PoseJob& job, const BatchScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(run_job)(model, job, scratch);
}

}  // namespace animkiln::detail
#endif
