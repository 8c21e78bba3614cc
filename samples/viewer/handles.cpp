#include "handles.h"

#include <imgui.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "stage/draw.h"

namespace viewer {

using namespace animkiln;
using namespace animkiln::preview;

namespace {

constexpr float grab_radius = 12;

struct Handle {
  Vec3 at;  ///< In world space, as is the point that `move` takes.
  std::function<void(Vec3)> move;
};

std::vector<Handle> handles_of(Session& session) {
  std::vector<Handle> handles;
  const World& world = session.stage().world();
  for (std::size_t actor = 0; actor < session.stage().actors().size(); ++actor) {
    const Entity entity = session.stage().actors()[actor].entity;
    const std::span<const IkGoal> goals = ik_goals(world, entity);
    const auto add = [&](IkHandle handle, const IkTarget& target) {
      const Matrix space = target_space(world, entity, target);
      handles.push_back(
          {transform_point(space, target.point), [&session, handle, space](Vec3 point) {
             session.move_ik(handle, transform_point(inverse(space), point));
           }});
    };
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
      add({actor, goal, false}, goals[goal].target);
      if (goals[goal].kind == IkGoal::Kind::two_bone) add({actor, goal, true}, goals[goal].pole);
    }
  }
  if (!session.subject() || session.subject()->kind() != Spline::asset_kind) return handles;
  const Spline spline = *Spline::from(*session.subject());
  for (const Vec3 at : spline.path().points()) {
    handles.push_back({at, [&session, index = handles.size()](Vec3 point) {
                         session.move_spline_point(index, point);
                       }});
  }
  return handles;
}

ImVec2 on_screen(Vec3 projected) { return {projected.x, projected.y}; }

ImU32 packed(Color color) {
  const Rgb rgb = to_srgb(color);
  return IM_COL32(rgb.r, rgb.g, rgb.b, static_cast<int>(255 * color.a));
}

}  // namespace

void draw_overlay(const Drawing& drawing, const Camera& camera) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const Line& line : drawing.lines) {
    const Vec3 from = camera.project(line.from), to = camera.project(line.to);
    if (from.z > 0 && to.z > 0)
      list.AddLine(on_screen(from), on_screen(to), packed(line.color), line.width);
  }
  for (const Dot& mark : drawing.dots) {
    const Vec3 at = camera.project(mark.at);
    if (at.z > 0 && mark.hollow)
      list.AddCircle(on_screen(at), mark.radius + 2, packed(mark.color), 0, 2);
    if (at.z > 0 && !mark.hollow)
      list.AddCircleFilled(on_screen(at), mark.radius + 1.5F, packed(mark.color));
  }
  for (const Label& label : drawing.labels) {
    const Vec3 at = camera.project(label.at);
    if (at.z > 0)
      list.AddText({at.x + 8, at.y - 16}, packed({0.6F, 0.6F, 0.7F}), label.text.c_str());
  }
}

bool Handles::drag(Session& session, const Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  const std::vector<Handle> handles = handles_of(session);
  if (held_ && (*held_ >= handles.size() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)))
    held_.reset();
  if (held_) {
    const Handle& handle = handles[*held_];
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
      handle.move(camera.eye +
                  camera.ray(io.MousePos.x, io.MousePos.y) * camera.project(handle.at).z);
    }
    return true;
  }
  const auto pixels_away = [&](const Handle& handle) {
    const Vec3 at = camera.project(handle.at);
    return at.z > 0 ? std::hypot(at.x - io.MousePos.x, at.y - io.MousePos.y) : HUGE_VALF;
  };
  const auto nearest = std::min_element(
      handles.begin(), handles.end(),
      [&](const Handle& a, const Handle& b) { return pixels_away(a) < pixels_away(b); });
  if (io.WantCaptureMouse || nearest == handles.end() || pixels_away(*nearest) > grab_radius)
    return false;
  ImGui::GetBackgroundDrawList()->AddCircle(on_screen(camera.project(nearest->at)), grab_radius,
                                            IM_COL32_WHITE);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) held_ = nearest - handles.begin();
  return held_.has_value();
}

}  // namespace viewer
