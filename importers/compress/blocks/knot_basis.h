#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/src/codec/blocks/format.h"

namespace animkiln::importers {

/// The values that a streamed channel's knots can take.
struct KnotGrid {
  /// The finest grid of `width` bits that reaches from `low` to `high`.
  static KnotGrid covering(float low, float high, unsigned width);

  /// The bits to store for a value.
  std::uint32_t nearest(float value) const;
  float value(std::uint32_t bits) const {
    return static_cast<float>(base.value() + static_cast<int>(bits)) * format.step();
  }

  detail::KnotFormat format;  ///< The step alone: where the field ends depends on its row.
  detail::KnotBase base;
  unsigned width = 0;
};

/// A uniform linear or cubic B-spline over evenly spaced samples, fitted by least squares.
class KnotBasis {
 public:
  KnotBasis(std::size_t order, std::size_t segments, std::size_t samples);

  std::size_t knots() const { return factor_.size(); }

  /// The first half of a fit. `halfway` has a value for each knot.
  void project(const float* values, float* halfway) const;
  /// The second half: the best knots.
  void solve(const float* halfway, float* knots) const;
  /// The second half, moved by `offset` and on a grid. Each knot makes up for the rounding of
  /// those before it, which leaves less error than rounding the best knots would.
  void solve(const float* halfway, float offset, const KnotGrid& grid, float* knots,
             std::uint32_t* bits) const;
  void evaluate(const float* knots, float* values) const;

 private:
  struct Sample {
    std::size_t first_knot;
    std::array<float, 4> weights;
  };
  /// A row of the normal equations' LDL factors: 1 / D, and L's entries left of the diagonal.
  struct Factor {
    float inverse_diagonal = 0;
    std::array<float, 3> left{};
  };

  void factorize();
  template <class Settle>
  void back_substitute(const float* halfway, Settle settle) const;

  std::size_t order_;
  std::vector<Sample> samples_;
  std::vector<Factor> factor_;
};

}  // namespace animkiln::importers
