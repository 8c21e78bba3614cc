#pragma once

#include <cstdint>

namespace animkiln {

/// A handle that goes stale, for good, when its entity is destroyed. The default one is no entity.
struct Entity {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  bool operator==(const Entity&) const = default;
};

}  // namespace animkiln
