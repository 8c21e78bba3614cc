#pragma once

#include <cstddef>
#include <functional>

namespace animkiln::importers {

using IndexedTask = std::function<void(std::size_t index)>;

/// Calls a task once for each index below `count`, in any order and on any threads, and returns
/// when all have ended. A task may call it again.
using ForEach = std::function<void(std::size_t count, const IndexedTask& task)>;

/// A `ForEach` that stays on the calling thread.
inline void one_by_one(std::size_t count, const IndexedTask& task) {
  for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace animkiln::importers
