// What a game would not draw, but its author wants to see.
#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/follower.h>
#include <animkiln/hierarchy.h>
#include <animkiln/matcher.h>
#include <animkiln/particles.h>
#include <animkiln/player.h>
#include <animkiln/properties.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "draw.h"

namespace animkiln::preview {
namespace {

constexpr Color path_color{0.15F, 0.55F, 1, 0.8F}, handle_color{1, 0.55F, 0.1F},
    ik_color{0.25F, 1, 0.35F};

constexpr int paths_in_full = 3;

Color faint(Color color) { return {color.r, color.g, color.b, 0.3F}; }

/// A cube with the entity's axes, which shows how it moves, turns and grows.
void draw_marker(Drawing& drawing, const Matrix& place) {
  constexpr float half = 0.06F;
  Solid cube{.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                         2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5},
             .color = {0.6F, 0.6F, 0.62F}};
  for (const float z : {-half, half}) {
    for (const float y : {-half, half}) {
      for (const float x : {-half, half})
        cube.positions.push_back(transform_point(place, {x, y, z}));
    }
  }
  drawing.solids.push_back(std::move(cube));
  constexpr Color axis_colors[] = {{1, 0.1F, 0.08F}, {0.1F, 0.8F, 0.1F}, {0.1F, 0.3F, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 out = place.column(axis) * half;
    drawing.lines.push_back(
        {place.position() + out, place.position() + out * 2.5F, axis_colors[axis]});
  }
}

void draw_ik(Drawing& drawing, const World& world, Entity entity, const Model& model) {
  const std::span<const Matrix> pose = joint_matrices(world, entity);
  const Matrix place = world_matrix(world, entity);
  const auto point_at = [&](Name joint_name, const IkTarget& target, float radius) {
    const std::optional<std::size_t> joint = model.find_joint(joint_name);
    if (!joint || (target.entity && !world.alive(target.entity))) return;
    const Vec3 from = transform_point(place, pose[*joint].position());
    const Vec3 to = transform_point(target_space(world, entity, target), target.point);
    // A far target only gives a direction, and is not worth moving the camera back for.
    const bool is_near = distance(from, to) < std::max(distance(from, place.position()), 1.0F);
    drawing.lines.push_back({from, to, faint(ik_color), 1, false});
    drawing.dots.push_back({to, ik_color, radius, true, is_near});
  };
  for (const IkGoal& goal : ik_goals(world, entity)) {
    const bool is_limb = goal.kind == IkGoal::Kind::two_bone;
    point_at(goal.joints[is_limb ? 2 : goal.kind == IkGoal::Kind::chain ? 1 : 0], goal.target, 6);
    if (is_limb) point_at(goal.joints[1], goal.pole, 2.5F);
  }
}

void draw_trajectory(Drawing& drawing, Vec3 start, const Trajectory& trajectory, Color color) {
  constexpr float facing_length = 0.25F;
  Vec3 from = start;
  for (std::size_t i = 0; i < trajectory.offsets.size(); ++i) {
    const Vec3 to = start + trajectory.offsets[i];
    drawing.lines.push_back({from, to, color, 2, false});
    drawing.lines.push_back({to, to + trajectory.facings[i] * facing_length, color, 1, false});
    drawing.dots.push_back({to, color, 3, false, false});
    from = to;
  }
}

/// A patch of grid on the plane, round the character.
void draw_slope(Drawing& drawing, const Ground& plane, Vec3 middle) {
  if (!(plane.normal.y > 0)) return;
  constexpr float half = 0.6F;
  const auto at = [&](float dx, float dz) {
    const float x = middle.x + dx, z = middle.z + dz;
    return Vec3{x, plane.height - (plane.normal.x * x + plane.normal.z * z) / plane.normal.y, z};
  };
  for (int line = -2; line <= 2; ++line) {
    const float offset = half * static_cast<float>(line) / 2;
    drawing.lines.push_back({at(offset, -half), at(offset, half), faint(ik_color), 1});
    drawing.lines.push_back({at(-half, offset), at(half, offset), faint(ik_color), 1});
  }
}

void draw_path(Drawing& drawing, std::span<const Vec3> points, Color color, float width) {
  if (points.empty()) return;
  std::vector<SplineStation> stations(SplinePath::station_count(points.size()));
  const SplinePath path = SplinePath::measure(points, stations);
  const int steps = std::min(static_cast<int>(points.size()) * 10, 10'000);
  const auto at = [&](int step) {
    return path.point(static_cast<float>(step) / static_cast<float>(steps));
  };
  for (int step = 0; step < steps; ++step)
    drawing.lines.push_back({at(step), at(step + 1), color, width});
}

void add_notes(Drawing& drawing, Stage& stage, const Actor& actor) {
  const World& world = stage.world();
  const std::string who = stage.actors().size() > 1 ? actor.name + ": " : "";
  const auto* animator = world.find<Animator>(actor.entity);
  if (animator != nullptr && !animator->state().empty())
    drawing.notes.push_back(who + std::string(animator->state()));
  const auto* sprite = world.find<Sprite>(actor.entity);
  if (sprite != nullptr && player_status(world, actor.entity, Player::flipbook)) {
    drawing.notes.push_back(fmt::format("{}frame {}", who, sprite->frame));
  }
  for (const std::string& name : stage.properties()) {
    const std::optional<Value> value = get_property(world, actor.entity, name);
    if (!value) continue;
    const std::span numbers(value->numbers.data(), number_count(value->type));
    drawing.notes.push_back(fmt::format("{}{} {:.2f}", who, name, fmt::join(numbers, " ")));
  }
}

}  // namespace

Matrix target_space(const World& world, Entity character, const IkTarget& target) {
  return world_matrix(world, target.entity ? target.entity : character);
}

void draw_spline(Drawing& drawing, std::span<const Vec3> points) {
  draw_path(drawing, points, path_color, Line{}.width);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool is_handle = i % 3 != 0;
    if (is_handle)
      drawing.lines.push_back(
          {points[i], points[i % 3 == 1 ? i - 1 : i + 1], faint(handle_color), 1});
    drawing.dots.push_back(
        {points[i], is_handle ? handle_color : path_color, is_handle ? 2.5F : 3});
  }
}

void draw_guides(Drawing& drawing, Stage& stage, const Actor& actor) {
  const World& world = stage.world();
  const Matrix place = world_matrix(world, actor.entity);
  if (const Model* model = model_of(world, actor.entity)) {
    draw_ik(drawing, world, actor.entity, *model);
    if (const std::optional<MatchStatus> match = match_status(world, actor.entity)) {
      draw_trajectory(drawing, place.position(), match->wanted, path_color);
      draw_trajectory(drawing, place.position(), match->chosen, handle_color);
      drawing.notes.push_back(fmt::format("{} at {:.2f} s", match->clip, match->time));
    }
    if (actor.ground) draw_slope(drawing, *actor.ground, place.position());
  } else if (has_particles(world, actor.entity) || parent_of(world, actor.entity)) {
    drawing.dots.push_back({place.position(), {1, 1, 1, 0.7F}, 2});
  } else if (!world.has<Sprite>(actor.entity)) {
    draw_marker(drawing, place);
    if (stage.actors().size() > 1)
      drawing.labels.push_back({place.position(), actor.name, {190, 196, 208}});
  }
  if (const auto points = followed_points(world, actor.entity); !points.empty()) {
    // The paths of a whole swarm would bury it.
    if (++drawing.paths <= paths_in_full) {
      draw_spline(drawing, points);
    } else {
      draw_path(drawing, points, {path_color.r, path_color.g, path_color.b, 0.08F}, 1);
    }
  }
  add_notes(drawing, stage, actor);
}

}  // namespace animkiln::preview
