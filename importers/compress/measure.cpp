#include "importers/compress/measure.h"

#include <animkiln/bundle.h>
#include <animkiln/pose.h>

#include <algorithm>

#include "importers/write/model_writer.h"

namespace animkiln::importers {
namespace {

/// In metres. It stands for any error that is larger or is no number, and fits a float.
constexpr double past_measuring = 1e30;

double largest_error(const Rig& rig, std::span<const Matrix> baked,
                     std::span<const glm::dmat4> truth) {
  double largest = 0;
  for (std::size_t joint = 0; joint < baked.size(); ++joint) {
    const auto off = [&](int index) {
      const Vec3 column = baked[joint].column(index);
      return glm::dvec3(column.x, column.y, column.z) - glm::dvec3(truth[joint][index]);
    };
    for (int axis = 0; axis < 3; ++axis) {
      const glm::dvec3 point = off(3) + off(axis) * double{rig.joints[joint].shell[axis]};
      const double squared = glm::dot(point, point);
      if (!(squared < past_measuring * past_measuring)) return past_measuring;
      largest = std::max(largest, squared);
    }
  }
  return std::sqrt(largest);
}

double error_in_span(const Rig& rig, const Model& model, const Clip& clip, const Span& span,
                     std::size_t per_segment) {
  std::vector<float> sampled_values(LocalPose::size_for(model));
  std::vector<float> whole_values(sampled_values.size());
  const LocalPose sampled(model, sampled_values);
  const LocalPose whole(model, clip.additive() ? whole_values : sampled_values);
  std::vector<Matrix> baked(model.joint_count());
  double largest = 0;
  const std::size_t last = span.segments * per_segment;
  for (std::size_t moment = 0; moment <= last; ++moment) {
    const double time = span.time(moment, last);
    if (span.ends_in_step && time > span.end - 2 * time_epsilon) break;
    sample_clip(model, clip, time, sampled);
    if (clip.additive()) {
      rest_pose(model, whole);
      add_pose(whole, sampled, 1);
    }
    model_matrices(model, whole, baked);
    largest = std::max(
        largest,
        largest_error(rig, baked, source::model_matrices(rig.model, rig.whole_pose(time))));
  }
  return largest;
}

}  // namespace

double measure_error(const Rig& rig, EncodedAsset encoded, std::span<const Span> spans,
                     std::size_t per_segment, const ForEach& for_each) {
  BundleBuilder builder;
  builder.add("model", encode_model(rig.model));
  builder.add("clip", std::move(encoded), "model");
  const Result<Bundle> bundle = builder.finish();
  // The runtime refuses numbers that are absurd, and the bake then fails with its message.
  if (!bundle) return 0;
  const Model model = *bundle->model("model");
  const Clip clip = *bundle->clip("clip");

  std::vector<double> errors(spans.size());
  for_each(spans.size(), [&](std::size_t index) {
    errors[index] = error_in_span(rig, model, clip, spans[index], per_segment);
  });
  double largest = 0;
  for (const double error : errors) largest = std::max(largest, error);
  return largest;
}

}  // namespace animkiln::importers
