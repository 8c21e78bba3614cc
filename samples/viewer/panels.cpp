#include "panels.h"

#include <imgui.h>

#include <algorithm>
#include <string>

#include "inspector.h"

namespace viewer {

using namespace animkiln;

namespace {

constexpr float list_width = 210, inspector_width = 300, transport_height = 84;

void begin_panel(const char* name, ImVec2 corner, ImVec2 size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize);
}

}  // namespace

void Panels::show(Session& session, Orbit& orbit) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  begin_panel("assets", {0, 0}, {list_width, window.y});
  asset_list(session, orbit);
  ImGui::End();
  begin_panel("transport", {list_width, window.y - transport_height},
              {window.x - list_width - inspector_width, transport_height});
  transport(session, orbit);
  ImGui::End();
  begin_panel("inspector", {window.x - inspector_width, 0}, {inspector_width, window.y});
  inspect(session);
  ImGui::End();
}

void Panels::asset_list(Session& session, Orbit& orbit) {
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##filter", "filter", filter_, sizeof filter_);
  const bool has_many_models = session.bundle().assets(Model::asset_kind).size() > 1;
  AssetKind listed{};
  for (const Asset& asset : session.assets()) {
    std::string name(asset.name());
    if (has_many_models && asset.owner()) name.insert(0, ": ").insert(0, asset.owner()->name());
    if (name.find(filter_) == std::string::npos) continue;
    if (asset.kind() != listed)
      ImGui::TextDisabled("%s", std::string(kind_name(asset.kind())).c_str());
    listed = asset.kind();
    ImGui::PushID(static_cast<int>(asset.index()));
    const bool is_shown = session.subject() && session.subject()->kind() == asset.kind() &&
                          session.subject()->name() == asset.name() &&
                          session.subject()->owner() == asset.owner();
    if (ImGui::Selectable(("  " + name).c_str(), is_shown)) {
      session.show(asset);
      orbit.frame(session);
    }
    ImGui::PopID();
  }
}

void Panels::transport(Session& session, Orbit& orbit) {
  if (ImGui::Button(session.paused ? "play" : "pause", {56, 0})) session.paused = !session.paused;
  ImGui::SameLine();
  const auto duration = static_cast<float>(session.stage().duration());
  auto time = static_cast<float>(session.stage().time());
  if (session.stage().repeats() && time > duration && duration > 0)
    time = std::fmod(time, duration);
  // The slider grows with what has no end, but holds still under the mouse.
  if (!session.paused) span_ = std::max(duration, time);
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderFloat("##time", &time, 0, std::max(span_, duration), "%.2f s",
                         ImGuiSliderFlags_AlwaysClamp)) {
    session.paused = true;
    session.scrub(time);
  }

  ImGui::PushItemWidth(170);
  ImGui::SliderFloat("speed", &session.speed, 0, 3, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  int crowd = session.crowd_size();
  if (ImGui::SliderInt("crowd", &crowd, 0, 2000, "%d",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
    session.set_crowd_size(crowd);
  }
  ImGui::PopItemWidth();
  ImGui::SameLine();
  ImGui::TextDisabled("%.0f frames a second", ImGui::GetIO().Framerate);

  for (const auto& [name, value] :
       {std::pair{"restart", &session.restarts}, {"skeleton", &skeleton}, {"guides", &guides}}) {
    ImGui::Checkbox(name, value);
    ImGui::SameLine();
  }
  if (ImGui::Button("frame the action")) orbit.frame(session);
}

}  // namespace viewer
