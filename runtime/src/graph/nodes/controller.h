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
    NodeSource play;  ///< Empty for a state that a reload took away.
    PlayOptions options;
  };
  struct Test {
    Name parameter;
    Comparison test = Comparison::triggered;
    float value = 0;
  };
  struct Edge {
    std::uint16_t from = any_state;
    std::uint16_t to = 0;
    std::optional<double> exit_time;
    double fade = 0;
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

/// Of a controller; empty for any other node.
std::string_view state_name(const Library& library, const NodeRecord& record);

}  // namespace animkiln::detail
