#pragma once

#include <animkiln/export.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

// Heap memory from the game's `AllocatorHooks`.
namespace animkiln::detail {

ANIMKILN_API void* allocate(std::size_t size, std::size_t alignment);
ANIMKILN_API void deallocate(void* memory, std::size_t size, std::size_t alignment);

template <class T>
struct HookAllocator {
  using value_type = T;

  HookAllocator() = default;
  template <class Other>
  constexpr HookAllocator(const HookAllocator<Other>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer.
  T* allocate(std::size_t count) {
    return static_cast<T*>(detail::allocate(count * sizeof(T), alignof(T)));
  }
  void deallocate(T* memory, std::size_t count) {
    detail::deallocate(static_cast<void*>(memory), count * sizeof(T), alignof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  template <class Other>
  bool operator==(const HookAllocator<Other>& /*other*/) const {
    return true;
  }
};

template <class T>
using Vector = std::vector<T, HookAllocator<T>>;

/// Remembers what was allocated, so that a derived object can be freed through its first base.
struct HookDeleter {
  std::uint32_t size = 0;
  std::uint32_t alignment = 0;

  template <class T>
  void operator()(T* object) const {
    object->~T();
    deallocate(object, size, alignment);
  }
};

template <class T>
using Owned = std::unique_ptr<T, HookDeleter>;

template <class T, class... Arguments>
Owned<T> make_owned(Arguments&&... arguments) {
  return Owned<T>(::new (allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...),
                  {sizeof(T), alignof(T)});
}

template <class T, class... Arguments>
std::shared_ptr<T> make_counted(Arguments&&... arguments) {
  return std::allocate_shared<T>(HookAllocator<T>(), std::forward<Arguments>(arguments)...);
}

}  // namespace animkiln::detail
