#include <animkiln/character.h>
#include <animkiln/trails.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/editable_pose.h"
#include "runtime/src/systems/particles/trail_system.h"

namespace animkiln {
namespace {

using detail::RibbonPoint;
using detail::WorldTrail;

detail::TrailSystem& trail_system(const World& world) {
  return detail::WorldCore::of(world).system<detail::TrailSystem>();
}

Result<> check_anchor(const World& world, Entity entity, const TrailAnchor& anchor) {
  if (!is_finite(anchor.offset)) return Error{"a trail's offset is not finite"};
  if (anchor.joint.empty()) return {};
  const Model* model = model_of(world, entity);
  if (model == nullptr) return Error{"a trail needs a model to follow a joint"};
  return model->find_joint(anchor.joint) ? Result<>() : model->error("lacks the trail's joint");
}

}  // namespace

Result<> start_trail(World& world, Entity entity, const Trail& trail, const TrailOptions& options) {
  if (!world.alive(entity)) return Error{"the entity has been destroyed"};
  for (const TrailAnchor& anchor : {options.from, options.to.value_or(TrailAnchor{})}) {
    if (Result<> checked = check_anchor(world, entity, anchor); !checked) return checked;
  }
  detail::pose_carriers(world, entity);
  return trail_system(world).start(entity, trail, options);
}

void stop_trail(World& world, Entity entity) {
  if (WorldTrail* trail = trail_system(world).find(entity)) trail->state.attached = false;
}

void teleport_trail(World& world, Entity entity) {
  if (WorldTrail* trail = trail_system(world).find(entity)) trail->state.teleported = true;
}

std::size_t trail_vertex_count(const World& world) {
  std::size_t count = 0;
  for (const WorldTrail& trail : trail_system(world).trails()) count += 2 * trail.points.size();
  return count;
}

std::span<const TrailStrip> fill_trails(World& world, std::span<EffectVertex> buffer, Vec3 eye) {
  detail::TrailSystem& system = trail_system(world);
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
      system.strips.push_back({trail.state.entity, style.desc.material, vertices});
      buffer = buffer.subspan(vertices.size());
    }
  }
  return system.strips;
}

}  // namespace animkiln
