#pragma once

#include <cstddef>

namespace animkiln {

inline constexpr std::size_t max_joints = 4096;
inline constexpr std::size_t max_morphs = 16384;
inline constexpr std::size_t max_clip_frames = 1'000'000;
inline constexpr std::size_t max_bundle_bytes = (std::size_t{1} << 31) - 1;

}  // namespace animkiln
