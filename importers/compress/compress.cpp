#include "importers/compress/compress.h"

#include <algorithm>

#include "importers/compress/block_search.h"
#include "importers/compress/measure.h"
#include "importers/write/clip_writer.h"
#include "importers/write/model_writer.h"
#include "runtime/src/bundle/hash.h"

namespace animkiln::importers {
namespace {

/// Raise this when the same input would give other bytes, so that caches miss.
constexpr int encoder_version = 2;

/// About how much of the tolerance one channel ends up using.
constexpr float usual_share = 0.4F;
constexpr std::size_t shortest_block = 6;
constexpr SplineSpacing spacings[] = {{1.3F, 2.5F}, {1.5F, 4}, {2, 5}, {2, 8}, {4, 14}};
constexpr SplineSpacing usual_spacing = spacings[2];

/// Half frames; or quarters, where the error between an arch's three points peaks.
std::size_t checks_per_segment(const CompressSettings& settings) { return settings.exact ? 4 : 2; }

/// Where the frames are in doubt, the tolerance holds whichever they are.
CompressSettings settings_for(const source::Clip& clip, CompressSettings asked) {
  asked.exact = asked.exact || frames_in_doubt(clip);
  return asked;
}

std::vector<Span> plan(const source::Model& model, const source::Clip& clip,
                       const CompressSettings& settings) {
  // The search keeps every joint at every moment of a span in memory.
  const bool is_large = model.joints.size() + model.morphs.size() / 16 > 512;
  return plan_spans(clip, settings.exact, settings.exact || is_large ? 32 : 240);
}

/// Cuts spans into blocks, and encodes those.
class SpanEncoder {
 public:
  SpanEncoder(const Rig& rig, const CompressSettings& settings, double tolerance)
      : rig_(rig),
        per_segment_(checks_per_segment(settings)),
        tolerance_(static_cast<float>(tolerance)),
        writer_(rig.layout) {}

  /// Holds the tolerance at the ends and the middles of the span's own segments.
  void add(const Span& span) {
    const Motion motion(rig_, span, per_segment_);
    for (const Cut& cut : best_cuts(motion, 0, span.segments)) {
      BlockSource source(motion, cut.first, cut.segments, best_spacing(motion, cut), tolerance_);
      BlockSearch search(source);
      finish_block(source, search, true);
    }
  }

  /// Adds segments until arches can follow the motion all the way through them.
  void add_exactly(const Span& span, int refinements_left = 12) {
    if (add_if_close(span, refinements_left == 0)) return;
    Span finer = span;
    finer.segments *= 2;
    if (finer.segments <= 64) return add_exactly(finer, refinements_left - 1);
    add_exactly(finer.part(0, span.segments), refinements_left - 1);
    add_exactly(finer.part(span.segments, span.segments), refinements_left - 1);
  }

  const ClipWriter& writer() const { return writer_; }
  /// Whether every block could reach the tolerance, by the search's own arithmetic.
  bool reached() const { return reached_; }

 private:
  struct Cut {
    std::size_t first;
    std::size_t segments;
    float score;
  };

  float score(const Motion& motion, std::size_t first, std::size_t segments,
              SplineSpacing spacing) const {
    return BlockSource(motion, first, segments, spacing, tolerance_).score(usual_share);
  }

  /// One block, or the best of its two halves: short blocks have narrow ranges but more headers.
  std::vector<Cut> best_cuts(const Motion& motion, std::size_t first, std::size_t segments) const {
    const Cut whole{first, segments, score(motion, first, segments, usual_spacing)};
    if (segments < 2 * shortest_block) return {whole};
    std::vector<Cut> halves = best_cuts(motion, first, segments / 2);
    for (const Cut& cut : best_cuts(motion, first + segments / 2, segments - segments / 2))
      halves.push_back(cut);
    float total = 0;
    for (const Cut& cut : halves) total += cut.score;
    return total < whole.score ? halves : std::vector{whole};
  }

  SplineSpacing best_spacing(const Motion& motion, Cut cut) const {
    SplineSpacing best = usual_spacing;
    for (const SplineSpacing spacing : spacings) {
      const float cost = cut.segments < shortest_block
                             ? cut.score
                             : score(motion, cut.first, cut.segments, spacing);
      if (cost >= cut.score) continue;
      cut.score = cost;
      best = spacing;
    }
    return best;
  }

  bool add_if_close(const Span& span, bool last_chance) {
    const Motion motion(rig_, span, per_segment_);
    BlockSource source(motion, 0, span.segments, usual_spacing, tolerance_);
    BlockSearch search(source);
    // More segments do not help against a float's own rounding, nor below the clock's.
    const float close = std::max(0.5F, motion.extent() * 6e-7F / tolerance_);
    const bool can_refine =
        (span.end - span.start) / static_cast<double>(span.segments) > 8 * time_epsilon;
    if (search.least_error() > close && can_refine && !last_chance) return false;
    finish_block(source, search, false);
    return true;
  }

  void finish_block(const BlockSource& source, BlockSearch& search, bool thorough) {
    reached_ &= search.least_error() <= 1;
    search.minimize(thorough);
    writer_.add_block(source.span(), search.content());
  }

  const Rig& rig_;
  std::size_t per_segment_;
  float tolerance_;
  ClipWriter writer_;
  bool reached_ = true;
};

class Hasher {
 public:
  template <class T>
  void add(const std::vector<T>& values) {
    add_bytes(std::as_bytes(std::span(values)));
  }
  void add_bytes(std::span<const std::byte> bytes) {
    key_ = {detail::hash_bytes(bytes, key_.low), detail::hash_bytes(bytes, key_.high)};
  }
  ClipKey key() const { return key_; }

 private:
  ClipKey key_{0, 1};
};

}  // namespace

EncodedAsset compress_clip(const source::Model& model, const source::Clip& clip,
                           const CompressSettings& asked) {
  const CompressSettings settings = settings_for(clip, asked);
  const Rig rig(model, clip, settings);
  const std::vector<Span> spans = plan(model, clip, settings);
  const double tolerance = settings.tolerance_mm / 1000;
  // The runtime rounds a little otherwise than the search, and between checks error can grow.
  double margin = settings.exact ? 0.85 : 0.995;
  for (int attempt = 1;; ++attempt) {
    SpanEncoder encoder(rig, settings, tolerance * margin);
    for (const Span& span : spans) settings.exact ? encoder.add_exactly(span) : encoder.add(span);
    const ClipWriter& writer = encoder.writer();
    const double error = measure_error(rig, writer.finish(model, clip, 0), writer.spans(),
                                       checks_per_segment(settings));
    if (error <= tolerance || !encoder.reached() || attempt == 4) {
      return writer.finish(model, clip, static_cast<float>(error * 1000));
    }
    margin *= std::max(0.5, 1 - (attempt + 1) * (error / tolerance - 0.99));
  }
}

ClipKey clip_key(const source::Model& model, const source::Clip& clip,
                 const CompressSettings& asked) {
  const CompressSettings settings = settings_for(clip, asked);
  Hasher hasher;
  hasher.add(
      std::vector<double>{encoder_version, settings.tolerance_mm, settings.exact ? 1.0 : 0.0});
  hasher.add(settings.shell_mm);
  hasher.add(ClipWriter({}).finish(model, clip, 0).bytes);
  source::Pose pose = source::rest_pose(model);
  hasher.add(pose.joints);
  for (const Span& span : plan(model, clip, settings)) {
    const std::size_t last = span.segments * checks_per_segment(settings);
    hasher.add(std::vector<double>{span.start, span.end, span.ends_in_step ? 1.0 : 0.0});
    for (std::size_t moment = 0; moment <= last; ++moment) {
      clip.sample(span.source_time(moment, last), pose);
      hasher.add(pose.joints);
      hasher.add(pose.morphs);
    }
  }
  return hasher.key();
}

}  // namespace animkiln::importers
