#pragma once

#include <animkiln/bake.h>

#include <functional>

namespace animkiln::cli {

/// Calls `bake` now, and again whenever something that its last result depends on has changed and
/// settled, or one of the outputs has gone. An interrupt ends the program with status 0.
[[noreturn]] void watch(const std::vector<std::string>& inputs,
                        const std::vector<std::string>& outputs,
                        const std::function<BakeResult()>& bake);

}  // namespace animkiln::cli
