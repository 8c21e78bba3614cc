#include "importers/compress/blocks/span_encoder.h"

#include <algorithm>
#include <memory>

#include "importers/compress/blocks/block_search.h"
#include "importers/compress/blocks/rounding.h"

namespace animkiln::importers {
namespace {

/// About how much of the tolerance one channel ends up using.
constexpr float usual_share = 0.4F;
constexpr std::size_t shortest_block = 6;
constexpr SplineSpacing spacings[] = {{1.3F, 2.5F}, {1.5F, 4}, {2, 5},
                                      {2, 8},       {4, 14},   {1.15F, 3.2F}};
constexpr SplineSpacing usual_spacing = spacings[2];

struct Cut {
  std::size_t first;
  std::size_t segments;
  float score;
};

/// Chooses where a span's blocks end, and how their splines are spaced.
struct Cutter {
  const Motion& motion;
  float tolerance;

  float score(std::size_t first, std::size_t segments, SplineSpacing spacing) const {
    return BlockSource(motion, first, segments, spacing, tolerance).score(usual_share);
  }

  /// One block, or the best of its two halves: short blocks have narrow ranges but more headers.
  std::vector<Cut> best_cuts(std::size_t first, std::size_t segments) const {
    const Cut whole{first, segments, score(first, segments, usual_spacing)};
    if (segments < 2 * shortest_block) return {whole};
    std::vector<Cut> halves = best_cuts(first, segments / 2);
    for (const Cut& cut : best_cuts(first + segments / 2, segments - segments / 2))
      halves.push_back(cut);
    float total = 0;
    for (const Cut& cut : halves) total += cut.score;
    return total < whole.score ? halves : std::vector{whole};
  }

  SplineSpacing best_spacing(Cut cut) const {
    SplineSpacing best = usual_spacing;
    if (cut.segments < shortest_block) return best;
    for (const SplineSpacing spacing : spacings) {
      const float cost = score(cut.first, cut.segments, spacing);
      if (cost >= cut.score) continue;
      cut.score = cost;
      best = spacing;
    }
    return best;
  }
};

EncodedBlock finish_block(const BlockSource& source, BlockSearch& search, Effort effort) {
  search.minimize(effort);
  return {source.span(), search.content(), search.least_errors()};
}

/// A span as one block, with its most exact codings.
struct Trial {
  Trial(const Rig& rig, const Span& span, Tolerance tolerance)
      : motion(rig, span, samples_per_segment(true)),
        source(motion, 0, span.segments, usual_spacing, tolerance.target),
        search(source, tolerance.ceiling) {}

  Motion motion;
  BlockSource source;
  BlockSearch search;
};

/// Doubles a span's segments until each joint and morph weight is either well within the tolerance
/// or as near as floats can bring it. Doubling against rounding would cost thousands of times the
/// bytes and time, for nothing.
class Refiner {
 public:
  Refiner(const Rig& rig, Tolerance tolerance, int most_doublings)
      : rig_(rig), tolerance_(tolerance), most_doublings_(most_doublings) {}

  std::vector<EncodedBlock> encode(const Span& span) {
    refine(span, 0, {});
    return std::move(blocks_);
  }

 private:
  enum class Fit {
    close,
    noisy,  ///< What is left looks like rounding, but is so slight that it may yet go.
    coarse,
  };

  /// Coded channels are off by up to this many times their `rounding_errors`.
  static constexpr float usual_noise = 4;
  /// Up to this many times, an error that doubling does not halve is rounding too.
  static constexpr float most_noise = 64;
  /// What a noisy span may spend on trials, in multiples of its own segments.
  static constexpr std::size_t patience = 16;

  /// `before` has the least errors with half the segments, if any.
  Fit judge(const Trial& trial, int doublings, const TrackErrors& before) const {
    const Span span = trial.source.span();
    const double segment = (span.end - span.start) / static_cast<double>(span.segments);
    if (doublings == most_doublings_ || !(segment > 8 * time_epsilon)) return Fit::close;

    const TrackErrors& errors = trial.search.least_errors();
    const float far_noise = trial.motion.extent() * 6e-7F / tolerance_.target;
    const float close = std::clamp(far_noise, 0.5F, 1.0F);
    if (std::all_of(errors.begin(), errors.end(), [&](float error) { return error <= close; })) {
      return Fit::close;
    }
    const TrackErrors rounding = rounding_errors(trial.source);
    Fit fit = Fit::close;
    for (std::size_t track = 0; track < errors.size(); ++track) {
      const float error = errors[track];
      const bool out_of_reach = rounding[track] * tolerance_.target > tolerance_.ceiling;
      const bool is_joint = track < rig_.joints.size();
      // A joint that is lost anyway need not be any better than the farthest one.
      if (error <= close || (out_of_reach && is_joint && error <= far_noise)) continue;
      const bool stalled = !before.empty() && error > before[track] / 2;
      if (error > rounding[track] * (stalled ? most_noise : usual_noise)) return Fit::coarse;
      if (!out_of_reach) fit = Fit::noisy;
    }
    return fit;
  }

  static std::vector<Span> doubled(Span span) {
    span.segments *= 2;
    if (span.segments <= 64) return {span};
    return {span.part(0, span.segments / 2), span.part(span.segments / 2, span.segments / 2)};
  }

  void refine(const Span& span, int doublings, const TrackErrors& before) {
    auto trial = std::make_unique<Trial>(rig_, span, tolerance_);
    const Fit fit = judge(*trial, doublings, before);
    const TrackErrors errors = trial->search.least_errors();
    if (fit == Fit::coarse) {
      trial.reset();
      for (const Span& finer : doubled(span)) refine(finer, doublings + 1, errors);
      return;
    }
    std::vector<Span> parts;
    std::size_t budget = patience * span.segments;
    if (fit == Fit::noisy && find_close_parts(span, doublings + 1, errors, budget, parts)) {
      for (const Span& part : parts)
        add(*std::make_unique<Trial>(rig_, part, tolerance_), doublings + 1);
    } else {
      add(*trial, doublings);
    }
  }

  /// Doubles a span until all its parts are close. False if the budget, in segments, runs out.
  bool find_close_parts(const Span& span, int doublings, const TrackErrors& before,
                        std::size_t& budget, std::vector<Span>& parts) const {
    for (const Span& finer : doubled(span)) {
      if (finer.segments > budget) return false;
      budget -= finer.segments;
      auto trial = std::make_unique<Trial>(rig_, finer, tolerance_);
      const bool is_close = judge(*trial, doublings, before) == Fit::close;
      const TrackErrors errors = trial->search.least_errors();
      trial.reset();
      if (is_close) {
        parts.push_back(finer);
      } else if (!find_close_parts(finer, doublings + 1, errors, budget, parts)) {
        return false;
      }
    }
    return true;
  }

  /// Few channels need the doubled segments. The splines of the others keep their spacing in time.
  void add(const Trial& trial, int doublings) {
    const Cutter cutter{trial.motion, tolerance_.target};
    const std::size_t segments = trial.source.span().segments;
    const auto stretch = static_cast<float>(1 << doublings);
    SplineSpacing best = usual_spacing;
    float least = trial.source.score(usual_share);
    for (const SplineSpacing spacing :
         {SplineSpacing{0.25F, 1}, {0.5F, 1.5F}, {1, 3}, {0.125F, 0.5F}}) {
      const SplineSpacing wider{std::max(spacing.fine * stretch, 0.5F),
                                std::max(spacing.coarse * stretch, 1.0F)};
      const float score = cutter.score(0, segments, wider);
      if (score >= least) continue;
      least = score;
      best = wider;
    }
    BlockSource source(trial.motion, 0, segments, best, tolerance_.target);
    BlockSearch search(source, tolerance_.ceiling);
    blocks_.push_back(
        finish_block(source, search, doublings > 0 ? Effort::moderate : Effort::quick));
  }

  const Rig& rig_;
  Tolerance tolerance_;
  int most_doublings_;
  std::vector<EncodedBlock> blocks_;
};

}  // namespace

std::vector<EncodedBlock> encode_span(const Rig& rig, Span span, bool keyed_half_frames,
                                      Tolerance tolerance, const ForEach& for_each) {
  if (keyed_half_frames) span.segments *= 2;
  const Motion motion(rig, span, keyed_half_frames ? 1 : samples_per_segment(false));
  const Cutter cutter{motion, tolerance.target};
  const std::vector<Cut> cuts = cutter.best_cuts(0, span.segments);
  std::vector<EncodedBlock> blocks(cuts.size());
  for_each(cuts.size(), [&](std::size_t index) {
    const Cut& cut = cuts[index];
    BlockSource source(motion, cut.first, cut.segments, cutter.best_spacing(cut), tolerance.target);
    BlockSearch search(source, tolerance.ceiling);
    blocks[index] = finish_block(source, search, Effort::thorough);
  });
  return blocks;
}

std::vector<EncodedBlock> encode_span_exactly(const Rig& rig, const Span& span, Tolerance tolerance,
                                              int most_doublings) {
  return Refiner(rig, tolerance, most_doublings).encode(span);
}

}  // namespace animkiln::importers
