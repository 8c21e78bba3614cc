// The passes over a skeleton that a batch is made of, one character to a lane.
#if defined(ANIMKILN_POSE_BATCH_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_BATCH_PASSES_INL_H
#undef ANIMKILN_POSE_BATCH_PASSES_INL_H
#else
#define ANIMKILN_POSE_BATCH_PASSES_INL_H
#endif

#include <hwy/cache_control.h>

#include "runtime/src/pose/batch_scratch.h"
#include "runtime/src/pose/decode-inl.h"
#include "runtime/src/pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

using Tag = hn::CappedTag<float, pose_batch_size>;
using V = hn::Vec<Tag>;
using Joint = JointLanes<V>;
inline constexpr std::size_t lanes = hn::MaxLanes(Tag());

/// The steps that the lanes take together. A lane that sits out has no step, and a weight of 0.
struct Round {
  const PoseStep* leader = nullptr;
  const PoseStep* steps[lanes] = {};
  float weights[lanes] = {};
};

class Passes {
 public:
  Passes(const Model& model, const BatchScratch& scratch)
      : model_(model), layout_(PoseAccess::layout(model)), scratch_(scratch) {}

  /// Scale and the spin channel are rare, and are skipped unless some step may move them.
  void expect(unsigned components) {
    scaled_ |= (components & scale_components) != 0;
    spins_ |= (components & spin_components) != 0;
  }

  /// Scattering each lane's channels into the sheet transposes them for free.
  HWY_NOINLINE void decode(const Round& round, float* sheet) const {
    BlockMoment moments[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const PoseStep* step = round.steps[lane];
      if (step == nullptr || step->clip == nullptr) continue;
      moments[lane] = PoseAccess::locate(*step->clip, step->time);
      hwy::Prefetch(moments[lane].block);
    }
    clear(sheet);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (moments[lane].block != nullptr) {
        BlockDecoder<lanes>::decode(moments[lane], layout_.spare(), sheet + lane);
      }
    }
  }

  void add_sample(const Round& round) const {
    accumulate(round, Samples(*this, scratch_.decoded(), round));
  }

  void add_slot(const Round& round) const {
    accumulate(round, Slot(*this, round.leader->slot + 1U, hn::LoadU(Tag(), round.weights)));
  }

  HWY_NOINLINE void lay_over(const Round& round) const {
    const bool additive = round.leader->kind == PoseStep::Kind::additive_layer;
    const std::size_t slot = round.leader->slot;
    const V one = splat<V>(1);
    const Slot below(*this, slot, one);
    const Slot above(*this, slot + 1, one);
    const auto active = hn::LoadU(Tag(), round.weights) > splat<V>(0);
    const float* shares = spread_masks(round);

    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      const V share = hn::Load(Tag(), shares + joint * lanes);
      const Joint laid = additive ? add_change(joint, below.joint(joint), above.joint(joint), share)
                                  : blend(below.joint(joint), above.joint(joint), share);
      float* at = scratch_.slot(slot) + channel_of(joint) * lanes;
      store_joint(choose(active, laid, load(at)), at, stride, scaled_);
    }
    const V share = hn::Load(Tag(), shares + layout_.joints * lanes);
    for (std::size_t morph = layout_.first_morph(); morph < layout_.spare(); ++morph) {
      const V laid =
          below.morph(morph) * (additive ? one : one - share) + above.morph(morph) * share;
      float* at = scratch_.slot(slot) + morph * lanes;
      hn::Store(hn::IfThenElse(active, laid, hn::Load(Tag(), at)), Tag(), at);
    }
    float* totals = scratch_.totals(slot);
    hn::Store(hn::IfThenElse(active, one, hn::Load(Tag(), totals)), Tag(), totals);
  }

  void finish_slot(std::span<const PoseJob> jobs) const {
    finish(Stored{*this, scratch_.slot(0)}, hn::Load(Tag(), scratch_.totals(0)), jobs);
  }

  /// For two rounds that were decoded into `decoded` and slot 0. Either may be empty.
  void finish_samples(const Round& first, const Round& second,
                      std::span<const PoseJob> jobs) const {
    if (first.leader == nullptr) clear(scratch_.decoded());
    const Samples a(*this, scratch_.decoded(), first);
    const Samples b(*this, scratch_.slot(0), second);
    if (second.leader == nullptr) return finish(a, a.weight, jobs);
    finish(Pair{a, b}, a.weight + b.weight, jobs);
  }

 private:
  static constexpr std::size_t stride = group_joints * lanes;

  // Sources of weighted poses. Each gives `joint(index)` and `morph(channel)`.

  /// A decoded sheet, times its round's weights.
  struct Samples {
    HWY_INLINE Samples(const Passes& passes, const float* decoded, const Round& round)
        : sheet(decoded),
          weight(hn::LoadU(Tag(), round.weights)),
          scaled(passes.scaled_),
          spins(passes.spins_) {}

    HWY_INLINE Joint joint(std::size_t index) const {
      const float* at = sheet + channel_of(index) * lanes;
      const V zero = splat<V>(0);
      QuatLanes<V> p = load_joint(Tag(), at, stride).rotation;
      p.w = spins ? hn::Load(Tag(), at + rotation_w * stride) : zero;
      Joint weighted{with_length(unproject(p), weight),
                     times(load_joint(Tag(), at, stride).position, weight),
                     {zero, zero, zero}};
      if (scaled) weighted.scale = times(load_joint(Tag(), at, stride).scale, weight);
      return weighted;
    }
    HWY_INLINE V morph(std::size_t channel) const {
      return hn::Load(Tag(), sheet + channel * lanes) * weight;
    }

    const float* sheet;
    V weight;
    bool scaled;
    bool spins;
  };

  struct Pair {
    HWY_INLINE Joint joint(std::size_t index) const { return sum(a.joint(index), b.joint(index)); }
    HWY_INLINE V morph(std::size_t channel) const { return a.morph(channel) + b.morph(channel); }

    Samples a;
    Samples b;
  };

  /// A slot's sums as they lie. A lane without weight may hold anything.
  struct Stored {
    HWY_INLINE Joint joint(std::size_t index) const {
      return passes.load(sheet + channel_of(index) * lanes);
    }
    HWY_INLINE V morph(std::size_t channel) const {
      return hn::Load(Tag(), sheet + channel * lanes);
    }

    const Passes& passes;
    const float* sheet;
  };

  /// A slot's normalised pose, times a weight.
  struct Slot {
    HWY_INLINE Slot(const Passes& passes, std::size_t slot, V share)
        : stored{passes, passes.scratch_.slot(slot)},
          weight(share),
          total(hn::Load(Tag(), passes.scratch_.totals(slot))) {}

    HWY_INLINE Joint joint(std::size_t index) const {
      const Joint mean = average(stored.joint(index), total);
      return {with_length(mean.rotation, weight), times(mean.position, weight),
              times(mean.scale, weight)};
    }
    HWY_INLINE V morph(std::size_t channel) const {
      return average(stored.morph(channel), total) * weight;
    }

    Stored stored;
    V weight;
    V total;
  };

  static HWY_INLINE Joint sum(const Joint& a, const Joint& b) {
    return {add_nearer(a.rotation, b.rotation), add(a.position, b.position), add(a.scale, b.scale)};
  }

  static HWY_INLINE Joint choose(hn::Mask<Tag> mask, const Joint& a, const Joint& b) {
    return {{hn::IfThenElse(mask, a.rotation.x, b.rotation.x),
             hn::IfThenElse(mask, a.rotation.y, b.rotation.y),
             hn::IfThenElse(mask, a.rotation.z, b.rotation.z),
             hn::IfThenElse(mask, a.rotation.w, b.rotation.w)},
            {hn::IfThenElse(mask, a.position.x, b.position.x),
             hn::IfThenElse(mask, a.position.y, b.position.y),
             hn::IfThenElse(mask, a.position.z, b.position.z)},
            {hn::IfThenElse(mask, a.scale.x, b.scale.x), hn::IfThenElse(mask, a.scale.y, b.scale.y),
             hn::IfThenElse(mask, a.scale.z, b.scale.z)}};
  }

  static HWY_INLINE Joint nothing(float w) {
    const V zero = splat<V>(0);
    return {{zero, zero, zero, splat<V>(w)}, {zero, zero, zero}, {zero, zero, zero}};
  }

  /// A lane without weight gives the rest pose.
  static HWY_INLINE Joint average(const Joint& sums, V total) {
    const V k = splat<V>(1) / total;
    return choose(total > splat<V>(0),
                  {times(sums.rotation, k), times(sums.position, k), times(sums.scale, k)},
                  nothing(1));
  }
  static HWY_INLINE V average(V sums, V total) {
    return hn::IfThenElseZero(total > splat<V>(0), sums * (splat<V>(1) / total));
  }

  HWY_INLINE Joint load(const float* at) const {
    Joint joint = load_joint(Tag(), at, stride);
    joint.scale = scaled_ ? load_joint(Tag(), at, stride).scale : nothing(0).scale;
    return joint;
  }

  HWY_INLINE Joint rest(std::size_t joint) const {
    const float* at = model_.rest_values().data() + channel_of(joint);
    constexpr std::size_t next = group_joints;
    return {
        {splat<V>(at[rotation_x * next]), splat<V>(at[rotation_y * next]),
         splat<V>(at[rotation_z * next]), splat<V>(at[rotation_w * next])},
        {splat<V>(at[position_x * next]), splat<V>(at[position_y * next]),
         splat<V>(at[position_z * next])},
        {splat<V>(at[scale_x * next]), splat<V>(at[scale_y * next]), splat<V>(at[scale_z * next])}};
  }

  /// An additive layer's scale multiplies the whole scale, not its difference from rest.
  HWY_INLINE Joint add_change(std::size_t joint, Joint pose, Joint change, V share) const {
    const V one = splat<V>(1);
    const Vec3Lanes<V> rest_scale = rest(joint).scale;
    pose.scale = add(pose.scale, rest_scale);
    change.scale = add(change.scale, {one, one, one});
    Joint result = apply(pose, change, share);
    result.scale = add(result.scale, times(rest_scale, splat<V>(-1)));
    return result;
  }

  void clear(float* sheet) const {
    const V zero = splat<V>(0);
    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      float* at = sheet + channel_of(joint) * lanes;
      for (const std::size_t component :
           {rotation_x, rotation_y, rotation_z, position_x, position_y, position_z}) {
        hn::Store(zero, Tag(), at + component * stride);
      }
      if (spins_) hn::Store(zero, Tag(), at + rotation_w * stride);
      for (std::size_t component = scale_x; scaled_ && component <= scale_z; ++component) {
        hn::Store(zero, Tag(), at + component * stride);
      }
    }
    std::fill_n(sheet + layout_.first_morph() * lanes, layout_.morphs * lanes, 0.0F);
  }

  /// Each lane's weight for each joint, and then for the morphs.
  const float* spread_masks(const Round& round) const {
    float* shares = scratch_.decoded();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const float weight = round.weights[lane];
      const float* mask =
          weight > 0 && !round.steps[lane]->mask.empty() ? round.steps[lane]->mask.data() : nullptr;
      for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
        shares[joint * lanes + lane] = mask != nullptr ? weight * mask[joint] : weight;
      }
      shares[layout_.joints * lanes + lane] = mask != nullptr ? 0 : weight;
    }
    return shares;
  }

  template <class Source>
  HWY_NOINLINE void accumulate(const Round& round, const Source source) const {
    float* sheet = scratch_.slot(round.leader->slot);
    float* totals = scratch_.totals(round.leader->slot);
    const V total = hn::Load(Tag(), totals);
    const auto filled = total > splat<V>(0);
    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      float* at = sheet + channel_of(joint) * lanes;
      store_joint(sum(choose(filled, load(at), nothing(0)), source.joint(joint)), at, stride,
                  scaled_);
    }
    for (std::size_t morph = layout_.first_morph(); morph < layout_.spare(); ++morph) {
      float* at = sheet + morph * lanes;
      hn::Store(hn::IfThenElseZero(filled, hn::Load(Tag(), at)) + source.morph(morph), Tag(), at);
    }
    hn::Store(total + source.weight, Tag(), totals);
  }

  /// Composes parent first, and writes each matrix once.
  template <class Source>
  HWY_NOINLINE void finish(const Source source, V total, std::span<const PoseJob> jobs) const {
    Matrix* out[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      out[lane] = lane < jobs.size() ? jobs[lane].matrices.data() : scratch_.spare_matrices();
    }
    const std::uint16_t* depths = PoseAccess::depths(model_).data();
    const std::uint16_t* subtree_ends = model_.subtree_ends().data();
    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      const Joint change = average(source.joint(joint), total);
      const Joint base = rest(joint);
      MatrixLanes<V> matrix =
          to_matrix<V>({multiply(base.rotation, change.rotation),
                        add(base.position, change.position), add(base.scale, change.scale)});
      float* own = scratch_.ancestors() + depths[joint] * 12 * lanes;
      if (depths[joint] > 0) matrix = under(own - 12 * lanes, lanes, matrix);
      if (subtree_ends[joint] > joint + 1) {
        HWY_UNROLL(12)
        for (std::size_t i = 0; i < 12; ++i)
          hn::Store(matrix.rows[i / 4][i % 4], Tag(), own + i * lanes);
      }
      store_matrices(matrix, out, joint);
    }

    for (std::size_t morph = 0; morph < layout_.morphs; ++morph) {
      const std::size_t channel = layout_.first_morph() + morph;
      HWY_ALIGN float weights[lanes];
      hn::Store(average(source.morph(channel), total) + splat<V>(model_.rest_values()[channel]),
                Tag(), weights);
      for (std::size_t lane = 0; lane < jobs.size(); ++lane) {
        if (!jobs[lane].morphs.empty()) jobs[lane].morphs[morph] = weights[lane];
      }
    }
  }

  const Model& model_;
  ChannelLayout layout_;
  const BatchScratch& scratch_;
  bool scaled_ = false;
  bool spins_ = false;
};

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
