#include <animkiln/controller.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/bundle/size_budget.h"
#include "runtime/src/host/containers.h"
#include "schemas/controller_generated.h"

namespace animkiln {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using detail::to_view;

/// An empty one is left out.
flatbuffers::Offset<flatbuffers::String> write_string(Builder& builder, const std::string& string) {
  return string.empty() ? 0 : builder.CreateString(string);
}

auto write(Builder& builder, const ControllerParameter& parameter) {
  return schema::CreateControllerParameter(builder, builder.CreateString(parameter.name),
                                           static_cast<schema::ParameterType>(parameter.type),
                                           parameter.value);
}

auto write(Builder& builder, const ControllerState& state) {
  const auto name = builder.CreateString(state.name);
  const auto play = builder.CreateString(state.play);
  flatbuffers::Optional<schema::LoopMode> loop = flatbuffers::nullopt;
  if (state.loop) loop = static_cast<schema::LoopMode>(*state.loop);
  const auto parameter = write_string(builder, state.speed_parameter);
  const auto on_enter = write_string(builder, state.on_enter);
  const auto on_exit = write_string(builder, state.on_exit);
  return schema::CreateControllerState(builder, name, play, state.speed, loop, parameter, on_enter,
                                       on_exit);
}

auto write(Builder& builder, const Condition& condition) {
  return schema::CreateCondition(builder, builder.CreateString(condition.parameter),
                                 static_cast<schema::Comparison>(condition.test), condition.value,
                                 condition.within);
}

flatbuffers::Offset<schema::Transition> write(Builder& builder, const Transition& transition);

template <class Item>
auto write_all(Builder& builder, const std::vector<Item>& items) {
  std::vector<decltype(write(builder, items[0]))> written;
  written.reserve(items.size());
  for (const Item& item : items) written.push_back(write(builder, item));
  return builder.CreateVector(written);
}

flatbuffers::Offset<schema::Transition> write(Builder& builder, const Transition& transition) {
  const auto from = builder.CreateString(transition.from);
  const auto to = builder.CreateString(transition.to);
  const auto when = write_all(builder, transition.when);
  const auto during = write_string(builder, transition.during);
  return schema::CreateTransition(builder, from, to, when, transition.exit_time, transition.fade,
                                  during, transition.inertial, transition.sync,
                                  transition.mute_outgoing);
}

bool needs_format_2(const ControllerDesc& desc) {
  const auto is_new_state = [](const ControllerState& state) {
    return state.play.empty() || !(state.speed_parameter + state.on_enter + state.on_exit).empty();
  };
  const auto is_new_transition = [](const Transition& each) {
    return !each.during.empty() || each.inertial || each.sync || each.mute_outgoing ||
           std::ranges::any_of(each.when, [](const Condition& test) { return !!test.within; });
  };
  return std::ranges::any_of(desc.states, is_new_state) ||
         std::ranges::any_of(desc.transitions, is_new_transition);
}

Transition read(const schema::Transition& stored) {
  Transition transition{.from = stored.from()->str(),
                        .to = stored.to()->str(),
                        .exit_time = stored.exit_time(),
                        .fade = stored.fade(),
                        .during = std::string(to_view(stored.during())),
                        .inertial = stored.inertial(),
                        .sync = stored.sync(),
                        .mute_outgoing = stored.mute_outgoing()};
  for (const schema::Condition* condition : *stored.when()) {
    transition.when.push_back({condition->parameter()->str(),
                               static_cast<Comparison>(condition->test()), condition->value(),
                               condition->within()});
  }
  return transition;
}

Result<> check_size(const Asset& asset, const schema::Controller& controller) {
  detail::SizeBudget budget;
  budget.add_names(controller.parameters());
  budget.add_each(controller.states(), [&](const schema::ControllerState& state) {
    budget.add(state.name(), state.play(), state.speed_parameter(), state.on_enter(),
               state.on_exit());
  });
  budget.add_each(controller.transitions(), [&](const schema::Transition& transition) {
    budget.add(transition.from(), transition.to(), transition.during());
    budget.add_each(transition.when(),
                    [&](const schema::Condition& condition) { budget.add(condition.parameter()); });
  });
  return budget.check(asset);
}

/// Finds the first problem of a controller, in words that follow its name.
class Checker {
 public:
  std::string problem_in(const schema::Controller& controller) {
    if (controller.states()->size() == 0) return "has no states";
    if (std::max({controller.parameters()->size(), controller.states()->size(),
                  controller.transitions()->size()}) > max_controller_items) {
      const std::string limit = std::to_string(max_controller_items);
      return "has more than " + limit + " parameters, states or transitions";
    }
    for (const auto* parameter : *controller.parameters()) check(*parameter);
    for (const auto* state : *controller.states()) check(*state);
    if (!to_view(controller.start()).empty()) check_state_name(to_view(controller.start()));
    for (const auto* transition : *controller.transitions()) check(*transition);
    return problem_;
  }

 private:
  void require(bool holds, std::string_view problem, std::string_view name) {
    if (!holds && problem_.empty())
      problem_.append(problem).append(" \"").append(name).append("\"");
  }

  void check(const schema::ControllerParameter& parameter) {
    const std::string_view name = to_view(parameter.name());
    require(!name.empty() && parameters_.emplace(name, parameter.type()).second,
            "has an empty or repeated parameter", name);
    require(parameter.type() <= schema::ParameterType::MAX && std::isfinite(parameter.value()),
            "has a bad type or value in the parameter", name);
  }

  void check(const schema::ControllerState& state) {
    const std::string_view name = to_view(state.name());
    require(!name.empty() && name != "*" && states_.emplace(name, true).second,
            "has an empty, reserved or repeated state", name);
    const std::string_view parameter = to_view(state.speed_parameter());
    require(parameter.empty() || parameters_.contains(parameter), "has no parameter", parameter);
    require(
        std::isfinite(state.speed()) && (!state.loop() || *state.loop() <= schema::LoopMode::MAX),
        "has a bad speed or loop in the state", name);
  }

  void check(const schema::Transition& transition) {
    if (to_view(transition.from()) != "*") check_state_name(to_view(transition.from()));
    check_state_name(to_view(transition.to()));
    const double exit_time = transition.exit_time().value_or(0);
    require(std::isfinite(exit_time) && exit_time >= 0 && std::isfinite(transition.fade()) &&
                transition.fade() >= 0,
            "needs an exit time and a fade of 0 or more in a transition to",
            to_view(transition.to()));
    for (const auto* condition : *transition.when()) check(*condition);
  }

  void check(const schema::Condition& condition) {
    const std::string_view name = to_view(condition.parameter());
    const auto known = parameters_.find(name);
    require(known != parameters_.end(), "has no parameter", name);
    if (known == parameters_.end()) return;
    const bool is_trigger = known->second == schema::ParameterType::trigger;
    require(condition.test() <= schema::Comparison::MAX && std::isfinite(condition.value()) &&
                (!condition.within() || (is_trigger && *condition.within() >= 0)) &&
                is_trigger == (condition.test() == schema::Comparison::triggered),
            "has a condition that does not suit the parameter", name);
  }

  void check_state_name(std::string_view name) {
    require(states_.contains(name), "has no state", name);
  }

  detail::Map<std::string_view, schema::ParameterType> parameters_;
  detail::Map<std::string_view, bool> states_;
  std::string problem_;
};

}  // namespace

EncodedAsset encode(const ControllerDesc& desc) {
  Builder builder;
  const auto parameters = write_all(builder, desc.parameters);
  const auto states = write_all(builder, desc.states);
  const auto transitions = write_all(builder, desc.transitions);
  const auto start = builder.CreateString(desc.start);
  const auto model = builder.CreateString(desc.model);
  return detail::finish_asset(
      builder, schema::CreateController(builder, parameters, states, transitions, start, model),
      Controller::asset_kind, needs_format_2(desc) ? 2 : 1);
}

Result<Controller> Controller::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Controller>(asset, asset_kind);
  if (!root) return root.error();
  if (const Result<> held = check_size(asset, **root); !held) return held.error();
  const std::string problem = Checker().problem_in(**root);
  if (!problem.empty()) return asset.error(problem);
  return Controller(asset);
}

ControllerDesc Controller::describe() const {
  const auto& stored = detail::root<schema::Controller>(*this);
  ControllerDesc desc{.start = std::string(to_view(stored.start())),
                      .model = std::string(to_view(stored.model()))};
  for (const auto* parameter : *stored.parameters()) {
    desc.parameters.push_back({parameter->name()->str(),
                               static_cast<ParameterType>(parameter->type()), parameter->value()});
  }
  for (const auto* state : *stored.states()) {
    desc.states.push_back({.name = state->name()->str(),
                           .play = state->play()->str(),
                           .speed = state->speed(),
                           .speed_parameter = std::string(to_view(state->speed_parameter())),
                           .on_enter = std::string(to_view(state->on_enter())),
                           .on_exit = std::string(to_view(state->on_exit()))});
    if (state->loop()) desc.states.back().loop = static_cast<LoopMode>(*state->loop());
  }
  for (const auto* transition : *stored.transitions())
    desc.transitions.push_back(read(*transition));
  if (desc.start.empty()) desc.start = desc.states.front().name;
  return desc;
}

}  // namespace animkiln
