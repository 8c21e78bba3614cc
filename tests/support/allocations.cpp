#include "tests/support/allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#ifdef __has_feature
#if __has_feature(address_sanitizer) && __has_include(<sanitizer/allocator_interface.h>)
#define ANIMKILN_ASK_SANITIZER
#endif
#endif

// An `operator new` of our own would hide reads before a block, and mismatched deletes, from the
// address sanitizer. So there the sanitizer does the counting.
#ifdef ANIMKILN_ASK_SANITIZER
#include <sanitizer/allocator_interface.h>

namespace {

std::atomic<std::size_t> count;

}  // namespace

extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++count; }

std::size_t animkiln::test::allocated_bytes() { return __sanitizer_get_current_allocated_bytes(); }
bool animkiln::test::misalign_allocations(bool /*on*/) { return false; }
#else
namespace {

std::atomic<std::size_t> count;
std::atomic<std::size_t> bytes;
std::atomic<bool> misaligned;

struct Header {
  void* block;
  std::size_t size;
};

void* allocate(std::size_t size, std::align_val_t wanted = {}) {
  const std::size_t offset = misaligned && wanted == std::align_val_t{} ? 8 : 0;
  const std::size_t alignment = std::max<std::size_t>(static_cast<std::size_t>(wanted), 16);
  auto* block =
      static_cast<std::byte*>(std::malloc(size + sizeof(Header) + alignment - 16 + offset));
  if (block == nullptr) throw std::bad_alloc();
  std::byte* memory = block + sizeof(Header);
  memory += -reinterpret_cast<std::uintptr_t>(memory) % alignment + offset;
  new (memory - sizeof(Header)) Header{block, size};
  ++count;
  bytes += size;
  return memory;
}

void release(void* memory) {
  if (memory == nullptr) return;
  const Header header = static_cast<Header*>(memory)[-1];
  bytes -= header.size;
  std::free(header.block);
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new(std::size_t size, std::align_val_t to) { return allocate(size, to); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }

std::size_t animkiln::test::allocated_bytes() { return bytes; }

bool animkiln::test::misalign_allocations(bool on) {
  misaligned = on;
  return true;
}
#endif

std::size_t animkiln::test::allocation_count() { return count; }
