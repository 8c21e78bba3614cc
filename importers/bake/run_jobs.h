#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace animkiln::importers {

/// Calls `job(index)` once for each size, the largest first, on `threads` threads at most (0 means
/// one for each core). The sizes of the jobs that run at one time sum to `budget` at most; one that
/// exceeds it runs alone. If a job throws, no more are started and the exception is passed on.
void run_jobs(std::span<const double> sizes, double budget, std::size_t threads,
              const std::function<void(std::size_t index)>& job);

}  // namespace animkiln::importers
