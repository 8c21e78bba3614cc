#include "importers/compress/measure.h"

#include <animkiln/bundle.h>
#include <animkiln/pose.h>

#include <algorithm>
#include <cmath>

#include "importers/compress/frame_grid.h"
#include "importers/compress/mesh_meter.h"
#include "importers/write/model_writer.h"

namespace animkiln::importers {
namespace {

void keep_worse(WorstError& worst, const WorstError& other) {
  if (other.amount > worst.amount) worst = other;
}

glm::dmat4x3 difference(const Matrix& baked, const glm::dmat4& truth) {
  glm::dmat4x3 off;
  for (int index = 0; index < 4; ++index) {
    const Vec3 column = baked.column(index);
    off[index] = glm::dvec3(column.x, column.y, column.z) - glm::dvec3(truth[index]);
  }
  return off;
}

/// Compares a baked clip with its source, on one thread.
class Meter {
 public:
  Meter(const Rig& rig, const CompressSettings& settings, const Model& model, const Clip& clip)
      : rig_(rig),
        settings_(settings),
        model_(model),
        clip_(clip),
        sampled_values_(LocalPose::size_for(model)),
        whole_values_(sampled_values_.size()),
        matrices_(model.joint_count()) {
    result_.on_grid.joints.resize(model.joint_count());
    result_.off_grid.joints.resize(model.joint_count());
  }

  void measure_key(double time) { measure_at(time, &result_.off_grid); }

  void measure(const Span& span) {
    const double end = span.ends_in_step ? span.end - 2 * time_epsilon : span.end;
    Measurement* const between = settings_.exact ? &result_.on_grid : nullptr;
    const auto visit = [&](double time, Measurement* into) {
      if (time >= span.start && time <= end) measure_at(time, into);
    };
    const std::size_t last = span.segments * 4;
    double step = (span.end - span.start) / static_cast<double>(last);
    joint_peak_ = mesh_peak_ = {};
    for (std::size_t sample = 0; sample <= last; ++sample)
      visit(span.time(sample, last), sample % 2 == 0 ? &result_.on_grid : between);
    const std::vector<double>& keys = rig_.clip.keys;
    for (auto key = std::upper_bound(keys.begin(), keys.end(), span.start);
         key != keys.end() && *key < end; ++key) {
      if (std::abs(std::remainder(*key - span.start, step)) > time_slack(*key))
        visit(*key, between);
    }
    if (span.ends_in_step) visit(end, nullptr);

    for (int round = 0; round < 2; ++round) {
      step /= 2;
      const WorstError joint = joint_peak_, mesh = mesh_peak_;
      for (const double side : {-step, step}) {
        if (joint.amount > result_.any_time / 2) visit(joint.time + side, between);
        if (mesh.amount > result_.mesh / 2 && mesh.time != joint.time)
          visit(mesh.time + side, nullptr);
      }
    }
  }

  const ClipMeasurement& result() const { return result_; }

 private:
  void measure_at(double time, Measurement* into) {
    const LocalPose sampled(model_, sampled_values_);
    const LocalPose whole(model_, clip_.additive() ? whole_values_ : sampled_values_);
    sample_clip(model_, clip_, time, sampled);
    if (clip_.additive()) {
      rest_pose(model_, whole);
      add_pose(whole, sampled, 1);
    }
    model_matrices(model_, whole, matrices_);

    const source::Pose pose = rig_.whole_pose(time);
    const std::vector<glm::dmat4> truth = source::model_matrices(rig_.model, pose);
    const bool off_grid = into == &result_.off_grid;
    for (std::size_t joint = 0; joint < truth.size(); ++joint) {
      const double error =
          rig_.joints[joint].shell_error(difference(matrices_[joint], truth[joint]));
      keep_worse(joint_peak_, {error, time});
      if (into == nullptr) continue;
      into->joints[joint] = std::max(into->joints[joint], error);
      keep_worse(into->joint, {error, time, joint, off_grid});
    }
    result_.any_time = std::max(result_.any_time, joint_peak_.amount);

    const std::span<const float> weights = whole.morphs();
    for (std::size_t morph = 0; into != nullptr && morph < weights.size(); ++morph) {
      const double error = std::min(past_measuring, std::abs(weights[morph] - pose.morphs[morph]));
      keep_worse(into->morph, {error, time, morph, off_grid});
    }
    if (settings_.meshes == nullptr) return;
    const double error = settings_.meshes->largest_error({matrices_, weights, truth, pose.morphs},
                                                         mesh_peak_.amount);
    keep_worse(mesh_peak_, {std::min(error, past_measuring), time});
    result_.mesh = std::max(result_.mesh, mesh_peak_.amount);
  }

  const Rig& rig_;
  const CompressSettings& settings_;
  const Model& model_;
  const Clip& clip_;
  std::vector<float> sampled_values_;
  std::vector<float> whole_values_;
  std::vector<Matrix> matrices_;
  WorstError joint_peak_;  ///< Within the current span, as is the next.
  WorstError mesh_peak_;
  ClipMeasurement result_;
};

/// Shares the items out in runs, whose number bounds the memory and does not depend on the threads.
template <class Item, class Measure>
void measure_each(std::span<const Item> items, const Meter& blank, const ForEach& for_each,
                  const Measure& measure, ClipMeasurement& all) {
  constexpr std::size_t most_runs = 256;
  std::vector<ClipMeasurement> runs(std::min(items.size(), most_runs));
  for_each(runs.size(), [&](std::size_t run) {
    Meter meter = blank;
    const std::size_t end = items.size() * (run + 1) / runs.size();
    for (std::size_t i = items.size() * run / runs.size(); i < end; ++i) measure(meter, items[i]);
    runs[run] = meter.result();
  });
  for (const ClipMeasurement& run : runs) {
    all.on_grid.merge(run.on_grid);
    all.off_grid.merge(run.off_grid);
    all.any_time = std::max(all.any_time, run.any_time);
    all.mesh = std::max(all.mesh, run.mesh);
  }
}

}  // namespace

void Measurement::merge(const Measurement& other) {
  keep_worse(joint, other.joint);
  keep_worse(morph, other.morph);
  for (std::size_t j = 0; j < joints.size(); ++j) joints[j] = std::max(joints[j], other.joints[j]);
}

ClipErrors ClipMeasurement::errors() const {
  ClipErrors errors{on_grid.joint, on_grid.morph, any_time, mesh};
  keep_worse(errors.joint, off_grid.joint);
  keep_worse(errors.morph, off_grid.morph);
  return errors;
}

ClipMeasurement measure_clip(const Rig& rig, const CompressSettings& settings, EncodedAsset encoded,
                             std::span<const Span> spans, std::span<const double> off_grid,
                             const ForEach& for_each) {
  BundleBuilder builder;
  builder.add("model", encode_model(rig.model));
  builder.add("clip", std::move(encoded), "model");
  const Result<Bundle> bundle = builder.finish();
  // The runtime refuses numbers that are absurd, and the bake then fails with its message.
  if (!bundle) return {};
  const Model model = *bundle->model("model");
  const Clip clip = *bundle->clip("clip");

  const Meter blank(rig, settings, model, clip);
  ClipMeasurement all = blank.result();
  measure_each(
      spans, blank, for_each, [](Meter& meter, const Span& span) { meter.measure(span); }, all);
  measure_each(
      off_grid, blank, for_each, [](Meter& meter, double key) { meter.measure_key(key); }, all);
  return all;
}

}  // namespace animkiln::importers
