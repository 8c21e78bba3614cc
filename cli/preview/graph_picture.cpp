#include "cli/preview/graph_picture.h"

#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>
#include <animkiln/player.h>
#include <animkiln/sequence.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/inspect/controller_text.h"
#include "cli/shell/text.h"

namespace animkiln::preview {
namespace {

/// A node of an entity's graph, or one of its other players.
struct Row {
  std::optional<std::size_t> parent;
  std::string title, detail;
  float weight = 1, total_weight = 1;
  std::optional<ControllerDesc> machine;
  std::string state;
};

Row row_of(const NodeInfo& node, const Bundle& bundle) {
  Row row{node.parent, std::string(kind_name(node.kind)), "", node.weight, node.total_weight};
  if (!node.name.empty()) row.title += fmt::format(" {}", node.name);
  if (node.duration > 0) row.detail = fmt::format("{:.2f} of {:.2f} s", node.time, node.duration);
  if (node.speed != 1)
    row.detail += fmt::format("{}speed {:g}", row.detail.empty() ? "" : ", ", node.speed);
  if (node.kind != NodeKind::controller) return row;
  row.state = node.state;
  row.detail = "in state " + row.state;
  if (const auto controller = bundle.find<Controller>(node.name))
    row.machine = controller->describe();
  return row;
}

std::vector<Row> rows_of(const World& world, Entity entity) {
  std::vector<Row> rows;
  if (const auto* animator = world.find<Animator>(entity)) {
    const Bundle bundle = model_of(world, entity)->bundle();
    for (const NodeInfo& node : animator->graph().nodes()) rows.push_back(row_of(node, bundle));
  }
  for (const Player player : {Player::clip, Player::flipbook}) {
    const std::optional<PlayerStatus> status = player_status(world, entity, player);
    if (!status) continue;
    rows.push_back(
        {{},
         fmt::format("{} {}", player == Player::clip ? "property clip" : "flipbook", status->name),
         fmt::format("{:.2f} of {:.2f} s", status->time, status->duration),
         status->weight,
         status->weight});
  }
  if (const auto time = sequence_time(world, entity))
    rows.push_back({{}, "sequence", fmt::format("at {:.2f} s", *time)});
  return rows;
}

std::string parameters_of(const ControllerDesc& machine, const Animator& animator) {
  std::vector<std::string> values;
  values.reserve(machine.parameters.size());
  for (const ControllerParameter& parameter : machine.parameters) {
    values.push_back(fmt::format("{} = {:g}", parameter.name, animator.parameter(parameter.name)));
  }
  return fmt::format("{}", fmt::join(values, ", "));
}

/// For a quoted string, in which Graphviz also reads backslashes and HTML entities.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : cli::printable(text)) {
    if (letter == '"' || letter == '\\') safe += '\\';
    safe += letter;
    if (letter == '&') safe += "amp;";
  }
  return safe;
}

std::string label(std::string_view first, std::string_view second = {}) {
  return fmt::format(R"(label="{}{}{}")", escaped(first), second.empty() ? "" : "\\n",
                     escaped(second));
}

std::string machine_as_dot(const Row& row, const std::string& id, const Animator& animator) {
  const std::vector<ControllerState>& states = row.machine->states;
  const auto id_of = [&](const std::string& name) {
    const auto found = std::find_if(states.begin(), states.end(),
                                    [&](const auto& state) { return state.name == name; });
    return found == states.end() ? id + "_any" : fmt::format("{}_s{}", id, found - states.begin());
  };
  std::string dot =
      fmt::format("    subgraph cluster_{} {{\n      {}; style=\"rounded,dashed\"; fontsize=11;\n",
                  id, label(row.title, parameters_of(*row.machine, animator)));
  for (const ControllerState& state : states) {
    dot += fmt::format("      {} [{}, shape=ellipse, fillcolor=\"{}\", peripheries={}];\n",
                       id_of(state.name), label(state.name, cli::describe(state)),
                       state.name == row.state ? "#ffd166" : "white",
                       state.name == row.machine->start ? 2 : 1);
  }
  for (const Transition& transition : row.machine->transitions) {
    const std::string from = id_of(transition.from);
    if (from.ends_with("any"))
      dot += fmt::format("      {} [label=\"any state\", shape=plain, style=\"\"];\n", from);
    dot += fmt::format("      {} -> {} [{}];\n", from, id_of(transition.to),
                       label(" " + cli::describe(transition)));
  }
  return dot + fmt::format("    }}\n    {} -> {} [style=dotted, arrowhead=none];\n", id,
                           id_of(row.state));
}

std::string machine_as_text(const Row& row, const Animator& animator) {
  std::vector<std::vector<std::string>> table;
  for (const ControllerState& state : row.machine->states) {
    table.push_back({state.name == row.state ? "*" : " ", state.name, cli::describe(state)});
  }
  for (const Transition& transition : row.machine->transitions) {
    table.push_back({" ", transition.from + " -> " + transition.to, cli::describe(transition)});
  }
  const std::string parameters = parameters_of(*row.machine, animator);
  return "  " +
         cli::printable("states of " + row.title + (parameters.empty() ? "" : ": " + parameters)) +
         "\n" + cli::format_table(table, "lll", "    ");
}

}  // namespace

std::string graph_as_dot(Stage& stage, std::string_view title) {
  std::string dot = fmt::format(R"(digraph playing {{
  graph [{}, labelloc=t, fontname="sans-serif", color="#b4bac4"];
  node [shape=box, style="rounded,filled", fontname="sans-serif", fontsize=11, color="#5d6b82"];
  edge [fontname="sans-serif", fontsize=10, color="#5d6b82"];
)",
                                label(title));
  for (const Actor& actor : stage.actors()) {
    const Entity entity = actor.entity;
    const std::vector<Row> rows = rows_of(stage.world(), entity);
    if (rows.empty()) continue;
    const std::string top = fmt::format("e{}", entity.index);
    const auto id_of = [&](std::optional<std::size_t> row) {
      return row ? fmt::format("{}_n{}", top, *row) : top;
    };
    dot += fmt::format(
        "  subgraph cluster_{0} {{\n    label=\"\";\n    {0} [{1}, fillcolor=\"#30343c\", "
        "fontcolor=white];\n",
        top, label(actor.name));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row& row = rows[i];
      dot += fmt::format("    {} [{}, fillcolor=\"{}\"];\n", id_of(i), label(row.title, row.detail),
                         row.total_weight > 0 ? "#d6e6ff" : "white");
      // Poses flow up, from the clips to the entity.
      dot += fmt::format("    {} -> {} [label=\" {:.2f}\", dir=back, penwidth={:.2f}];\n",
                         id_of(row.parent), id_of(i), row.weight,
                         0.5F + 2 * std::clamp(row.total_weight, 0.0F, 1.0F));
      if (row.machine) dot += machine_as_dot(row, id_of(i), stage.world().get<Animator>(entity));
    }
    dot += "  }\n";
  }
  return dot + "}\n";
}

std::string graph_as_tree(Stage& stage) {
  std::string text;
  for (const Actor& actor : stage.actors()) {
    const Entity entity = actor.entity;
    const std::vector<Row> rows = rows_of(stage.world(), entity);
    if (rows.empty()) continue;
    std::vector<std::size_t> depths;
    std::vector<std::vector<std::string>> table;
    std::string machines;
    for (const Row& row : rows) {
      depths.push_back(row.parent ? depths[*row.parent] + 1 : 0);
      table.push_back({std::string(2 * depths.back(), ' ') + row.title,
                       fmt::format("{:.2f}", row.weight), row.detail});
      if (row.machine) machines += machine_as_text(row, stage.world().get<Animator>(entity));
    }
    text += cli::printable(actor.name) + "\n" + cli::format_table(table, "lrl", "  ") + machines;
  }
  return text;
}

}  // namespace animkiln::preview
