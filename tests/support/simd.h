#pragma once

#include <doctest/doctest.h>

#include "runtime/src/simd/targets.h"

// After the choice of targets.
#include <hwy/targets.h>

namespace animkiln::test {

/// Runs `body` once for each SIMD target that this machine has.
template <class Body>
void on_each_simd_target(Body body) {
  struct Reset {
    ~Reset() { hwy::SetSupportedTargetsForTest(0); }
  } reset;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    INFO("SIMD target: ", doctest::String(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
}

}  // namespace animkiln::test
