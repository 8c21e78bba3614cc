#include "importers/compress/blocks/block_codec.h"

#include <algorithm>

#include "importers/compress/blocks/block_writer.h"
#include "importers/compress/blocks/span_encoder.h"
#include "importers/compress/frame_grid.h"
#include "importers/compress/measure.h"

namespace animkiln::importers {
namespace {

constexpr int most_attempts = 4;

struct Plan {
  std::vector<Span> spans;
  int most_doublings = 0;  ///< Of a span's segments. Only an exact bake has any.
  bool keyed_half_frames = false;
};

/// Encodes spans side by side, a wave at a time so that memory stays bounded. Returns the least
/// errors of all their blocks.
TrackErrors write_blocks(const Rig& rig, const Plan& plan, Tolerance tolerance,
                         const ForEach& for_each, BlockWriter& writer) {
  std::span<const Span> spans = plan.spans;
  const std::size_t tracks = rig.layout.joints + rig.layout.morphs;
  TrackErrors least(tracks);
  while (!spans.empty()) {
    std::size_t count = 0;
    for (std::size_t load = 0; count < spans.size() && load < joint_frames_in_flight; ++count)
      load += tracks * (spans[count].segments + 1);

    std::vector<std::vector<EncodedBlock>> wave(count);
    for_each(count, [&](std::size_t index) {
      wave[index] =
          plan.most_doublings > 0
              ? encode_span_exactly(rig, spans[index], tolerance, plan.most_doublings)
              : encode_span(rig, spans[index], plan.keyed_half_frames, tolerance, for_each);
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

bool has_keyed_half_frames(const source::Clip& clip) { return keys_a_frame(clip) % 2 == 0; }

ClipErrors encode_plan(const Rig& rig, const CompressSettings& settings, const Plan& plan,
                       const ForEach& for_each, EncodedMotion& motion) {
  const std::vector<double> keys = keys_between_samples(rig.clip, plan.spans, settings.exact);
  const double tolerance = settings.tolerance_mm / 1000;
  // The runtime rounds a little otherwise than the search, and between samples error can grow.
  double margin = settings.exact ? 0.85 : 0.995;
  for (int attempt = 1;; ++attempt) {
    BlockWriter writer(rig.layout);
    const TrackErrors least = write_blocks(
        rig, plan, {static_cast<float>(tolerance * margin), static_cast<float>(tolerance)},
        for_each, writer);
    writer.finish(motion);
    const ClipMeasurement measured =
        measure_clip(rig, settings, encode_clip(rig.model, rig.clip, motion),
                     settings.exact ? writer.spans() : plan.spans, keys, for_each);
    const double error = fixable_error(measured, least, tolerance);
    if (error <= 1 || attempt == most_attempts) return measured.errors();
    margin *= std::max(0.5, 1 - (attempt + 1) * (error - 0.99));
  }
}

}  // namespace

std::vector<Span> plan_block_spans(const source::Model& model, const source::Clip& clip,
                                   bool exact) {
  // The search keeps every joint at every sample of a span in memory.
  const bool is_large = model.joints.size() + model.morphs.size() / 16 > 512;
  return plan_spans(clip, exact, exact || is_large ? 32 : has_keyed_half_frames(clip) ? 120 : 240);
}

ClipErrors encode_blocks(const Rig& rig, const CompressSettings& settings, const ForEach& for_each,
                         EncodedMotion& motion) {
  const Plan plan{plan_block_spans(rig.model, rig.clip, settings.exact), settings.exact ? 12 : 0,
                  has_keyed_half_frames(rig.clip)};
  const ClipErrors errors = encode_plan(rig, settings, plan, for_each, motion);
  if (!settings.exact) return errors;

  // A block that ends at each key off the frames is sure to hold, but repeats every channel's
  // header. Where there are many, finer frames may hold too, for far less.
  const Plan by_frames{plan_spans(rig.clip, false, 32), 6};
  if (plan.spans.size() < 2 * by_frames.spans.size() + 8) return errors;
  EncodedMotion other = motion;
  const ClipErrors other_errors = encode_plan(rig, settings, by_frames, for_each, other);
  if (other.data.size() >= motion.data.size() ||
      other_errors.joint.amount > settings.tolerance_mm / 1000 ||
      other_errors.morph.amount > morph_tolerance) {
    return errors;
  }
  motion = std::move(other);
  return other_errors;
}

}  // namespace animkiln::importers
