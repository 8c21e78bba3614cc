#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animkiln::fuzz {

struct Input {
  std::string name;
  std::string bytes;
};

/// Valid inputs for a target, all from the project's own files and fixtures.
std::vector<Input> seeds(std::string_view target);

/// The inputs in tests/fuzz/regressions/<target>, each of which once found a fault.
std::vector<Input> regressions(std::string_view target);

}  // namespace animkiln::fuzz
