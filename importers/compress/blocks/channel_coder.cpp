#include "importers/compress/blocks/channel_coder.h"

#include <algorithm>
#include <cmath>

namespace animkiln::importers {
namespace {

using Shape = Coding::Shape;

constexpr float header_bits = 8 * detail::channel_header_bytes;
/// A second stream's header is 32 bits. The rest stands for the time that it takes to decode.
constexpr float second_stream_bits = 32 + 16;

/// Rounding errors seldom peak where the fit's own error does.
float combined(float a, float b) { return (std::max(a, b) + a + b) / 2; }

std::size_t spline_segments(std::size_t segments, float spacing) {
  return std::max<std::size_t>(1, std::lround(static_cast<float>(segments) / spacing));
}

/// Keeps the options that no cheaper one beats, and stops at the first that is good enough.
void keep_best(std::vector<CodingOption>& options, float enough) {
  std::stable_sort(options.begin(), options.end(),
                   [](const auto& a, const auto& b) { return a.bits < b.bits; });
  std::size_t kept = 1;
  for (std::size_t i = 1; i < options.size() && options[kept - 1].error > enough; ++i) {
    if (options[i].error < options[kept - 1].error) options[kept++] = options[i];
  }
  options.resize(kept);
}

}  // namespace

float largest_difference(const float* a, const float* b, std::size_t count) {
  float largest = 0;
  for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

ChannelCoder::ChannelCoder(std::size_t segments, std::size_t per_segment, SplineSpacing spacing)
    : segments_(segments),
      per_segment_(per_segment),
      samples_(segments * per_segment + 1),
      linear_(2, segments, samples_),
      coarse_(4, spline_segments(segments, spacing.coarse), samples_),
      fine_(4, spline_segments(segments, spacing.fine), samples_),
      scratch_(samples_),
      trend_(samples_),
      detail_(samples_),
      halfway_(std::max(linear_.knots(), fine_.knots())),
      knots_(std::max(linear_.knots(), fine_.knots())),
      arches_(segments),
      stored_(std::max(linear_.knots(), fine_.knots())) {}

float ChannelCoder::bits(Coding coding) const {
  if (coding.shape == Shape::absent) return 0;
  if (coding.shape == Shape::constant) return header_bits;
  const auto first = static_cast<float>(basis_of(coding.shape).knots() * coding.width);
  if (coding.shape != Shape::arched && coding.shape != Shape::trended) return header_bits + first;
  const std::size_t second_knots = coding.shape == Shape::arched ? segments_ : coarse_.knots();
  return header_bits + first + second_stream_bits +
         static_cast<float>(second_knots * coding.second_width);
}

ChannelCoder::Range ChannelCoder::range_of(const float* values, std::size_t count) {
  Range range{values[0], values[0]};
  for (std::size_t i = 1; i < count; ++i)
    range = {std::min(range.low, values[i]), std::max(range.high, values[i])};
  return range;
}

ChannelCoder::Range ChannelCoder::fit(const KnotBasis& basis, const float* values, float middle) {
  // Fitting about a value of the channel keeps the digits that a large offset would take.
  for (std::size_t i = 0; i < samples_; ++i) scratch_[i] = values[i] - middle;
  basis.project(scratch_.data(), halfway_.data());
  basis.solve(halfway_.data(), knots_.data());
  return range_of(knots_.data(), basis.knots());
}

ChannelCoder::Range ChannelCoder::take_ends(const float* values) {
  for (std::size_t knot = 0; knot <= segments_; ++knot) knots_[knot] = values[knot * per_segment_];
  return range_of(knots_.data(), segments_ + 1);
}

ChannelCoder::Range ChannelCoder::fit_arches(const float* values) {
  for (std::size_t i = 0; i < segments_; ++i) {
    arches_[i] = values[i * per_segment_ + per_segment_ / 2] - (knots_[i] + knots_[i + 1]) / 2;
  }
  return range_of(arches_.data(), segments_);
}

void ChannelCoder::draw_arches(float* decoded) const {
  for (std::size_t part = 0; part < per_segment_; ++part) {
    const float u = static_cast<float>(part) / static_cast<float>(per_segment_);
    const float arch = detail::knot_weights<1>(u)[0];
    for (std::size_t i = 0; i < segments_; ++i) {
      decoded[i * per_segment_ + part] =
          knots_[i] * (1 - u) + knots_[i + 1] * u + arches_[i] * arch;
    }
  }
  decoded[samples_ - 1] = knots_[segments_];
}

float ChannelCoder::offer_spline(Coding coding, const float* values, float enough,
                                 std::vector<CodingOption>& options) {
  const KnotBasis& basis = basis_of(coding.shape);
  const Range knots = fit(basis, values, values[samples_ / 2]);
  basis.evaluate(knots_.data(), trend_.data());
  const float misfit = largest_difference(scratch_.data(), trend_.data(), samples_);
  // A cubic smooths its knots' rounding.
  float rounding = (knots.high - knots.low) * (&basis == &linear_ ? 0.25F : 0.2F);
  for (coding.width = 1; coding.width <= detail::max_knot_bits; ++coding.width, rounding /= 2) {
    options.push_back({coding, bits(coding), combined(misfit, rounding)});
    if (rounding < std::max(misfit / 8, enough / 2)) break;
  }
  return (knots.high - knots.low) / std::max(misfit, enough);
}

void ChannelCoder::offer_arches(const float* values, float enough,
                                std::vector<CodingOption>& options) {
  const Range ends = take_ends(values);
  const Range arches = fit_arches(values);
  draw_arches(trend_.data());
  const float misfit = largest_difference(values, trend_.data(), samples_);
  float rounding = (ends.high - ends.low) / 4;
  for (std::uint8_t width = 1; width <= detail::max_knot_bits; ++width, rounding /= 2) {
    Coding coding{Shape::arched, width};
    float arch_rounding = (arches.high - arches.low) / 2 + rounding * 0.7F;
    while (arch_rounding > std::max(rounding * 1.4F, enough / 2) &&
           coding.second_width < detail::max_knot_bits) {
      ++coding.second_width;
      arch_rounding /= 2;
    }
    options.push_back({coding, bits(coding), combined(misfit, std::max(rounding, arch_rounding))});
    if (rounding < enough / 2) break;
  }
}

std::vector<CodingOption> ChannelCoder::options(const float* values, float enough) {
  const Range range = range_of(values, samples_);
  std::vector<CodingOption> options{{{}, 0, std::max(-range.low, range.high)},
                                    {{Shape::constant}, header_bits, (range.high - range.low) / 2}};
  if (options.back().error > enough) {
    if (per_segment_ > 1) offer_arches(values, enough, options);
    offer_spline({Shape::linear}, values, enough, options);
    offer_spline({Shape::fine_spline}, values, enough, options);
    const float smoothness = offer_spline({Shape::coarse_spline}, values, enough, options);
    if (smoothness > 8) {
      // Fine enough that its rounding hardly widens what it misses.
      const auto width = static_cast<std::uint8_t>(
          std::min<int>(std::ilogb(smoothness), detail::max_knot_bits - 1) + 1);
      code_trend(width, values, nullptr);
      offer_spline({Shape::trended, 0, width}, detail_.data(), enough, options);
    }
  }
  keep_best(options, enough);
  return options;
}

KnotGrid ChannelCoder::round(float* knots, std::size_t count, Range range, unsigned width) {
  const KnotGrid grid = KnotGrid::covering(range.low, range.high, width);
  for (std::size_t i = 0; i < count; ++i)
    knots[i] = grid.value(stored_[i] = grid.nearest(knots[i]));
  return grid;
}

const KnotBasis& ChannelCoder::basis_of(Shape shape) const {
  if (shape == Shape::coarse_spline) return coarse_;
  return shape == Shape::fine_spline ? fine_ : linear_;
}

Knots ChannelCoder::stored(const KnotGrid& grid, std::size_t count) const {
  return {grid, {stored_.data(), stored_.data() + count}};
}

void ChannelCoder::code_spline(const KnotBasis& basis, unsigned width, const float* values,
                               float* decoded, Knots* out) {
  const float middle = values[samples_ / 2];
  const Range range = fit(basis, values, middle);
  const KnotGrid grid = KnotGrid::covering(middle + range.low, middle + range.high, width);
  if (&basis == &linear_) {
    // Lines pass through their knots, so plain rounding leaves the lowest peaks.
    for (std::size_t i = 0; i <= segments_; ++i)
      knots_[i] = grid.value(stored_[i] = grid.nearest(knots_[i] + middle));
  } else {
    basis.solve(halfway_.data(), middle, grid, knots_.data(), stored_.data());
  }
  basis.evaluate(knots_.data(), decoded);
  if (out != nullptr) *out = stored(grid, basis.knots());
}

void ChannelCoder::code_trend(unsigned width, const float* values, Knots* out) {
  code_spline(coarse_, width, values, trend_.data(), out);
  for (std::size_t i = 0; i < samples_; ++i) detail_[i] = values[i] - trend_[i];
}

void ChannelCoder::code(Coding coding, const float* values, float* decoded, CodedChannel* out) {
  if (coding.shape == Shape::absent) {
    std::fill_n(decoded, samples_, 0.0F);
  } else if (coding.shape == Shape::constant) {
    const Range range = range_of(values, samples_);
    std::fill_n(decoded, samples_, (range.low + range.high) / 2);
    if (out != nullptr) out->constant = decoded[0];
  } else if (coding.shape == Shape::arched) {
    const KnotGrid ends = round(knots_.data(), segments_ + 1, take_ends(values), coding.width);
    if (out != nullptr) out->knots = stored(ends, segments_ + 1);
    const KnotGrid arches =
        round(arches_.data(), segments_, fit_arches(values), coding.second_width);
    if (out != nullptr) out->second_knots = stored(arches, segments_);
    draw_arches(decoded);
  } else if (coding.shape == Shape::trended) {
    code_trend(coding.second_width, values, out != nullptr ? &out->second_knots : nullptr);
    code_spline(linear_, coding.width, detail_.data(), decoded,
                out != nullptr ? &out->knots : nullptr);
    for (std::size_t i = 0; i < samples_; ++i) decoded[i] += trend_[i];
  } else {
    code_spline(basis_of(coding.shape), coding.width, values, decoded,
                out != nullptr ? &out->knots : nullptr);
  }
}

}  // namespace animkiln::importers
