// WebAssembly has neither files nor threads.
#include <animkiln/tasks.h>

#include "runtime/src/bundle/mapped_file.h"

namespace animkiln {

Result<detail::OwnedBytes> detail::map_file(std::string_view) {
  return Error{"cannot be read, since there are no files here"};
}
Result<detail::OwnedBytes> detail::read_file(std::string_view path) { return map_file(path); }

class ThreadPool::Workers {};
ThreadPool::ThreadPool(std::size_t) {}
ThreadPool::~ThreadPool() = default;
ParallelFor ThreadPool::parallel_for() { return {}; }

}  // namespace animkiln

// The only thread never ends, so what it keeps is never destroyed.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __cxa_thread_atexit(void (*)(void*), void*, void*) { return 0; }
