#include "runtime/src/graph/flatten.h"

#include <algorithm>
#include <functional>

#include "runtime/src/graph/coverage.h"

namespace animkiln::detail {
namespace {

/// A slot holds a pose as its difference from rest, which is how an additive layer reads it too,
/// but for the scale: there it reads a factor less 1. This rewrites a pose's scale in that form.
void to_additive_scale(const Model& model, LocalPose pose) {
  const auto convert = [](float scale, float rest) {
    return rest != 0 ? rest + scale / rest - 1 : 0;
  };
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    const Vec3 rest = model.rest(joint).scale;
    Transform local = pose.joint(joint);
    if (local.scale == rest) continue;
    local.scale = {convert(local.scale.x, rest.x), convert(local.scale.y, rest.y),
                   convert(local.scale.z, rest.z)};
    pose.set_joint(joint, local);
  }
}

}  // namespace

/// Mixers, fades, blends and controllers only scale weights, so all that they hold becomes one
/// weighted sum. Only layers and pose hooks need a pose of their own.
class PoseQueue::Flattener {
 public:
  Flattener(const Playback& playback, const Model& model, PoseQueue& queue)
      : playback_(playback), cells_(playback.cells), model_(model), queue_(queue) {}

  /// Makes a node's whole pose in an empty slot. With `additive`, a pose hook's result is left in
  /// the form of an additive clip.
  void pose(CellId id, std::size_t slot, bool additive = false) {
    const Cell& cell = cells_[id];
    if (cell.kind == CellKind::layer) {
      pose(cell.first, slot);
      return lay_over(cell, slot, 1, {});
    }
    // An additive clip with nothing below it is added to the rest pose.
    Sum sum{Pass::base, slot};
    add_contents(cell, 1, sum);
    if (sum.additive > 0) {
      Sum differences{Pass::additives, spare_slot(slot)};
      add_contents(cell, 1, differences);
      push(PoseStep::Kind::additive_layer, slot, sum.additive);
    }
    if (has_pose_hook(playback_.library, cell)) edit(id, slot, additive);
  }

 private:
  /// Which clips a sum takes. Only a base stands the rest pose in for those that it leaves.
  enum class Pass : std::uint8_t { base, overrides, additives };

  struct Sum {
    Pass pass;
    std::size_t slot;
    float overriding = 0;  ///< The weight met so far of each sort.
    float additive = 0;
    bool has_overlays = false;  ///< It took only the base of some layer.
  };

  /// `share` and `outer_mask` are those of the layers that this one lies on.
  void lay_over(const Cell& layer, std::size_t slot, float share,
                std::span<const float> outer_mask) {
    const float weight = share * layer_weight(cells_, playback_.library, layer);
    if (weight == 0) return;
    const CellId overlay = cells_[layer.first].next;
    const std::span<const float> mask =
        queue_.multiply(outer_mask, playback_.library.masks[layer.asset].weights);
    Sum sum{Pass::overrides, spare_slot(slot)};
    add(overlay, 1, sum);
    if (sum.overriding > 0) {
      push(PoseStep::Kind::override_layer, slot, weight * std::min(sum.overriding, 1.0F)).mask =
          mask;
    }
    if (sum.additive > 0) {
      Sum differences{Pass::additives, spare_slot(slot)};
      add(overlay, 1, differences);
      push(PoseStep::Kind::additive_layer, slot, weight * std::min(sum.additive, 1.0F)).mask = mask;
    }
    if (sum.has_overlays) lay_inner_overlays(overlay, slot, weight, mask);
  }

  /// A layer whose base lets the pose below through has no pose of its own. The sums have taken its
  /// base, and its overlay goes on top of them.
  void lay_inner_overlays(CellId id, std::size_t slot, float weight, std::span<const float> mask) {
    const Cell& cell = cells_[id];
    if (cell.kind == CellKind::layer) {
      if (coverage_of(playback_, id).opaque()) return;
      lay_inner_overlays(cell.first, slot, weight, mask);
      return lay_over(cell, slot, weight, mask);
    }
    if (has_pose_hook(playback_.library, cell)) {
      const Coverage coverage = coverage_of(playback_, id);
      if (coverage.overrides != coverage.adds) return;
    }
    for_each_input(playback_, cell, [&](CellId input, float share) {
      if (share > 0) lay_inner_overlays(input, slot, weight * share, mask);
    });
  }

  void add(CellId id, float weight, Sum& sum) {
    const Cell& cell = cells_[id];
    if (cell.kind == CellKind::clip) return add_clip(cell, weight, sum);
    if (cell.kind != CellKind::layer && !has_pose_hook(playback_.library, cell)) {
      return add_contents(cell, weight, sum);
    }
    if (sum.pass == Pass::base) return add_pose(id, false, weight, sum);
    const Coverage coverage = coverage_of(playback_, id);
    if (coverage.opaque()) return add_pose(id, false, weight, sum);
    if (cell.kind == CellKind::layer) {
      sum.has_overlays = true;
      return add(cell.first, weight, sum);
    }
    if (!coverage.overrides) return add_pose(id, true, weight, sum);
    add_mixed_hook(id, weight, sum);
  }

  /// Adds a node's whole pose, or if it is `additive` its difference from rest.
  void add_pose(CellId id, bool additive, float weight, Sum& sum) {
    (additive ? sum.additive : sum.overriding) += weight;
    if (additive != (sum.pass == Pass::additives)) return;
    pose(id, spare_slot(sum.slot), additive);
    push(PoseStep::Kind::mix, sum.slot, weight);
  }

  /// Over inputs of both sorts, a pose hook edits those that override, and the rest pass it by.
  void add_mixed_hook(CellId id, float weight, Sum& sum) {
    if (sum.pass == Pass::additives) return add_contents(cells_[id], weight, sum);
    Sum inputs{Pass::overrides, spare_slot(sum.slot)};
    add_contents(cells_[id], 1, inputs);
    if (inputs.overriding > 0) {
      edit(id, inputs.slot, false);
      push(PoseStep::Kind::mix, sum.slot, weight * inputs.overriding);
    }
    sum.overriding += weight * inputs.overriding;
    sum.additive += weight * inputs.additive;
    sum.has_overlays |= inputs.has_overlays;
  }

  void add_contents(const Cell& cell, float weight, Sum& sum) {
    if (cell.kind == CellKind::clip) return add_clip(cell, weight, sum);
    if (cell.kind == CellKind::blend) return add_blend(cell, weight, sum);
    bool any = false;
    for_each_input(playback_, cell, [&](CellId input, float share) {
      if (weight * share <= 0) return;
      add(input, weight * share, sum);
      any = true;
    });
    if (!any && sum.pass == Pass::base) push(PoseStep::Kind::sample, sum.slot, weight);
  }

  void add_clip(const Cell& cell, float weight, Sum& sum) {
    const Library& library = playback_.library;
    sample(library.clips[cell.asset], Clock{cell.time}.time(library.timeline(cell)), weight, sum);
  }

  void add_blend(const Cell& cell, float weight, Sum& sum) {
    const std::vector<BlendInput>& inputs = playback_.library.blends[cell.asset].inputs;
    const BlendMix& mix = playback_.mix(cell);
    for (const std::size_t i : mix.active) {
      const BoundClip& clip = playback_.library.clips[inputs[i].clip];
      const double duration = clip.timeline.duration;
      const double cycles = input_cycles(cells_, cell, inputs[i], duration);
      sample(clip, shown_time(cycles, duration, cell.backwards), weight * mix.weights[i], sum);
    }
  }

  void sample(const BoundClip& clip, double time, float weight, Sum& sum) {
    (clip.additive ? sum.additive : sum.overriding) += weight;
    const bool wanted = clip.additive == (sum.pass == Pass::additives);
    if (!wanted && sum.pass != Pass::base) return;
    PoseStep& step = push(PoseStep::Kind::sample, sum.slot, weight);
    step.clip = wanted ? clip.view : nullptr;
    step.time = time;
  }

  void edit(CellId id, std::size_t slot, bool additive) {
    const NodeType& type = playback_.library.types[cells_[id].asset]->hooks;
    queue_.edits_.push_back({&cells_, &type, &model_, queue_.steps_.size(), id, additive});
    push(PoseStep::Kind::edit, slot, 1).edit = [](void* context, LocalPose pose) {
      const Edit& edit = *static_cast<const Edit*>(context);
      with_state(*edit.cells, (*edit.cells)[edit.node], *edit.type,
                 [&](void* state) { edit.type->pose(state, *edit.model, pose); });
      if (edit.additive) to_additive_scale(*edit.model, pose);
    };
  }

  std::size_t spare_slot(std::size_t slot) {
    queue_.slots_ = std::max(queue_.slots_, slot + 2);
    return slot + 1;
  }

  PoseStep& push(PoseStep::Kind kind, std::size_t slot, float weight) {
    PoseStep& step = queue_.steps_.emplace_back();
    step.kind = kind;
    step.slot = static_cast<std::uint8_t>(slot);
    step.weight = weight;
    return step;
  }

  const Playback& playback_;
  Cells& cells_;
  const Model& model_;
  PoseQueue& queue_;
};

void PoseQueue::add(const Playback& playback, const Model& model, std::span<Matrix> matrices,
                    std::span<float> morphs) {
  if (playback.cells.root != no_cell)
    Flattener(playback, model, *this).pose(playback.cells.root, 0);
  jobs_[job_count_].matrices = matrices;
  jobs_[job_count_].morphs = morphs;
  step_ends_[job_count_] = steps_.size();
  if (++job_count_ == jobs_.size()) flush(model);
}

std::span<const float> PoseQueue::multiply(std::span<const float> a, std::span<const float> b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  if (mask_count_ == masks_.size()) masks_.emplace_back();
  std::vector<float>& product = masks_[mask_count_++];
  product.resize(std::min(a.size(), b.size()));
  std::ranges::transform(a, b, product.begin(), std::multiplies());
  return product;
}

void PoseQueue::flush(const Model& model) {
  if (job_count_ == 0) return;
  // Only now have the arrays stopped moving.
  for (Edit& edit : edits_) steps_[edit.step].context = &edit;
  for (std::size_t job = 0, begin = 0; job < job_count_; begin = step_ends_[job++]) {
    jobs_[job].steps = std::span(steps_).subspan(begin, step_ends_[job] - begin);
  }
  const std::size_t needed = pose_scratch_size(model, slots_);
  if (scratch_.size() < needed) scratch_.resize(needed);
  pose_batch(model, std::span(jobs_).first(job_count_), std::span(scratch_).first(needed));
  steps_.clear();
  edits_.clear();
  job_count_ = 0;
  mask_count_ = 0;
  slots_ = 1;
}

void PoseQueue::reserve_like(const PoseQueue& other) {
  // Fades come and go, so there is room for more steps than any batch has had yet.
  constexpr std::size_t usual_steps = 8 * pose_batch_size;
  steps_.reserve(std::max(other.steps_.capacity(), usual_steps));
  edits_.reserve(other.edits_.capacity());
  scratch_.reserve(other.scratch_.capacity());
  masks_.resize(std::max(masks_.size(), other.masks_.size()));
  for (std::size_t i = 0; i < other.masks_.size(); ++i)
    masks_[i].reserve(other.masks_[i].capacity());
}

}  // namespace animkiln::detail
