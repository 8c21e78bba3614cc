#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "importers/compress/blocks/knot_basis.h"

namespace animkiln::importers {

/// One way to store a channel in a block.
struct Coding {
  /// In the order that a block lists its channels.
  enum class Shape : std::uint8_t {
    arched,  ///< Linear, and an arch in each segment: for half frames that lie off the line.
    linear,
    trended,  ///< Linear, over a coarse spline: for wide, smooth motion with small noise.
    coarse_spline,
    fine_spline,
    constant,
    absent,
  };

  Shape shape = Shape::absent;
  std::uint8_t width = 0;
  std::uint8_t second_width = 0;  ///< Of the arches or the trend.

  bool operator==(const Coding&) const = default;
};

struct CodingOption {
  Coding coding;
  float bits = 0;
  float error = 0;  ///< An estimate, in the channel's own units.
};

struct Knots {
  KnotGrid grid;
  std::vector<std::uint32_t> fields;
};

/// One channel of a block, before it is packed.
struct CodedChannel {
  std::uint16_t channel = 0;
  Coding::Shape shape = Coding::Shape::absent;
  float constant = 0;
  Knots knots;
  Knots second_knots;
};

using BlockContent = std::vector<CodedChannel>;

/// How many of a block's segments one segment of each spline stream spans. `fine` is the fewer.
struct SplineSpacing {
  float fine = 2;
  float coarse = 5;
};

/// Fits and rounds single channels of one block.
class ChannelCoder {
 public:
  ChannelCoder(std::size_t segments, std::size_t per_segment, SplineSpacing spacing);

  std::size_t samples() const { return samples_; }
  float bits(Coding coding) const;

  /// The codings worth considering, each dearer and more exact than the last, up to the first whose
  /// error is below `enough`.
  std::vector<CodingOption> options(const float* values, float enough);

  /// Writes what the runtime would decode. With `out`, also what to store.
  void code(Coding coding, const float* values, float* decoded, CodedChannel* out = nullptr);

 private:
  struct Range {
    float low;
    float high;
  };

  static Range range_of(const float* values, std::size_t count);
  /// Leaves the best knots, relative to `middle`, in `knots_`.
  Range fit(const KnotBasis& basis, const float* values, float middle);
  /// Leaves in `arches_` what each segment's middle lacks when drawn straight between `knots_`.
  Range fit_arches(const float* values);
  Range take_ends(const float* values);
  void draw_arches(float* decoded) const;
  KnotGrid round(float* knots, std::size_t count, Range range, unsigned width);
  void code_spline(const KnotBasis& basis, unsigned width, const float* values, float* decoded,
                   Knots* out);
  /// Draws the coarse spline into `trend_`, and leaves what it misses in `detail_`.
  void code_trend(unsigned width, const float* values, Knots* out);
  /// Offers `coding` at each width that is worth it, and returns the best knots' range over the
  /// largest error that they leave.
  float offer_spline(Coding coding, const float* values, float enough,
                     std::vector<CodingOption>& options);
  void offer_arches(const float* values, float enough, std::vector<CodingOption>& options);
  Knots stored(const KnotGrid& grid, std::size_t count) const;
  const KnotBasis& basis_of(Coding::Shape shape) const;

  std::size_t segments_;
  std::size_t per_segment_;
  std::size_t samples_;
  KnotBasis linear_;
  KnotBasis coarse_;
  KnotBasis fine_;
  std::vector<float> scratch_;
  std::vector<float> trend_;
  std::vector<float> detail_;
  std::vector<float> halfway_;
  std::vector<float> knots_;
  std::vector<float> arches_;
  std::vector<std::uint32_t> stored_;
};

float largest_difference(const float* a, const float* b, std::size_t count);

}  // namespace animkiln::importers
