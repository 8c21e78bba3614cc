#pragma once

#include <string>

#include "samples/viewer/stage/stage.h"

// What each of a stage's entities is playing now: its graph with the weights, and its state
// machines.
namespace animkiln::preview {

/// For Graphviz.
std::string graph_as_dot(Stage& stage, std::string_view title);
/// For a terminal.
std::string graph_as_tree(Stage& stage);

}  // namespace animkiln::preview
