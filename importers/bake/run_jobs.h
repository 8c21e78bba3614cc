#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "importers/compress/for_each.h"

namespace animkiln::importers {

/// Through `share`, a job offers parts of its work to the threads that have no job.
using Job = std::function<void(std::size_t index, const ForEach& share)>;

/// Calls `job` once for each size, the largest first, on `threads` threads at most (0 means one for
/// each core). The sizes of the jobs that run at one time sum to `budget` at most; one that exceeds
/// it runs alone. If a job throws, no more are started and the exception is passed on.
void run_jobs(std::span<const double> sizes, double budget, std::size_t threads, const Job& job);

}  // namespace animkiln::importers
