#pragma once

#include <animkiln/hooks.h>

namespace animkiln::detail {

/// Has both of its functions, or neither.
extern constinit ProfilerHooks profiler_hooks;

/// Marks its own lifetime for the game's profiler. `name` is a string literal.
class ProfileZone {
 public:
  explicit ProfileZone(const char* name) {
    if (profiler_hooks.begin != nullptr) zone_ = profiler_hooks.begin(profiler_hooks.context, name);
  }
  ~ProfileZone() {
    if (profiler_hooks.end != nullptr) profiler_hooks.end(profiler_hooks.context, zone_);
  }
  ProfileZone(const ProfileZone&) = delete;
  ProfileZone& operator=(const ProfileZone&) = delete;

 private:
  std::uint64_t zone_ = 0;
};

}  // namespace animkiln::detail
