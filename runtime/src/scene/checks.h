#pragma once

#include <animkiln/follower.h>
#include <animkiln/playback.h>

#include <cmath>

// An error's message is a cause for `Asset::error`.
namespace animkiln::detail {

struct SceneView;

inline bool is_time(double seconds) { return std::isfinite(seconds) && seconds >= 0; }

Result<> check_follow(const FollowOptions& options);
Result<> check_play(const PlayOptions& options);
/// Checks its numbers, and how its entities name each other. Other assets are checked at a spawn.
Result<> check_scene(const SceneView& scene);

}  // namespace animkiln::detail
