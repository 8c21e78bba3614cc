#include <animkiln/character.h>
#include <animkiln/trails.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/particles/check_mount.h"
#include "runtime/src/systems/trails/trail_system.h"

namespace animkiln {
namespace {

using detail::RibbonPoint;
using detail::WorldTrail;

WorldTrail* find_trail(const World& world, Entity entity, std::string_view call) {
  auto* system = detail::find_system<detail::TrailSystem>(world);
  return detail::expect_alive(world, entity, call) && system != nullptr ? system->find(entity)
                                                                        : nullptr;
}

}  // namespace

Result<> start_trail(World& world, Entity entity, const Trail& trail, const TrailOptions& options) {
  for (const TrailAnchor& anchor : {options.from, options.to.value_or(TrailAnchor{})}) {
    if (!is_finite(anchor.offset))
      return trail.error("cannot start at an offset that is not finite");
    if (Result<> checked = detail::check_mount(world, entity, anchor.joint, trail); !checked)
      return checked;
  }
  detail::pose_with_parents(world, entity);
  return detail::use_system<detail::TrailSystem>(world).start(entity, trail, options);
}

void stop_trail(World& world, Entity entity) {
  if (WorldTrail* trail = find_trail(world, entity, "stop_trail")) trail->state.attached = false;
}

void teleport_trail(World& world, Entity entity) {
  if (WorldTrail* trail = find_trail(world, entity, "teleport_trail"))
    trail->state.teleported = true;
}

std::size_t trail_vertex_count(const World& world) {
  const auto* system = detail::find_system<detail::TrailSystem>(world);
  if (system == nullptr) return 0;
  std::size_t count = 0;
  for (const WorldTrail& trail : system->trails()) count += 2 * trail.points.size();
  return count;
}

std::span<const TrailStrip> fill_trails(World& world, std::span<EffectVertex> buffer, Vec3 eye) {
  auto* installed = detail::find_system<detail::TrailSystem>(world);
  if (installed == nullptr) return {};
  detail::TrailSystem& system = *installed;
  system.strips.clear();
  system.strips.reserve(std::bit_ceil(4 * system.trails().size()));
  if (!is_finite(eye)) eye = {};
  for (const WorldTrail& trail : system.trails()) {
    const detail::RibbonStyle& style = system.style(trail);
    for (auto first = trail.points.begin(); first != trail.points.end();) {
      const auto end = std::find_if(first + 1, trail.points.end(), [](const RibbonPoint& point) {
        return point.starts_strip != 0;
      });
      const std::span<const RibbonPoint> points(first, end);
      first = end;
      if (points.size() < 2 || buffer.size() < 2 * points.size()) continue;
      const std::span<EffectVertex> vertices = buffer.first(2 * points.size());
      detail::write_ribbon(style, points, trail.state.clock,
                           trail.state.anchors == 1 ? &eye : nullptr, vertices);
      system.strips.push_back({trail.state.entity, style.material, vertices});
      buffer = buffer.subspan(vertices.size());
    }
  }
  return system.strips;
}

}  // namespace animkiln
