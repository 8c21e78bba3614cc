#pragma once

#include <animkiln/math.h>
#include <animkiln/name.h>

#include <cstdint>

namespace animkiln {

/// A part of a texture, from its top left corner at 0, 0 to its bottom right at 1, 1.
struct UvRect {
  Vec2 min{};
  Vec2 max{1, 1};
  bool operator==(const UvRect&) const = default;
};

/// A component for the game to draw. Property clips animate its first four fields, and flipbooks
/// set `frame` and `uv`. Snapshots include it.
struct Sprite {
  Vec2 position{};
  Vec2 size{1, 1};
  float rotation = 0;  ///< In radians.
  Color tint{};
  std::uint32_t frame = 0;  ///< The sheet's cell, counted along its rows from the top left.
  UvRect uv{};
  Name image{};  ///< Its sheet: see `find_image`.
  bool operator==(const Sprite&) const = default;
};

}  // namespace animkiln
