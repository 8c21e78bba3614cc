#include <algorithm>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/graph/nodes/controller.h"
#include "schemas/controller_generated.h"

namespace animkiln::detail {

std::uint16_t BoundController::state_index(std::string_view name) {
  const auto is_named = [&](const State& state) { return state.name == name; };
  const auto index = std::find_if(states.begin(), states.end(), is_named) - states.begin();
  if (index == std::ssize(states)) states.push_back({String(name)});
  return static_cast<std::uint16_t>(index);
}

void BoundController::unbind() {
  parameters.clear();
  transitions.clear();
  for (State& state : states) state = {std::move(state.name)};
  is_inertial = is_steered = false;
}

Result<> BoundController::bind(const Asset& asset, AssetResolver& resolver) {
  const auto& stored = root<schema::Controller>(asset);
  for (const schema::ControllerParameter* parameter : *stored.parameters()) {
    parameters.push_back({to_view(parameter->name()), parameter->value()});
  }
  for (const schema::ControllerState* state : *stored.states()) {
    const std::string_view name = to_view(state->play());
    const Result<NodeSource> play =
        name.empty() ? NodeSource{} : resolver.find(name, to_view(stored.model()));
    if (!play) return play.error();
    if (play->kind == RecordKind::matcher) is_inertial = is_steered = true;
    const std::uint16_t index = state_index(to_view(state->name()));
    states[index] = {.name = std::move(states[index].name),
                     .exists = true,
                     .play = *play,
                     .options = {.speed = state->speed()},
                     .speed_parameter = to_view(state->speed_parameter()),
                     .on_enter = to_view(state->on_enter()),
                     .on_exit = to_view(state->on_exit())};
    if (state->loop()) states[index].options.loop = static_cast<LoopMode>(*state->loop());
  }
  for (const schema::Transition* transition : *stored.transitions()) {
    Edge edge{.to = state_index(to_view(transition->to())),
              .exit_time = transition->exit_time(),
              .options = {.fade = transition->fade(),
                          .inertial = transition->inertial(),
                          .sync = transition->sync(),
                          .mute_outgoing = transition->mute_outgoing()},
              .during = to_view(transition->during())};
    is_inertial |= transition->inertial();
    if (to_view(transition->from()) != "*") edge.from = state_index(to_view(transition->from()));
    for (const schema::Condition* condition : *transition->when()) {
      edge.when.push_back({to_view(condition->parameter()),
                           static_cast<Comparison>(condition->test()), condition->value(),
                           condition->within()});
    }
    transitions.push_back(std::move(edge));
  }
  const std::string_view first = to_view(stored.start());
  start = state_index(first.empty() ? to_view(stored.states()->Get(0)->name()) : first);
  return {};
}

void list_controller_parameters(const Asset& view, Vector<std::string_view>& names) {
  for (const schema::ControllerParameter* parameter :
       *root<schema::Controller>(view).parameters()) {
    names.push_back(to_view(parameter->name()));
  }
}

}  // namespace animkiln::detail
