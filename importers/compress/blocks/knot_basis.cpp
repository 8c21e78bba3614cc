#include "importers/compress/blocks/knot_basis.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace animkiln::importers {

using detail::KnotFormat;

KnotGrid KnotGrid::covering(float low, float high, unsigned width) {
  const double levels = std::ldexp(1, static_cast<int>(width));
  if (width == 0) low = high = (low + high) / 2;
  const auto wanted =
      static_cast<float>(std::max((double{high} - low) / levels, std::abs(low) / 0x1p24));
  const std::uint32_t bits =
      std::max(std::bit_cast<std::uint32_t>(wanted), KnotFormat::smallest_step);
  constexpr unsigned next_step = KnotFormat::step_mask & -KnotFormat::step_mask;

  for (unsigned step =
           (bits - KnotFormat::smallest_step) >> KnotFormat::step_shift & ~(next_step - 1);
       step <= KnotFormat::step_mask; step += next_step) {
    const double size = KnotFormat{static_cast<std::uint16_t>(step)}.step();
    double base = std::floor(low / size + 0.5);
    unsigned scale = 0;
    for (; scale < 3 && std::abs(base) > 8191; ++scale) base = std::floor(base / 16);
    const double levels_needed = std::floor(high / size + 0.5) - base * (1 << 4 * scale) + 1;
    if (std::abs(base) <= 8191 && levels_needed <= levels) {
      return {
          {static_cast<std::uint16_t>(step)}, {static_cast<std::int16_t>(base * 4 + scale)}, width};
    }
  }
  return {{KnotFormat::step_mask}, {}, width};
}

std::uint32_t KnotGrid::nearest(float value) const {
  const double level = double{value} / format.step() - base.value() + 0.5;
  return static_cast<std::uint32_t>(std::min(std::max(0.0, level), (1 << width) - 1.0));
}

KnotBasis::KnotBasis(std::size_t order, std::size_t segments, std::size_t samples)
    : order_(order), factor_(segments + order - 1) {
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const double position =
        static_cast<double>(sample * segments) / static_cast<double>(samples - 1);
    const std::size_t segment = std::min(static_cast<std::size_t>(position), segments - 1);
    const auto u = static_cast<float>(position - static_cast<double>(segment));
    samples_.push_back(
        {segment, order == 4 ? detail::knot_weights<4>(u) : std::array<float, 4>{1 - u, u}});
  }
  factorize();
}

void KnotBasis::factorize() {
  // band[k][i] is the entry i places left of the diagonal in row k.
  std::vector<std::array<double, 4>> band(knots());
  for (const Sample& sample : samples_) {
    for (std::size_t a = 0; a < order_; ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        band[sample.first_knot + a][a - b] += double{sample.weights[a]} * sample.weights[b];
      }
    }
  }
  // A cubic's outer knots barely show, so left free they stray, and widen the range to store.
  constexpr double tether = 1e-5;
  for (const std::size_t knot : {std::size_t{1}, knots() - 1}) {
    if (order_ != 4) break;
    band[knot - 1][0] += tether;
    band[knot][0] += tether;
    band[knot][1] -= tether;
  }
  for (std::size_t k = 0; k < knots(); ++k) {
    for (std::size_t i = std::min<std::size_t>(k, 3); i > 0; --i) {
      for (std::size_t j = std::min<std::size_t>(k, 3); j > i; --j) {
        band[k][i] -= band[k][j] * band[k - i][j - i] * band[k - j][0];
      }
      band[k][i] /= band[k - i][0];
      band[k][0] -= band[k][i] * band[k][i] * band[k - i][0];
      factor_[k].left[i - 1] = static_cast<float>(band[k][i]);
    }
    factor_[k].inverse_diagonal = static_cast<float>(1 / band[k][0]);
  }
}

void KnotBasis::project(const float* values, float* halfway) const {
  // The sums of the four knots in reach slide along, so that they stay in registers.
  std::array<float, 4> sums{};
  std::array<float, 3> before{};
  std::size_t knot = 0;
  const auto close_knot = [&] {
    const Factor& row = factor_[knot];
    const float rest =
        sums[0] - row.left[2] * before[2] - row.left[1] * before[1] - row.left[0] * before[0];
    halfway[knot++] = rest * row.inverse_diagonal;
    before = {rest, before[0], before[1]};
    sums = {sums[1], sums[2], sums[3], 0};
  };
  for (const Sample& sample : samples_) {
    while (knot < sample.first_knot) close_knot();
    for (std::size_t i = 0; i < 4; ++i) sums[i] += sample.weights[i] * *values;
    ++values;
  }
  while (knot < knots()) close_knot();
}

template <class Settle>
void KnotBasis::back_substitute(const float* halfway, Settle settle) const {
  std::array<float, 3> owed{};
  for (std::size_t knot = factor_.size(); knot-- > 0;) {
    const float value = settle(knot, halfway[knot] - owed[0]);
    const std::array<float, 3>& left = factor_[knot].left;
    owed = {owed[1] + left[0] * value, owed[2] + left[1] * value, left[2] * value};
  }
}

void KnotBasis::solve(const float* halfway, float* knots) const {
  back_substitute(halfway, [knots](std::size_t knot, float value) { return knots[knot] = value; });
}

void KnotBasis::solve(const float* halfway, float offset, const KnotGrid& grid, float* knots,
                      std::uint32_t* bits) const {
  back_substitute(halfway, [=](std::size_t knot, float value) {
    bits[knot] = grid.nearest(value + offset);
    knots[knot] = grid.value(bits[knot]);
    return knots[knot] - offset;
  });
}

void KnotBasis::evaluate(const float* knots, float* values) const {
  for (const auto& [first, w] : samples_) {
    const float* k = knots + first;
    *values++ = order_ == 2 ? k[0] * w[0] + k[1] * w[1]
                            : k[0] * w[0] + k[1] * w[1] + k[2] * w[2] + k[3] * w[3];
  }
}

}  // namespace animkiln::importers
