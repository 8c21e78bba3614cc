#include "importers/compress/measure.h"

#include <animkiln/bundle.h>
#include <animkiln/pose.h>

#include <algorithm>

#include "importers/write/model_writer.h"

namespace animkiln::importers {
namespace {

/// It stands for any error that is larger or is no number, and fits a float.
constexpr double past_measuring = 1e30;

void keep_worse(WorstError& worst, const WorstError& other) {
  if (other.amount > worst.amount) worst = other;
}

double shell_error(const Rig::Joint& joint, const Matrix& baked, const glm::dmat4& truth) {
  const auto off = [&](int index) {
    const Vec3 column = baked.column(index);
    return glm::dvec3(column.x, column.y, column.z) - glm::dvec3(truth[index]);
  };
  double largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 point = off(3) + off(axis) * double{joint.shell[axis]};
    const double squared = glm::dot(point, point);
    if (!(squared < past_measuring * past_measuring)) return past_measuring;
    largest = std::max(largest, squared);
  }
  return std::sqrt(largest);
}

/// Compares a baked clip with its source, on one thread.
class Meter {
 public:
  Meter(const Rig& rig, const Model& model, const Clip& clip)
      : rig_(rig),
        model_(model),
        clip_(clip),
        sampled_values_(LocalPose::size_for(model)),
        whole_values_(sampled_values_.size()),
        matrices_(model.joint_count()),
        result_{.joints = std::vector<double>(model.joint_count())} {}

  void measure_at(double time, bool off_grid) {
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
    for (std::size_t joint = 0; joint < truth.size(); ++joint) {
      const double error = shell_error(rig_.joints[joint], matrices_[joint], truth[joint]);
      result_.joints[joint] = std::max(result_.joints[joint], error);
      keep_worse(result_.worst.joint, {error, time, joint, off_grid});
    }
    const std::span<const float> weights = whole.morphs();
    for (std::size_t morph = 0; morph < weights.size(); ++morph) {
      const double error = std::min(past_measuring, std::abs(weights[morph] - pose.morphs[morph]));
      keep_worse(result_.worst.morph, {error, time, morph, off_grid});
    }
  }

  void measure(const Span& span, std::size_t per_segment) {
    const std::size_t last = span.segments * per_segment;
    for (std::size_t sample = 0; sample <= last; ++sample) {
      const double time = span.time(sample, last);
      if (span.ends_in_step && time > span.end - 2 * time_epsilon) break;
      measure_at(time, false);
    }
  }

  const Measurement& result() const { return result_; }

 private:
  const Rig& rig_;
  const Model& model_;
  const Clip& clip_;
  std::vector<float> sampled_values_;
  std::vector<float> whole_values_;
  std::vector<Matrix> matrices_;
  Measurement result_;
};

/// Shares the items out in runs, whose number bounds the memory and does not depend on the threads.
template <class Item, class Measure>
Measurement measure_each(std::span<const Item> items, const Meter& blank, const ForEach& for_each,
                         const Measure& measure) {
  constexpr std::size_t most_runs = 256;
  std::vector<Measurement> runs(std::min(items.size(), most_runs));
  for_each(runs.size(), [&](std::size_t run) {
    Meter meter = blank;
    const std::size_t end = items.size() * (run + 1) / runs.size();
    for (std::size_t i = items.size() * run / runs.size(); i < end; ++i) measure(meter, items[i]);
    runs[run] = meter.result();
  });
  Measurement all = blank.result();
  for (const Measurement& run : runs) all.merge(run);
  return all;
}

}  // namespace

void Measurement::merge(const Measurement& other) {
  keep_worse(worst.joint, other.worst.joint);
  keep_worse(worst.morph, other.worst.morph);
  for (std::size_t j = 0; j < joints.size(); ++j) joints[j] = std::max(joints[j], other.joints[j]);
}

ClipMeasurement measure_clip(const Rig& rig, EncodedAsset encoded, std::span<const Span> spans,
                             std::size_t per_segment, std::span<const double> off_grid,
                             const ForEach& for_each) {
  BundleBuilder builder;
  builder.add("model", encode_model(rig.model));
  builder.add("clip", std::move(encoded), "model");
  const Result<Bundle> bundle = builder.finish();
  // The runtime refuses numbers that are absurd, and the bake then fails with its message.
  if (!bundle) return {};
  const Model model = *bundle->model("model");
  const Clip clip = *bundle->clip("clip");

  const Meter blank(rig, model, clip);
  return {measure_each(spans, blank, for_each,
                       [&](Meter& meter, const Span& span) { meter.measure(span, per_segment); }),
          measure_each(off_grid, blank, for_each,
                       [](Meter& meter, double time) { meter.measure_at(time, true); })};
}

}  // namespace animkiln::importers
