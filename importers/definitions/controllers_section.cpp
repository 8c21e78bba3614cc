#include <animkiln/blend.h>
#include <animkiln/controller.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "importers/definitions/clip_lists.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"
#include "importers/source/model.h"

namespace animkiln::importers::definitions {
namespace {

/// Reports a list or an object that is too long to read.
bool within_limit(const Field& field, std::size_t count) {
  if (count <= max_controller_items) return true;
  field.error("limit",
              fmt::format("a controller has at most {} {}", max_controller_items, field.key()),
              "Split it into several controllers.");
  return false;
}

template <class Item>
const Item* resolve(const std::vector<Item>& items, std::string_view noun, const Field& field) {
  const std::string name = field.name();
  if (name.empty()) return nullptr;
  std::vector<std::string_view> known;
  for (const Item& item : items) {
    if (item.name == name) return &item;
    known.push_back(item.name);
  }
  field.unknown_name(noun, known);
  return nullptr;
}

std::string read_state_name(const ControllerDesc& controller, const Field& field) {
  const ControllerState* state = resolve(controller.states, "state", field);
  return state != nullptr ? state->name : "";
}

float read_number_or_flag(const Field& field) {
  return field.is_flag() ? static_cast<float>(field.flag()) : field.real();
}

ControllerParameter read_parameter(const Field& field) {
  ControllerParameter parameter{field.key_field().name()};
  if (field.is_text()) {
    parameter.type = field.word({{"trigger", ParameterType::trigger}}, ParameterType::trigger);
  } else if (field.is_flag() || field.is_number()) {
    parameter.type = field.is_flag() ? ParameterType::boolean : ParameterType::number;
    parameter.value = read_number_or_flag(field);
  } else {
    field.wrong_type("a number, true, false or \"trigger\"");
  }
  return parameter;
}

void check_playable(const Playable& playable, const source::Model& model, const Field& field) {
  if (playable.symbol == nullptr) return;
  const Symbol& symbol = *playable.symbol;
  if (symbol.section->key != "blends" && symbol.section->key != "matchers") {
    return field.error(
        "wrong-kind",
        fmt::format("a state plays a clip of its model, a blend or a matcher, and \"{}\" is "
                    "under \"{}\"",
                    symbol.name, symbol.section->key),
        "Name one of those.");
  }
  const auto* blend = symbol.as<BlendDesc>();
  const auto* matcher = symbol.as<MatcherDesc>();
  const std::string owner = blend != nullptr     ? blend->model
                            : matcher != nullptr ? matcher->model
                                                 : "";
  if (!owner.empty() && owner != model.name) {
    field.error("wrong-model",
                fmt::format(R"(the {} "{}" is for the model "{}", and this controller for "{}")",
                            symbol.section->noun, symbol.name, owner, model.name),
                "Give both the same \"model\".");
  }
}

ControllerState read_state(const Context& context, const source::Model* model,
                           const ControllerDesc& controller, const Field& field) {
  ControllerState state{field.key_field().name()};
  if (state.name == "*") {
    field.key_field().error(
        "name-clash", "\"*\" stands for any state, so no state may have the name", "Rename it.");
  }
  Object object(field);
  const Field play = object["play"];
  state.play = play.name();
  if (model != nullptr && !state.play.empty()) {
    check_playable(context.resolve_playable(play, model), *model, play);
  }
  if (const Field speed = object["speed"]; speed.is_text()) {
    const ControllerParameter* parameter = resolve(controller.parameters, "parameter", speed);
    state.speed_parameter = parameter != nullptr ? parameter->name : "";
  } else {
    state.speed = speed.real(1);
  }
  state.on_enter = object["on_enter"].name();
  state.on_exit = object["on_exit"].name();
  if (const Field loop = object["loop"]) state.loop = read_loop(loop);
  return state;
}

/// One object may hold several tests of its parameter, such as `above` and `below`.
void read_conditions(const ControllerDesc& controller, const Field& field,
                     std::vector<Condition>& conditions) {
  Object object(field);
  const Field name = object.required("parameter");
  const ControllerParameter* parameter = resolve(controller.parameters, "parameter", name);
  const std::pair<Field, Comparison> tests[] = {{object["above"], Comparison::above},
                                                {object["below"], Comparison::below},
                                                {object["is"], Comparison::is}};
  const Field within = object["within"];
  if (parameter == nullptr) return;
  const bool compares = std::any_of(std::begin(tests), std::end(tests),
                                    [](const auto& test) { return !!test.first; });
  if (parameter->type == ParameterType::trigger) {
    conditions.push_back({parameter->name});
    if (within) conditions.back().within = within.number(0, seconds);
    if (!compares) return;
    return name.error(
        "bad-condition",
        fmt::format("\"{}\" is a trigger, so it has no value to compare", parameter->name),
        "Leave out \"above\", \"below\" and \"is\".");
  }
  if (within) {
    within.error("bad-condition",
                 fmt::format(R"("{}" is no trigger, so it takes no "within")", parameter->name),
                 "Leave it out, or declare the parameter as \"trigger\".");
  }
  if (!compares) {
    name.error("bad-condition",
               fmt::format("\"{}\" is no trigger, so its condition needs a test", parameter->name),
               R"(Add "above", "below" or "is", as in "is": true.)");
  }
  for (const auto& [value, test] : tests) {
    if (!value) continue;
    conditions.push_back({parameter->name, test,
                          test == Comparison::is ? read_number_or_flag(value) : value.real()});
  }
}

/// Some clip of some state that the transitions leave must have it.
void check_window(const Context& context, const source::Model* model,
                  const ControllerDesc& controller, std::span<const Transition> transitions,
                  const Field& name) {
  std::set<std::string_view> known;
  for (const ControllerState& state : controller.states) {
    const auto leaves = [&](auto& each) { return each.from == "*" || each.from == state.name; };
    if (std::ranges::none_of(transitions, leaves)) continue;
    for (const source::Clip* clip : clips_of(context, model, state.play)) {
      for (const source::Window& window : clip->windows) known.insert(window.name);
    }
  }
  if (!known.contains(transitions.front().during))
    name.unknown_name("window, in the state that this leaves, named",
                      std::vector(known.begin(), known.end()));
}

void read_transition(const Context& context, const source::Model* model, const Field& field,
                     ControllerDesc& controller) {
  const int errors = field.error_count();
  const std::size_t first = controller.transitions.size();
  Object object(field);
  const Field from = object.required("from");
  Transition transition{.to = read_state_name(controller, object.required("to"))};
  for (const Field condition : object["when"].one_or_more()) {
    read_conditions(controller, condition, transition.when);
  }
  if (const Field exit_time = object["exit_time"])
    transition.exit_time = exit_time.number(0, seconds);
  transition.fade = object["fade"].number(0, seconds);
  transition.during = object["during"].name();
  transition.inertial = object["inertial"].flag();
  transition.sync = object["sync"].flag();
  transition.mute_outgoing = object["mute_outgoing"].flag();
  for (const Field state : from.one_or_more()) {
    const bool any = state.is_text() && state.text() == "*";
    transition.from = any ? "*" : read_state_name(controller, state);
    if (controller.transitions.size() <= max_controller_items) {
      controller.transitions.push_back(transition);
    }
  }
  const std::span added = std::span(controller.transitions).subspan(first);
  if (model != nullptr && !transition.during.empty() && !added.empty() &&
      field.error_count() == errors)
    check_window(context, model, controller, added, object["during"]);
}

ControllerDesc read_controller(Context& context, const Field& entry) {
  Object object(entry);
  const source::Model* model = context.model_for(object);
  const Field parameters = object["parameters"];
  const Field states = object.required("states");
  const Field start = object["start"];
  const Field transitions = object["transitions"];
  ControllerDesc controller{.model = model != nullptr ? model->name : ""};
  for (const Field& part : {parameters, states, transitions}) {
    if (!within_limit(part, part.size())) return controller;
  }
  for (const Field field : parameters.members())
    controller.parameters.push_back(read_parameter(field));
  for (const Field field : states.members()) {
    controller.states.push_back(read_state(context, model, controller, field));
  }
  if (states.is_object() && states.size() == 0) {
    states.error("out-of-range", "this controller has no states",
                 R"(Add one, as in "idle": {"play": "idle"}.)");
  }
  if (controller.states.empty()) return controller;
  controller.start = read_state_name(controller, start);
  for (const Field field : transitions.items()) read_transition(context, model, field, controller);
  within_limit(transitions, controller.transitions.size());
  return controller;
}

}  // namespace

Section controllers_section() {
  return make_section<read_controller>("controllers", "controller", {.playable = true});
}

}  // namespace animkiln::importers::definitions
