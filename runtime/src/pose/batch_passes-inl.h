// The passes over a skeleton that a batch is made of, one character to a lane.
#if defined(ANIMKILN_POSE_BATCH_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_BATCH_PASSES_INL_H
#undef ANIMKILN_POSE_BATCH_PASSES_INL_H
#else
#define ANIMKILN_POSE_BATCH_PASSES_INL_H
#endif

#include "runtime/src/codec/codec.h"
#include "runtime/src/pose/batch_scratch.h"
#include "runtime/src/pose/batch_sources-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

/// The steps that the lanes take together. A lane that sits out has no step, and a weight of 0.
struct Round {
  const PoseStep* leader = nullptr;
  const PoseStep* steps[lanes] = {};
  float weights[lanes] = {};
};

class Passes {
 public:
  Passes(const Model& model, const BatchScratch& scratch, std::span<const PoseJob* const> jobs)
      : model_(model), layout_(PoseAccess::layout(model)), scratch_(scratch), jobs_(jobs) {}

  /// Every step is announced before the first pass.
  void expect(const PoseStep& step) {
    if (step.kind == PoseStep::Kind::edit) activity_ = Activity::everything();
    if (step.kind != PoseStep::Kind::sample || step.clip == nullptr) return;
    activity_.add(PoseAccess::activity(*step.clip));
    spins_ |= PoseAccess::spins(*step.clip);
  }

  /// Hands each codec its own lanes, in one call.
  HWY_NOINLINE void decode(const Round& round, float* buffer) const {
    ClipSample samples[std::size(codecs)][lanes];
    bool used[std::size(codecs)] = {};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const PoseStep* step = round.steps[lane];
      if (step == nullptr || step->clip == nullptr) continue;
      const std::size_t codec = PoseAccess::codec(*step->clip);
      samples[codec][lane] = {&PoseAccess::keys(*step->clip), step->time};
      used[codec] = true;
    }
    clear(buffer);
    for (std::size_t codec = 0; codec < std::size(codecs); ++codec) {
      if (used[codec]) codecs[codec]->decode_lanes(samples[codec], buffer);
    }
  }

  void add_sample(const Round& round) const {
    accumulate(round, samples(round, scratch_.decoded()));
  }

  void add_slot(const Round& round) const {
    accumulate(round, Normalized{mean(round.leader->slot + 1U), hn::LoadU(Tag(), round.weights)});
  }

  HWY_NOINLINE void lay_over(const Round& round) const {
    const bool additive = round.leader->kind == PoseStep::Kind::additive_layer;
    const std::size_t slot = round.leader->slot;
    const V one = splat<V>(1);
    const Normalized below{mean(slot), one};
    const Normalized above{mean(slot + 1), one};
    const Sums before = sums(slot);
    const auto active = hn::LoadU(Tag(), round.weights) > splat<V>(0);
    // The slot keeps its total, so that what a mask leaves out needs no work.
    const auto starts = hn::AndNot(before.filled, active);
    const V new_total = hn::IfThenElse(starts, one, total(slot));
    const float* shares = spread_masks(round);

    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      const V share = hn::Load(Tag(), shares + joint * lanes);
      const auto changes = hn::Or(share > splat<V>(0), starts);
      if (!activity_.changed.has(joint) || hn::AllFalse(Tag(), changes)) continue;
      const Parts parts(activity_, joint);
      const Joint pose = read(below, joint, parts);
      const Joint layer = read(above, joint, parts);
      const auto [rotation, position, scale] =
          additive ? apply_to_change(pose, layer, share, rest(joint).scale)
                   : blend(pose, layer, share);
      const Joint laid{times(rotation, new_total), times(position, new_total),
                       times(scale, new_total)};
      write(choose(changes, laid, read(before, joint, parts)), scratch_.slot(slot), joint, parts);
    }
    const V share = hn::Load(Tag(), shares + layout_.joints * lanes);
    for (std::size_t morph = layout_.first_morph(); morph < layout_.end(); ++morph) {
      const V laid =
          below.morph(morph) * (additive ? one : one - share) + above.morph(morph) * share;
      hn::Store(hn::IfThenElse(active, laid * new_total, before.morph(morph)), Tag(),
                scratch_.slot(slot) + morph * lanes);
    }
    hn::Store(new_total, Tag(), scratch_.totals(slot));
  }

  /// The lanes that have a weight in `plain` were made to sum to 1.
  void finish_slot(const Round& plain) const {
    finish(Settled{mean(0), hn::LoadU(Tag(), plain.weights) == splat<V>(0)});
  }

  /// For rounds that were decoded into `decoded` and slot 0, and whose weights sum to 1.
  void finish_samples(const Round& first, const Round& second) const {
    const Samples a = samples(first, scratch_.decoded());
    if (second.leader == nullptr) return finish(a);
    finish(SamplePair{a, samples(second, scratch_.slot(0))});
  }

 private:
  HWY_INLINE V total(std::size_t slot) const { return hn::Load(Tag(), scratch_.totals(slot)); }

  HWY_INLINE Samples samples(const Round& round, const float* buffer) const {
    return {hn::LoadU(Tag(), round.weights), buffer, spins_};
  }
  HWY_INLINE Sums sums(std::size_t slot) const {
    return {splat<V>(1), total(slot) > splat<V>(0), scratch_.slot(slot), 0};
  }
  HWY_INLINE Sums mean(std::size_t slot) const {
    return {splat<V>(1) / total(slot), total(slot) > splat<V>(0), scratch_.slot(slot), 1};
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

  void clear(float* buffer) const {
    const V zero = splat<V>(0);
    const Activity activity = activity_;
    const auto clear_rows = [&](std::size_t joint, Component first, std::size_t rows) HWY_ATTR {
      for (std::size_t row = 0; row < rows; ++row)
        hn::Store(zero, Tag(), buffer + channel_of(joint, first + row) * lanes);
    };
    for (std::size_t joint = 0, joints = layout_.joints; joint < joints; ++joint) {
      if (!activity.changed.has(joint)) continue;
      clear_rows(joint, rotation_x, 3);
      if (spins_) clear_rows(joint, rotation_w, 1);
      if (activity.moved.has(joint)) clear_rows(joint, position_x, 3);
      if (activity.scaled.has(joint)) clear_rows(joint, scale_x, 3);
    }
    std::fill_n(buffer + layout_.first_morph() * lanes, layout_.morphs * lanes, 0.0F);
  }

  /// Each lane's weight for each joint, and then for the morphs.
  const float* spread_masks(const Round& round) const {
    float* shares = scratch_.decoded();
    const V weights = hn::LoadU(Tag(), round.weights);
    const float* usual =
        round.leader->mask.size() >= layout_.joints ? round.leader->mask.data() : nullptr;
    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      hn::Store(weights * splat<V>(usual != nullptr ? usual[joint] : 1), Tag(),
                shares + joint * lanes);
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const float weight = round.weights[lane];
      const float* mask =
          weight > 0 && !round.steps[lane]->mask.empty() ? round.steps[lane]->mask.data() : nullptr;
      shares[layout_.joints * lanes + lane] = mask == nullptr ? weight : 0;
      for (std::size_t joint = 0; weight > 0 && mask != usual && joint < layout_.joints; ++joint) {
        shares[joint * lanes + lane] = mask == nullptr ? weight : weight * mask[joint];
      }
    }
    return shares;
  }

  template <class Source>
  HWY_NOINLINE void accumulate(const Round& round, const Source source) const {
    const std::size_t slot = round.leader->slot;
    const Sums before = sums(slot);
    float* buffer = scratch_.slot(slot);
    for (std::size_t joint = 0; joint < layout_.joints; ++joint) {
      if (!activity_.changed.has(joint)) continue;
      const Parts parts(activity_, joint);
      write(sum(read(before, joint, parts), read(source, joint, parts)), buffer, joint, parts);
    }
    for (std::size_t morph = layout_.first_morph(); morph < layout_.end(); ++morph) {
      hn::Store(before.morph(morph) + source.morph(morph), Tag(), buffer + morph * lanes);
    }
    hn::Store(total(slot) + source.weight, Tag(), scratch_.totals(slot));
  }

  using Turn = RestRelativeTurn<V>;

  /// Each division stalls all that follows it. In short loops, the next joint's work fills the
  /// wait.
  template <class Source>
  HWY_INLINE void find_turns(const Source& source, std::size_t first, std::size_t end,
                             Turn* turns) const {
    const JointSet changed = activity_.changed;
    for (std::size_t joint = first; joint < end; ++joint) {
      if (changed.has(joint)) turns[joint - first].rotation = source.rotation(joint);
    }
    for (std::size_t joint = first; joint < end; ++joint) {
      if (!changed.has(joint)) continue;
      Turn& turn = turns[joint - first];
      turn = turn_from_rest(rest(joint).rotation, turn.rotation);
    }
  }

  template <class Source>
  HWY_INLINE MatrixLanes<V> local_matrix(const Source& source, std::size_t joint,
                                         const Turn& turn) const {
    Joint local = rest(joint);
    if (!activity_.changed.has(joint)) return to_matrix(local, splat<V>(2));
    const Parts parts(activity_, joint);

    if (parts.position) local.position = add(local.position, source.vector(joint, position_x));
    if (parts.scale) local.scale = add(local.scale, source.vector(joint, scale_x));
    return to_matrix(local, turn);
  }

  HWY_INLINE void place(std::size_t joint, MatrixLanes<V> matrix, Matrix* const* out) const {
    const std::size_t depth = PoseAccess::depths(model_)[joint];
    float* own = scratch_.ancestors() + depth * 12 * lanes;
    if (depth > 0) matrix = under(own - 12 * lanes, lanes, matrix);
    // No zero is left negative, since its sign may depend on the other lanes' activity.
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < 12; ++i) {
      V& element = matrix.rows[i / 4][i % 4];
      if (i % 4 != 3 || depth == 0) element = element + splat<V>(0);
    }
    if (model_.subtree_ends()[joint] > joint + 1) {
      HWY_UNROLL(12)
      for (std::size_t i = 0; i < 12; ++i)
        hn::Store(matrix.rows[i / 4][i % 4], Tag(), own + i * lanes);
    }
    store_matrices(matrix, out, joint);
  }

  /// Composes parent first, and writes each matrix once.
  template <class Source>
  HWY_NOINLINE void finish(const Source source) const {
    Matrix* out[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      out[lane] = lane < jobs_.size() ? jobs_[lane]->matrices.data() : scratch_.spare_matrices();
    }
    for (std::size_t first = 0; first < layout_.joints; first += group_joints) {
      const std::size_t end = std::min(first + group_joints, layout_.joints);
      Turn turns[group_joints];
      find_turns(source, first, end, turns);
      for (std::size_t joint = first; joint < end; ++joint)
        place(joint, local_matrix(source, joint, turns[joint - first]), out);
    }

    for (std::size_t morph = 0; morph < layout_.morphs; ++morph) {
      const std::size_t channel = layout_.first_morph() + morph;
      HWY_ALIGN float weights[lanes];
      hn::Store(source.morph(channel) + splat<V>(model_.rest_values()[channel]), Tag(), weights);
      for (std::size_t lane = 0; lane < jobs_.size(); ++lane) {
        if (!jobs_[lane]->morphs.empty()) jobs_[lane]->morphs[morph] = weights[lane];
      }
    }
  }

  const Model& model_;
  ChannelLayout layout_;
  const BatchScratch& scratch_;
  std::span<const PoseJob* const> jobs_;
  Activity activity_;
  bool spins_ = false;
};

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
