#include "importers/compress/blocks/block_codec.h"

#include <algorithm>

#include "importers/compress/blocks/block_writer.h"
#include "importers/compress/blocks/span_encoder.h"
#include "importers/compress/measure.h"

namespace animkiln::importers {
namespace {

constexpr int most_attempts = 4;

/// Encodes spans side by side, a wave at a time so that memory stays bounded. Returns the least
/// errors of all their blocks.
TrackErrors write_blocks(const Rig& rig, std::span<const Span> spans, bool exact,
                         Tolerance tolerance, const ForEach& for_each, BlockWriter& writer) {
  const std::size_t tracks = rig.layout.joints + rig.layout.morphs;
  TrackErrors least(tracks);
  while (!spans.empty()) {
    std::size_t count = 0;
    for (std::size_t load = 0; count < spans.size() && load < joint_frames_in_flight; ++count)
      load += tracks * (spans[count].segments + 1);

    std::vector<std::vector<EncodedBlock>> wave(count);
    for_each(count, [&](std::size_t index) {
      wave[index] = exact ? encode_span_exactly(rig, spans[index], tolerance)
                          : encode_span(rig, spans[index], tolerance, for_each);
    });
    for (std::vector<EncodedBlock>& blocks : wave) {
      for (EncodedBlock& block : blocks) {
        for (std::size_t i = 0; i < tracks; ++i) least[i] = std::max(least[i], block.least[i]);
        writer.add_block(block.span, std::move(block.content));
      }
    }
    spans = spans.subspan(count);
  }
  return least;
}

/// The largest error, as a share of the tolerance, that a search with more margin could take away.
/// Once some joint is out of reach, only those with room to spare are worth another search.
double fixable_error(const ClipMeasurement& measured, const TrackErrors& least, double tolerance) {
  // A margin takes up half the tolerance at most, and hardly helps where the search does not look.
  constexpr double most_on_grid = 2, most_off_grid = 1.25;
  const bool all_in_reach =
      std::all_of(least.begin(), least.end(), [](float error) { return error <= 1; }) &&
      measured.on_grid.joint.amount <= most_on_grid * tolerance;
  const bool keys_in_reach = measured.off_grid.joint.amount <= most_off_grid * tolerance;
  double largest = 0;
  for (std::size_t joint = 0; joint < measured.on_grid.joints.size(); ++joint) {
    const double error = std::max(measured.on_grid.joints[joint],
                                  keys_in_reach ? measured.off_grid.joints[joint] : 0) /
                         tolerance;
    if (all_in_reach || (least[joint] <= 0.5F && error <= most_on_grid)) {
      largest = std::max(largest, error);
    }
  }
  return largest;
}

}  // namespace

std::vector<Span> plan_block_spans(const source::Model& model, const source::Clip& clip,
                                   bool exact) {
  // The search keeps every joint at every sample of a span in memory.
  const bool is_large = model.joints.size() + model.morphs.size() / 16 > 512;
  return plan_spans(clip, exact, exact || is_large ? 32 : 240);
}

ClipErrors encode_blocks(const Rig& rig, const CompressSettings& settings, const ForEach& for_each,
                         EncodedMotion& motion) {
  const std::vector<Span> spans = plan_block_spans(rig.model, rig.clip, settings.exact);
  const std::vector<double> keys = keys_between_samples(rig.clip, spans, settings.exact);
  const double tolerance = settings.tolerance_mm / 1000;
  // The runtime rounds a little otherwise than the search, and between samples error can grow.
  double margin = settings.exact ? 0.85 : 0.995;
  for (int attempt = 1;; ++attempt) {
    BlockWriter writer(rig.layout);
    const TrackErrors least = write_blocks(
        rig, spans, settings.exact,
        {static_cast<float>(tolerance * margin), static_cast<float>(tolerance)}, for_each, writer);
    writer.finish(motion);
    const ClipMeasurement measured = measure_clip(
        rig, settings, encode_clip(rig.model, rig.clip, motion), writer.spans(), keys, for_each);
    const double error = fixable_error(measured, least, tolerance);
    if (error <= 1 || attempt == most_attempts) return measured.errors();
    margin *= std::max(0.5, 1 - (attempt + 1) * (error - 0.99));
  }
}

}  // namespace animkiln::importers
