#include <animkiln/detail/memory.h>
#include <animkiln/hooks.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace animkiln {
namespace {

/// All that a game's own plain `operator new` is trusted to give.
constexpr std::size_t plain_alignment = alignof(void*);

void* default_allocate(void* /*context*/, std::size_t size, std::size_t alignment) {
  return alignment <= plain_alignment ? ::operator new(size)
                                      : ::operator new(size, std::align_val_t{alignment});
}

void default_deallocate(void* /*context*/, void* memory, std::size_t /*size*/,
                        std::size_t alignment) {
  // Not `?:`, of which clang 19 runs both of these branches.
  if (alignment <= plain_alignment) {
    ::operator delete(memory);
  } else {
    ::operator delete(memory, std::align_val_t{alignment});
  }
}

constexpr AllocatorHooks default_allocator{default_allocate, default_deallocate};

constinit AllocatorHooks allocator = default_allocator;
constinit std::atomic<std::size_t> live_blocks = 0;

}  // namespace

Result<> set_allocator(const AllocatorHooks& hooks) {
  if ((hooks.allocate == nullptr) != (hooks.deallocate == nullptr)) {
    return Error{"an allocator needs both of its functions"};
  }
  if (live_blocks != 0) {
    return Error{"the allocator cannot change while a bundle, view, world or thread pool is alive"};
  }
  allocator = hooks.allocate != nullptr ? hooks : default_allocator;
  return {};
}

void* detail::allocate(std::size_t size, std::size_t alignment) {
  void* memory = allocator.allocate(allocator.context, std::max<std::size_t>(size, 1), alignment);
  if (memory == nullptr) {
    std::fputs("animkiln: the allocator is out of memory\n", stderr);
    std::abort();
  }
  live_blocks.fetch_add(1, std::memory_order_relaxed);
  return memory;
}

void detail::deallocate(void* memory, std::size_t size, std::size_t alignment) {
  allocator.deallocate(allocator.context, memory, std::max<std::size_t>(size, 1), alignment);
  live_blocks.fetch_sub(1, std::memory_order_relaxed);
}

}  // namespace animkiln
