#include "importers/compress/span_encoder.h"

#include <algorithm>
#include <optional>

#include "importers/compress/block_search.h"

namespace animkiln::importers {
namespace {

/// About how much of the tolerance one channel ends up using.
constexpr float usual_share = 0.4F;
constexpr std::size_t shortest_block = 6;
constexpr SplineSpacing spacings[] = {{1.3F, 2.5F}, {1.5F, 4}, {2, 5}, {2, 8}, {4, 14}};
constexpr SplineSpacing usual_spacing = spacings[2];
constexpr int most_refinements = 12;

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

EncodedBlock finish_block(const BlockSource& source, BlockSearch& search, bool thorough) {
  const bool reached = search.least_error() <= 1;
  search.minimize(thorough);
  return {source.span(), search.content(), reached};
}

std::optional<EncodedBlock> encode_if_close(const Rig& rig, const Span& span, float tolerance,
                                            bool last_chance) {
  const Motion motion(rig, span, checks_per_segment(true));
  BlockSource source(motion, 0, span.segments, usual_spacing, tolerance);
  BlockSearch search(source);
  // More segments do not help against a float's own rounding, nor below the clock's.
  const float close = std::max(0.5F, motion.extent() * 6e-7F / tolerance);
  const bool can_refine =
      (span.end - span.start) / static_cast<double>(span.segments) > 8 * time_epsilon;
  if (search.least_error() > close && can_refine && !last_chance) return std::nullopt;
  return finish_block(source, search, false);
}

void refine(const Rig& rig, const Span& span, float tolerance, int refinements_left,
            std::vector<EncodedBlock>& blocks) {
  if (auto block = encode_if_close(rig, span, tolerance, refinements_left == 0))
    return blocks.push_back(std::move(*block));
  Span finer = span;
  finer.segments *= 2;
  if (finer.segments <= 64) return refine(rig, finer, tolerance, refinements_left - 1, blocks);
  for (const std::size_t first : {std::size_t{0}, span.segments})
    refine(rig, finer.part(first, span.segments), tolerance, refinements_left - 1, blocks);
}

}  // namespace

std::vector<EncodedBlock> encode_span(const Rig& rig, const Span& span, float tolerance,
                                      const ForEach& for_each) {
  const Motion motion(rig, span, checks_per_segment(false));
  const Cutter cutter{motion, tolerance};
  const std::vector<Cut> cuts = cutter.best_cuts(0, span.segments);
  std::vector<EncodedBlock> blocks(cuts.size());
  for_each(cuts.size(), [&](std::size_t index) {
    const Cut& cut = cuts[index];
    BlockSource source(motion, cut.first, cut.segments, cutter.best_spacing(cut), tolerance);
    BlockSearch search(source);
    blocks[index] = finish_block(source, search, true);
  });
  return blocks;
}

std::vector<EncodedBlock> encode_span_exactly(const Rig& rig, const Span& span, float tolerance) {
  std::vector<EncodedBlock> blocks;
  refine(rig, span, tolerance, most_refinements, blocks);
  return blocks;
}

}  // namespace animkiln::importers
