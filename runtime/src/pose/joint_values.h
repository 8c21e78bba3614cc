#pragma once

#include <animkiln/math.h>

#include <span>

#include "runtime/src/simd/channels.h"

namespace animkiln::detail {

inline Transform read_joint(std::span<const float> values, std::size_t joint) {
  const auto at = [&](Component component) { return values[channel_of(joint, component)]; };
  return {{at(position_x), at(position_y), at(position_z)},
          {at(rotation_x), at(rotation_y), at(rotation_z), at(rotation_w)},
          {at(scale_x), at(scale_y), at(scale_z)}};
}

inline void write_joint(std::span<float> values, std::size_t joint, const Transform& transform) {
  const auto& [p, r, s] = transform;
  const float components[component_count] = {r.x, r.y, r.z, r.w, p.x, p.y, p.z, s.x, s.y, s.z};
  for (std::size_t i = 0; i < component_count; ++i) values[channel_of(joint, i)] = components[i];
}

}  // namespace animkiln::detail
