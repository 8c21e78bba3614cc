#include "runtime/src/particles/ribbon.h"

namespace animkiln::detail {
namespace {

// The oldest point may be past its life. It slides toward the next, so the tail shrinks smoothly.
RibbonPoint within_life(std::span<const RibbonPoint> points, std::size_t index, double oldest) {
  const RibbonPoint& point = points[index];
  if (point.time >= oldest || index + 1 == points.size()) return point;
  const RibbonPoint& next = points[index + 1];
  if (next.time <= oldest) return next;
  const auto t = static_cast<float>((oldest - point.time) / (next.time - point.time));
  return {oldest, lerp(point.from, next.from, t), lerp(point.to, next.to, t)};
}

}  // namespace

Vec3 swing(std::span<const Transform> before, std::span<const Transform> after, float t,
           Vec3 point) {
  for (std::size_t link = 0; link < after.size(); ++link) {
    const Transform& a = before[link];
    const Transform& b = after[link];
    const Quat rotation =
        t == 1 || a.rotation == b.rotation ? b.rotation : slerp(a.rotation, b.rotation, t);
    point = rotate(rotation, point * lerp(a.scale, b.scale, t)) + lerp(a.position, b.position, t);
  }
  return point;
}

void write_ribbon(const RibbonStyle& style, std::span<const RibbonPoint> points, double now,
                  const Vec3* eye, std::span<EffectVertex> out) {
  Vec3 side;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const RibbonPoint point = within_life(points, i, now - style.lifetime);
    const double share = std::clamp((now - point.time) / style.lifetime, 0.0, 1.0);
    const auto [index, within] = life_point(share);
    const LookRow& row = style.look[index];

    Vec3 half = (point.to - point.from) * 0.5F;
    const Vec3 middle = point.from + half;
    if (eye != nullptr) {
      // Where the anchor stood still there is no direction, and the last side holds.
      const Vec3 along =
          points[std::min(i + 1, points.size() - 1)].from - points[i > 0 ? i - 1 : 0].from;
      side = normalize(cross(along, *eye - middle), side);
      half = side * (style.width / 2);
    }
    half = half * (row.size + row.size_change * within);
    const Color color = style.color * (row.color + row.color_change * within);
    out[2 * i] = {middle - half, {static_cast<float>(share), 0}, color};
    out[2 * i + 1] = {middle + half, {static_cast<float>(share), 1}, color};
  }
}

}  // namespace animkiln::detail
