#include "orbit.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <imgui.h>

#include <algorithm>

#include "stage/draw.h"
#include "stage/framing.h"

namespace viewer {

using namespace animkiln;
using namespace animkiln::preview;

namespace {

bool is_lone_character(Stage& stage) {
  return stage.actors().size() == 1 &&
         model_of(stage.world(), stage.actors().front().entity) != nullptr;
}

}  // namespace

void Orbit::frame(Session& session) {
  if (!session.subject()) return;
  const Result<std::unique_ptr<Stage>> rehearsal = Stage::make(*session.subject());
  if (!rehearsal) return;
  Stage& stage = **rehearsal;
  const Camera lens({600, 600}, viewpoint_);
  Framing framing(lens);
  constexpr int glances = 16;
  for (int i = 0; i < glances; ++i) {
    stage.advance_to(std::min(stage.duration(), 20.0) * i / glances);
    if (is_lone_character(stage))
      stage.world().get<Transform>(stage.actors().front().entity).position = {};
    framing.add(draw(stage, lens, {}));
  }
  const Shot shot = framing.shots(Tracking::fixed, 1).front();
  ground_ = shot.ground;
  distance_ = dot(ground_.center - shot.camera.eye, lens.forward);
  target_ = shot.camera.eye + lens.forward * distance_;
  distance_ *= 1.6F;  // The panels cover part of the window.
}

void Orbit::steer() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse) return;
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    viewpoint_.yaw -= 0.3F * io.MouseDelta.x;
    viewpoint_.pitch = std::clamp(viewpoint_.pitch + 0.3F * io.MouseDelta.y, -89.0F, 89.0F);
  } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Right) ||
             ImGui::IsMouseDragging(ImGuiMouseButton_Middle)) {
    const Camera lens = camera();
    target_ +=
        (lens.up * io.MouseDelta.y - lens.right * io.MouseDelta.x) * (distance_ / lens.focal);
  }
  distance_ =
      std::clamp(distance_ * std::pow(0.88F, io.MouseWheel), ground_.cell / 2, ground_.cell * 1e4F);
}

void Orbit::follow(Session& session) {
  Stage& stage = session.stage();
  travel_ = is_lone_character(stage)
                ? world_matrix(stage.world(), stage.actors().front().entity).position()
                : Vec3{};
}

Camera Orbit::camera() const {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  Camera camera({std::max(static_cast<int>(size.x), 1), std::max(static_cast<int>(size.y), 1)},
                viewpoint_);
  camera.eye = target_ + travel_ - camera.forward * distance_;
  return camera;
}

preview::Floor Orbit::ground() const {
  return {ground_.center + Vec3{travel_.x, 0, travel_.z}, ground_.radius, ground_.cell};
}

}  // namespace viewer
