#pragma once

#include <animkiln/bundle.h>

#include <string>

namespace animkiln::test {

/// What a golden bundle holds and how it plays, as lines of words and numbers.
std::string playback_trace(const Bundle& bundle);

}  // namespace animkiln::test
