#include "runtime/src/host/profiler.h"

namespace animkiln {

constinit ProfilerHooks detail::profiler_hooks;

void set_profiler(const ProfilerHooks& hooks) {
  detail::profiler_hooks = hooks.begin != nullptr && hooks.end != nullptr ? hooks : ProfilerHooks{};
}

}  // namespace animkiln
