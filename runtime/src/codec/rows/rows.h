#pragma once

#include <algorithm>

#include "runtime/src/codec/rows/format.h"
#include "runtime/src/codec/time_index.h"

namespace animkiln::detail {

inline const RowsHeader& rows_header(const ClipKeys& keys) {
  return *reinterpret_cast<const RowsHeader*>(keys.data);
}

/// The row before the time, and how far it is from there to the next.
inline KeyCursor locate_row(const ClipKeys& keys, double time) {
  const RowsHeader& header = rows_header(keys);
  const BlockEntry* interval = entry_at(keys, time);
  const bool is_last = interval + 1 == static_cast<const BlockEntry*>(keys.index) + keys.count;
  const auto last =
      static_cast<int>((is_last ? header.row_count : interval[1].offset) - interval->offset - 1);
  const double position =
      std::min(static_cast<double>(last),
               std::max(0.0, (time - interval->start) * interval->inverse_duration));
  const int before = std::min(static_cast<int>(position), last - 1);
  return {keys.data + header.rows_at + std::size_t{interval->offset + before} * header.row_bytes,
          2 * header.row_bytes, static_cast<float>(position - before)};
}

std::optional<ClipKeys> validate_rows(const schema::Clip& clip, ChannelLayout layout);

}  // namespace animkiln::detail
