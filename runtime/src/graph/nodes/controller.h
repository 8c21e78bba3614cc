#pragma once

#include <animkiln/controller.h>

#include <optional>

#include "runtime/src/graph/clocks.h"

namespace animkiln::detail {

class BoundController final : public BoundAsset {
 public:
  static constexpr std::uint16_t any_state = 0xFFFF;

  struct Parameter {
    Name name;
    float value = 0;
  };
  struct State {
    String name;
    bool exists = false;  ///< A reload may have taken it away.
    NodeSource play;
    PlayOptions options;
    Name speed_parameter;
    std::string_view on_enter;
    std::string_view on_exit;
  };
  struct Test {
    Name parameter;
    Comparison test = Comparison::triggered;
    float value = 0;
    std::optional<double> within;
  };
  struct Edge {
    std::uint16_t from = any_state;
    std::uint16_t to = 0;
    std::optional<double> exit_time;
    PlayOptions options;
    Name during;
    Vector<Test> when;
  };

  Result<> bind(const Asset& asset, AssetResolver& resolver) override;
  void unbind() override;

  Vector<Parameter> parameters;
  Vector<State> states;  ///< A name keeps its index through reloads.
  std::uint16_t start = 0;
  Vector<Edge> transitions;

 private:
  /// Appends the state if it is new.
  std::uint16_t state_index(std::string_view name);
};

void list_controller_parameters(const Asset& view, Vector<std::string_view>& names);

/// Takes a controller to a state from outside an update, whose events the next one reports.
void set_state(const Playback& playback, RecordId controller, std::uint16_t state,
               const PlayOptions& options);

/// Of a controller; empty for any other node.
std::string_view state_name(const Library& library, const NodeRecord& record);

}  // namespace animkiln::detail
