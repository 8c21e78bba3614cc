#pragma once

#include <animkiln/bake.h>

#include <functional>

namespace animkiln::cli {

/// Calls `bake` now, and again whenever something that its last result depends on has changed and
/// settled. Returns on an interrupt. Without a cache in `options`, it lends them one meanwhile.
void watch(BakeOptions& options, const std::function<BakeResult()>& bake);

}  // namespace animkiln::cli
