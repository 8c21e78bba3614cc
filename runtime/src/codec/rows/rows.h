#pragma once

#include <algorithm>

#include "runtime/src/codec/rows/format.h"
#include "runtime/src/codec/time_index.h"

namespace animkiln::detail {

inline const RowsHeader& rows_header(const ClipKeys& keys) {
  return *reinterpret_cast<const RowsHeader*>(keys.data);
}

/// A time in a clip: the offset of the row before it, and how far it is to the next, from 0 to 1.
struct RowCursor {
  std::size_t row_at = 0;
  float fraction = 0;
};

/// Clamps the time, and takes NaN as 0.
inline RowCursor locate_row(const ClipKeys& keys, double time) {
  const RowsHeader& header = rows_header(keys);
  const BlockEntry* interval = entry_at(keys, time);
  const bool is_last = interval + 1 == static_cast<const BlockEntry*>(keys.index) + keys.count;
  const auto last =
      static_cast<int>((is_last ? header.row_count : interval[1].offset) - interval->offset - 1);
  const double position =
      std::min(static_cast<double>(last),
               std::max(0.0, (time - interval->start) * interval->inverse_duration));
  const int before = std::min(static_cast<int>(position), last - 1);
  return {header.rows_at + std::size_t{interval->offset + before} * header.row_bytes,
          static_cast<float>(position - before)};
}

std::optional<ClipKeys> validate_rows(const schema::Clip& clip, ChannelLayout layout);

}  // namespace animkiln::detail
