#pragma once

#include <animkiln/result.h>

#include <cstddef>
#include <functional>
#include <string>

namespace animkiln::importers {

struct Bounds {
  int cpu_seconds;
  std::size_t memory_bytes;  ///< On top of what the process has already.
};

/// Ample for a third-party library to decode a valid input of this size.
Bounds bounds_for(std::size_t input_bytes);

/// Runs `work` in a child process, so that a library that crashes, hangs or eats memory on a
/// damaged file costs only an error. That has what `work` threw, or says how the child ended.
/// Windows has no `fork`, and runs it in this process.
Result<std::string> run_isolated(const Bounds& bounds, const std::function<std::string()>& work);

}  // namespace animkiln::importers
