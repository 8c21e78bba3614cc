#pragma once

#include <animkiln/bundle.h>
#include <animkiln/world.h>

#include <string>

namespace animkiln::test {

/// What a golden bundle holds and how it plays, as lines of words and numbers.
std::string playback_trace(const Bundle& bundle);
/// The part of that for some more updates of its scene, of a quarter of a second each.
std::string next_frames(World& world, Entity scene, const Bundle& bundle, int count);

}  // namespace animkiln::test
