#pragma once

#include <animkiln/detail/memory.h>

#include <cstddef>
#include <memory>

namespace animkiln {

/// The hook into the game's job system.
struct ParallelFor {
  using Task = void (*)(void* data, std::size_t index, std::size_t worker);

  /// Must call `task(data, index, worker)` once for each index below `count`, and return when all
  /// are done. `worker` is below `workers`, and no two calls with the same one may overlap.
  void (*run)(void* context, std::size_t count, Task task, void* data) = nullptr;
  void* context = nullptr;
  std::size_t workers = 1;
};

/// A small pool, for a game without a job system. One thread at a time may run tasks on it.
class ANIMKILN_API ThreadPool {
 public:
  /// `threads` counts the caller's own; 0 means one for each core.
  explicit ThreadPool(std::size_t threads = 0);
  ~ThreadPool();

  /// Valid while the pool lives.
  ParallelFor parallel_for();

 private:
  class Workers;
  detail::Owned<Workers> workers_;
};

}  // namespace animkiln
