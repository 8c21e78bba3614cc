#pragma once

#include <animkiln/export.h>
#include <animkiln/result.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

// Where the runtime meets its host. Each hook is for the whole process, and is called from any
// thread that uses the runtime. Set them while no other thread does.
namespace animkiln {

/// A game's heap, for `set_allocator`. Each function is handed `context`.
struct AllocatorHooks {
  /// `size` is above 0, and `alignment` is a power of two. Returning null aborts the program.
  void* (*allocate)(void* context, std::size_t size, std::size_t alignment) = nullptr;
  /// Gets the size and the alignment that were asked for.
  void (*deallocate)(void* context, void* memory, std::size_t size,
                     std::size_t alignment) = nullptr;
  void* context = nullptr;
};

/// Takes the runtime's heap memory from the game; `{}` goes back to `operator new`. The standard
/// containers of the API itself, such as a description or an error's message, keep their allocator.
/// Fails if only one function is given, or while a bundle, view, world or thread pool is alive.
ANIMKILN_API Result<> set_allocator(const AllocatorHooks& hooks);

/// A mistake in a call that returns no `Result`, and so does nothing or gives a default.
enum class Misuse : std::uint8_t {
  unknown_parameter,  ///< No blend or controller in the world's bundles has it.
  stale_entity,
  stale_node,
  missing_component,  ///< Also a model or an emitter that the call needs.
  invalid_argument,   ///< A number that is not finite, or out of range.
};

/// `message` names the call and the cause. It must not call the world.
using MisuseCallback = void (*)(void* context, Misuse kind, std::string_view message);

/// Null removes it. The calls behave the same with and without one.
ANIMKILN_API void set_misuse_callback(MisuseCallback callback, void* context = nullptr);

/// Zones nest, and end on the thread that began them.
struct ProfilerHooks {
  /// `name` is a string literal. The result is handed to `end`.
  std::uint64_t (*begin)(void* context, const char* name) = nullptr;
  void (*end)(void* context, std::uint64_t zone) = nullptr;
  void* context = nullptr;
};

/// Marks an update, each of its phases and their tasks, and each save, restore and reload.
/// Without both functions there are no zones.
ANIMKILN_API void set_profiler(const ProfilerHooks& hooks);

}  // namespace animkiln
