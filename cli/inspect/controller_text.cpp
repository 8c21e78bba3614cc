#include "cli/inspect/controller_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace animkiln::cli {

std::string describe(const ControllerState& state) {
  std::string text = state.play.empty() ? "plays nothing" : "plays " + state.play;
  if (state.speed != 1) text += fmt::format(" at {:g}", state.speed);
  if (!state.speed_parameter.empty())
    text += (state.speed != 1 ? " times " : " at ") + state.speed_parameter;
  if (!state.on_enter.empty()) text += ", enters with " + state.on_enter;
  if (!state.on_exit.empty()) text += ", exits with " + state.on_exit;
  return text;
}

std::string describe(const Transition& transition) {
  std::vector<std::string> parts;
  for (const auto& [parameter, test, value, within] : transition.when) {
    const char* sign = test == Comparison::above ? ">" : test == Comparison::below ? "<" : "=";
    parts.push_back(test == Comparison::triggered
                        ? parameter
                        : fmt::format("{} {} {:g}", parameter, sign, value));
    if (within) parts.back() += fmt::format(" within {:g} s", *within);
  }
  if (!transition.during.empty()) parts.push_back("during " + transition.during);
  if (transition.exit_time) parts.push_back(fmt::format("exit at {:g}", *transition.exit_time));
  if (parts.empty()) parts.emplace_back("at once");
  if (transition.fade > 0)
    parts.push_back(
        fmt::format("{} {:g} s", transition.inertial ? "inertial" : "fade", transition.fade));
  if (transition.sync) parts.emplace_back("in step");
  if (transition.mute_outgoing) parts.emplace_back("mutes");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace animkiln::cli
