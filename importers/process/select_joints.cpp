#include "importers/process/select_joints.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "importers/text/encoding.h"

namespace animkiln::importers {
namespace {

std::vector<bool> wanted_with_ancestors(std::span<const SceneNode> nodes) {
  std::vector<bool> kept(nodes.size());
  for (std::size_t start = 0; start < nodes.size(); ++start) {
    if (!nodes[start].wanted) continue;
    for (auto node = static_cast<int>(start); node >= 0 && !kept[node];
         node = nodes[node].joint.parent) {
      kept[node] = true;
    }
  }
  return kept;
}

/// Leaves out the nodes that hang from a cycle.
std::vector<int> depth_first(std::span<const SceneNode> nodes) {
  std::vector<std::vector<int>> children(nodes.size());
  std::vector<int> pending;
  for (auto node = static_cast<int>(nodes.size()) - 1; node >= 0; --node) {
    const int parent = nodes[node].joint.parent;
    (parent < 0 ? pending : children[parent]).push_back(node);
  }
  std::vector<int> order;
  while (!pending.empty()) {
    const int node = order.emplace_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[node].begin(), children[node].end());
  }
  return order;
}

[[noreturn]] void refuse_cycle(std::span<const SceneNode> nodes, const std::vector<int>& reached,
                               const std::string& file) {
  std::vector<bool> is_reached(nodes.size());
  for (const int node : reached) is_reached[node] = true;
  auto below = std::find(is_reached.begin(), is_reached.end(), false) - is_reached.begin();
  for (std::size_t step = 0; step < nodes.size(); ++step) below = nodes[below].joint.parent;
  refuse(
      "cycle",
      {.file = file, .subject = fmt::format("joint \"{}\"", decode_name(nodes[below].joint.name))},
      "the joint is its own ancestor: the hierarchy has a cycle",
      "Export the model again; nodes must form a tree.");
}

}  // namespace

JointSelection select_joints(std::span<const SceneNode> nodes, const std::string& file,
                             Diagnostics& diagnostics) {
  std::vector<int> order = depth_first(nodes);
  if (order.size() < nodes.size()) refuse_cycle(nodes, order, file);
  const std::vector<bool> kept = wanted_with_ancestors(nodes);
  std::erase_if(order, [&](int node) { return !kept[node]; });
  const auto count = order.size();
  if (count > max_joints) {
    refuse("too-many-joints", {file},
           fmt::format("the model has {} joints, and the limit is {}", count, max_joints),
           "Export fewer bones and meshes, or split the model.");
  }
  JointSelection selection{.joint_of_node = std::vector<int>(nodes.size(), -1),
                           .node_of_joint = std::move(order)};
  for (const int node : selection.node_of_joint) {
    selection.joint_of_node[node] = static_cast<int>(selection.joints.size());
    source::Joint& joint = selection.joints.emplace_back(nodes[node].joint);
    if (joint.parent >= 0) joint.parent = selection.joint_of_node[joint.parent];
  }
  std::vector<std::string*> names;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (kept[node]) names.push_back(&selection.joints[selection.joint_of_node[node]].name);
  }
  make_names_unique(names, "joint", file, diagnostics);
  return selection;
}

void make_names_unique(std::span<std::string* const> names, std::string_view kind,
                       const std::string& file, Diagnostics& diagnostics) {
  std::unordered_set<std::string> taken;  // an authored `name#2` keeps its name
  for (std::string* name : names) taken.insert(*name = decode_name(*name));
  std::unordered_map<std::string, int> last_number;
  for (std::string* name : names) {
    int& number = last_number[*name];
    if (++number == 1) continue;
    while (taken.contains(fmt::format("{}#{}", *name, number))) ++number;
    std::string renamed = fmt::format("{}#{}", *name, number);
    diagnostics.warning(
        "repeated-name", {.file = file, .subject = fmt::format("{} \"{}\"", kind, *name)},
        fmt::format("another {} has this name, so this one becomes \"{}\"", kind, renamed),
        "Give each its own name, so that a new export cannot swap them.");
    *name = std::move(renamed);
  }
}

}  // namespace animkiln::importers
