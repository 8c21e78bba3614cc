#include "inspector.h"

#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/controller.h>
#include <animkiln/curve.h>
#include <animkiln/matcher.h>
#include <animkiln/particles.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <cstdio>

namespace viewer {

using namespace animkiln;

namespace {

/// A parameter, with the range of the values that matter to whatever reads it.
struct Control {
  ParameterType type = ParameterType::number;
  float low = 0, high = 0;

  void cover(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};
using Controls = std::map<std::string, Control>;

void add_blend(Controls& controls, const Bundle& bundle, std::string_view name) {
  const std::optional<Asset> asset = bundle.entry(Blend::asset_kind, name);
  if (!asset) return;
  const Blend blend = *Blend::from(*asset);
  for (std::size_t axis = 0; axis < blend.parameter_count(); ++axis) {
    const auto [low, high] = blend.range(axis);
    for (const float end : {low, high}) controls[std::string(blend.parameter(axis))].cover(end);
  }
}

void add_controller(Controls& controls, const Bundle& bundle, std::string_view name) {
  const Result<Controller> controller = bundle.find<Controller>(name);
  if (!controller) return;
  const ControllerDesc desc = controller->describe();
  for (const ControllerParameter& parameter : desc.parameters)
    controls[parameter.name].type = parameter.type;
  for (const ControllerState& state : desc.states) add_blend(controls, bundle, state.play);
  for (const Transition& transition : desc.transitions) {
    for (const Condition& condition : transition.when)
      controls[condition.parameter].cover(2 * condition.value);
  }
}

/// A pad to drag the wanted velocity on, as seen from above with +Z up, and a box for each tag.
void show_matcher(Session& session, std::size_t actor, const Animator& animator,
                  const Matcher& matcher) {
  for (std::size_t i = 4; i < matcher.parameter_count(); ++i) {
    const std::string tag(matcher.parameter(i));
    bool is_set = animator.parameter(tag) > 0;
    if (ImGui::Checkbox(tag.c_str(), &is_set)) session.set_parameter(actor, tag, is_set ? 1 : 0);
  }
  const std::string x(matcher.parameter(0)), z(matcher.parameter(1));
  if (x.empty()) return;
  constexpr float radius = 70;
  const float speed_a_pixel = std::max(matcher.top_speed(), 0.1F) / radius;
  const ImVec2 corner = ImGui::GetCursorScreenPos(), middle{corner.x + radius, corner.y + radius};
  ImGui::InvisibleButton("steer", {2 * radius, 2 * radius});
  if (ImGui::IsItemActive()) {
    const Vec3 pull{middle.x - ImGui::GetMousePos().x, 0, middle.y - ImGui::GetMousePos().y};
    const float reach = length(pull) < radius / 10 ? 0 : std::min(length(pull), radius);
    session.set_parameter(actor, x, normalize(pull).x * reach * speed_a_pixel);
    session.set_parameter(actor, z, normalize(pull).z * reach * speed_a_pixel);
  }
  ImDrawList& pad = *ImGui::GetWindowDrawList();
  pad.AddCircleFilled(middle, radius, ImGui::GetColorU32(ImGuiCol_FrameBg));
  pad.AddCircleFilled({middle.x - animator.parameter(x) / speed_a_pixel,
                       middle.y - animator.parameter(z) / speed_a_pixel},
                      7, ImGui::GetColorU32(ImGuiCol_SliderGrabActive));
  ImGui::SameLine();
  ImGui::Text("drag to steer\n%.1f m/s", length({animator.parameter(x), 0, animator.parameter(z)}));
}

void show_parameters(Session& session, std::size_t actor, const Animator& animator) {
  Controls controls;
  for (const NodeInfo& node : animator.graph().nodes()) {
    if (node.kind == NodeKind::blend) add_blend(controls, session.bundle(), node.name);
    if (node.kind == NodeKind::controller) add_controller(controls, session.bundle(), node.name);
    if (node.kind != NodeKind::matcher) continue;
    if (const Result<Matcher> matcher = session.bundle().find<Matcher>(node.name))
      show_matcher(session, actor, animator, *matcher);
  }
  for (const auto& [name, control] : controls) {
    float value = animator.parameter(name);
    bool is_set = value != 0;
    if (control.type == ParameterType::trigger) {
      if (ImGui::Button(name.c_str())) session.set_parameter(actor, name, 1, true);
    } else if (control.type == ParameterType::boolean) {
      if (ImGui::Checkbox(name.c_str(), &is_set))
        session.set_parameter(actor, name, is_set ? 1 : 0);
    } else if (ImGui::SliderFloat(name.c_str(), &value, control.low,
                                  control.high > control.low ? control.high : 1, "%.2f")) {
      session.set_parameter(actor, name, value);
    }
  }
}

void show_graph(const Animator& animator) {
  std::vector<std::size_t> depths;
  for (const NodeInfo& node : animator.graph().nodes()) {
    depths.push_back(node.parent ? depths[*node.parent] + 1 : 0);
    ImGui::ProgressBar(node.total_weight, {56, 0},
                       fmt::format("{:.2f}", node.total_weight).c_str());
    ImGui::SameLine();
    ImGui::TextUnformatted(fmt::format("{:{}}{} {}{}{}", "", depths.back(), kind_name(node.kind),
                                       node.name, node.state.empty() ? "" : ": ", node.state)
                               .c_str());
  }
}

void show_gameplay(const Animator& animator) {
  if (const std::vector<std::string_view> windows = animator.windows(); !windows.empty())
    ImGui::TextUnformatted(fmt::format("windows: {}", fmt::join(windows, ", ")).c_str());
  for (const auto& [name, value] : animator.curves())
    ImGui::TextUnformatted(fmt::format("{} = {:.3g}", name, value).c_str());
}

void show_curve(const Curve& curve) {
  ImGui::Text("from 0 to %g s", curve.end_time());
  for (std::size_t channel = 0; channel < number_count(curve.type()); ++channel) {
    constexpr int count = 200;
    float values[count];
    for (int i = 0; i < count; ++i)
      values[i] = curve.sample(curve.end_time() * i / (count - 1)).numbers[channel];
    ImGui::PlotLines(fmt::format("##{}", channel).c_str(), values, count, 0, nullptr, FLT_MAX,
                     FLT_MAX, {ImGui::GetContentRegionAvail().x, 110});
  }
}

void show_spline(const Spline& spline) {
  std::string json;
  for (const Vec3 point : spline.path().points()) {
    json += fmt::format("{}[{:.5g}, {:.5g}, {:.5g}]", json.empty() ? "\"points\": [" : ", ",
                        point.x, point.y, point.z);
  }
  json += "]";
  if (ImGui::Button("copy the points as JSON", {-1, 0})) {
    ImGui::SetClipboardText(json.c_str());
    std::puts(json.c_str());
    std::fflush(stdout);
  }
  ImGui::TextWrapped("%s", json.c_str());
}

void show_events(const Session& session) {
  if (!ImGui::CollapsingHeader("events", ImGuiTreeNodeFlags_DefaultOpen)) return;
  ImGui::BeginChild("log", {0, std::max(ImGui::GetContentRegionAvail().y, 120.0F)});
  for (const preview::Mark& mark : session.log()) {
    ImGui::Text("%6.2f %s: %s%s", mark.time, mark.actor.name.c_str(), mark.name.c_str(),
                mark.type == EventType::finished ? " finished" : "");
  }
  ImGui::EndChild();
}

}  // namespace

void inspect(Session& session) {
  if (!session.problem().empty()) {
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 130, 110, 255));
    ImGui::TextWrapped("%s", session.problem().c_str());
    ImGui::PopStyleColor();
  }
  if (const std::optional<Asset>& subject = session.subject()) {
    if (subject->kind() == Curve::asset_kind) show_curve(*Curve::from(*subject));
    if (subject->kind() == Spline::asset_kind) show_spline(*Spline::from(*subject));
  }
  const World& world = session.stage().world();
  for (std::size_t i = 0; i < session.stage().actors().size(); ++i) {
    const Actor& actor = session.stage().actors()[i];
    const auto* animator = world.find<Animator>(actor.entity);
    ImGui::PushID(static_cast<int>(i));
    if (animator != nullptr &&
        ImGui::CollapsingHeader((actor.name + "##actor").c_str(), ImGuiTreeNodeFlags_DefaultOpen)) {
      show_parameters(session, i, *animator);
      show_graph(*animator);
      show_gameplay(*animator);
    }
    ImGui::PopID();
  }
  if (const std::uint64_t alive = particle_counts(world).alive) {
    ImGui::TextUnformatted(fmt::format("{} particles", alive).c_str());
  }
  show_events(session);
}

}  // namespace viewer
