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

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): libc++'s hooks.

// The library's own print a message, which would link all of `printf`.
extern "C" void abort_message(const char*, ...) { __builtin_trap(); }
#ifdef _LIBCPP_VERSION
void std::__libcpp_verbose_abort(const char*, ...) { __builtin_trap(); }
#endif

// The only thread never ends, so what it keeps is never destroyed.
extern "C" int __cxa_thread_atexit(void (*)(void*), void*, void*) { return 0; }

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
