#pragma once

#include <animkiln/trails.h>

#include <cstdint>
#include <span>

#include "runtime/src/particles/life_table.h"

namespace animkiln::detail {

/// A trail's asset, made ready to draw.  Its material lies in the bundle.
struct RibbonStyle {
  double lifetime = 0;
  double rate = 0;
  float width = 0;
  Color color;
  std::string_view material;
  bool cosmetic = false;
  Vector<LookRow> look;
  Vector<Name> start_on;
  Vector<Name> stop_on;
  Name during;
};

RibbonStyle prepare_ribbon(const Trail& trail);

/// Where a trail's anchors were at one time, in world space.
struct RibbonPoint {
  double time = 0;
  Vec3 from;
  Vec3 to;
  std::uint32_t starts_strip = 0;  ///< It is not joined to the point before it.
  std::uint32_t provisional =
      0;  ///< It is the tip at the end of an update, and the next replaces it.
};

/// The transforms that lead from an anchor to the world, innermost first, each relative to the
/// next.
using Linkage = Vector<Transform>;

/// Where a point of the innermost space is, `t` of the way between two states of one linkage.
/// Each link turns at a steady speed, so the point follows the arc that the joints swing it along.
Vec3 swing(std::span<const Transform> before, std::span<const Transform> after, float t,
           Vec3 point);

/// Writes two vertices for each point of one strip. With an `eye` the ribbon faces it; with null
/// it spans the anchors.
void write_ribbon(const RibbonStyle& style, std::span<const RibbonPoint> points, double now,
                  const Vec3* eye, std::span<EffectVertex> out);

}  // namespace animkiln::detail
