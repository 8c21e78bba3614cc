#pragma once

#include <cstddef>
#include <vector>

namespace animkiln::importers {

/// Some rows of a table whose columns are samples.
template <class Float>
struct RowsOf {
  Float* first = nullptr;
  std::size_t stride = 0;

  Float* operator[](std::size_t row) const { return first + row * stride; }
  /// The rows from `row` on, starting at the sample `column`.
  RowsOf from(std::size_t row, std::size_t column = 0) const {
    return {(*this)[row] + column, stride};
  }
  operator RowsOf<const float>() const { return {first, stride}; }
};

using Rows = RowsOf<float>;
using ConstRows = RowsOf<const float>;

/// Rows with room for SIMD code to run past their last sample.
class RowTable {
 public:
  RowTable(std::size_t rows, std::size_t samples)
      : stride_((samples + padding - 1) / padding * padding), cells_(rows * stride_ + padding) {}

  Rows rows(std::size_t first = 0) { return {cells_.data() + first * stride_, stride_}; }
  ConstRows rows(std::size_t first = 0) const { return {cells_.data() + first * stride_, stride_}; }

 private:
  static constexpr std::size_t padding = 16;

  std::size_t stride_;
  std::vector<float> cells_;
};

}  // namespace animkiln::importers
