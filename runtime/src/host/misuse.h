#pragma once

#include <animkiln/hooks.h>
#include <animkiln/registry.h>

#include <cmath>
#include <string_view>

// Reports for the game's `MisuseCallback`. `call` names the public function, such as "emit".
namespace animkiln::detail {

/// Ask before any work that only a report needs.
bool reports_misuse();

void report_misuse(Misuse kind, std::string_view call, std::string_view cause);
/// Reports a stale entity as such, and otherwise that it "has no " `what`.
void report_missing(const Registry& registry, Entity entity, std::string_view call,
                    std::string_view what);

/// These say whether all is well, and report if not.
inline bool expect_alive(const Registry& registry, Entity entity, std::string_view call) {
  if (registry.alive(entity)) return true;
  report_stale_entity(entity, call);
  return false;
}

inline bool expect_argument(bool valid, std::string_view call) {
  if (!valid)
    report_misuse(Misuse::invalid_argument, call, "a number is not finite, or out of range");
  return valid;
}

inline bool expect_finite(double number, std::string_view call) {
  return expect_argument(std::isfinite(number), call);
}

}  // namespace animkiln::detail
