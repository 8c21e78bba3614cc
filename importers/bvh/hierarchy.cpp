#include "importers/bvh/hierarchy.h"

#include <fmt/core.h>

#include <optional>

namespace animkiln::importers::bvh {
namespace {

using Path = source::Channel::Path;

/// End sites repeat a name, so a long one could fill the memory from a small file.
constexpr std::size_t max_name_bytes = 1024;

std::optional<Column> accept_channel(Scanner& scanner) {
  static constexpr std::pair<Path, std::string_view> kinds[] = {{Path::position, "position"},
                                                                {Path::rotation, "rotation"},
                                                                {Path::scale, "scale"},
                                                                {Path::scale, "scaling"}};
  for (const auto& [path, name] : kinds) {
    for (int axis = 0; axis < 3; ++axis) {
      if (scanner.accept("XYZ"[axis] + std::string(name))) return Column{path, axis};
    }
  }
  return std::nullopt;
}

void read_channels(Scanner& scanner, int node, Hierarchy& hierarchy) {
  const double stated = scanner.number();
  const Place place = scanner.place();
  int listed = 0;
  for (; std::optional<Column> column = accept_channel(scanner); ++listed) {
    column->index = hierarchy.width++;
    hierarchy.channels[node].columns.push_back(*column);
  }
  if (listed == stated) return;
  if (listed < stated) scanner.refuse_word("a channel such as Xrotation");
  refuse("damaged-file", place,
         fmt::format("CHANNELS states {} channels, but lists {}", stated, listed),
         "Fix the line, or export the file again.");
}

/// Reads a name and its opening brace, and returns the new node.
int open_node(Scanner& scanner, int parent, bool is_end_site, Hierarchy& hierarchy) {
  const auto node = static_cast<int>(hierarchy.nodes.size());
  std::string name(scanner.name());
  if (is_end_site) name = "EndSite_" + hierarchy.nodes[parent].joint.name;
  if (name.empty()) name = fmt::format("node_{}", node);
  if (name.size() > max_name_bytes) {
    refuse("damaged-file", scanner.place(),
           fmt::format("a joint's name is past the limit of {} bytes", max_name_bytes),
           "Shorten it, or export the file again.");
  }
  scanner.expect("{");
  hierarchy.nodes.push_back({{std::move(name), parent}, true});
  hierarchy.channels.push_back({.is_end_site = is_end_site});
  return node;
}

/// A loop, so that no depth of nesting can overflow the stack.
void read_root(Scanner& scanner, Hierarchy& hierarchy) {
  for (int node = open_node(scanner, -1, false, hierarchy); node >= 0;) {
    if (scanner.accept("OFFSET")) {
      for (int axis = 0; axis < 3; ++axis)
        hierarchy.nodes[node].joint.rest.position[axis] = scanner.number();
    } else if (scanner.accept("CHANNELS")) {
      read_channels(scanner, node, hierarchy);
    } else if (scanner.accept("JOINT")) {
      node = open_node(scanner, node, false, hierarchy);
    } else if (scanner.accept("End") || scanner.accept("EndSite") || scanner.accept("End_Site")) {
      node = open_node(scanner, node, true, hierarchy);
    } else if (scanner.accept("}")) {
      node = hierarchy.nodes[node].joint.parent;
    } else {
      scanner.refuse_word("OFFSET, CHANNELS, JOINT, End Site or \"}\"");
    }
  }
}

}  // namespace

Hierarchy read_hierarchy(Scanner& scanner) {
  Hierarchy hierarchy;
  scanner.expect("HIERARCHY");
  scanner.expect("ROOT");
  do {
    read_root(scanner, hierarchy);
    scanner.accept("HIERARCHY");  // some exporters repeat it before each root
  } while (scanner.accept("ROOT"));
  return hierarchy;
}

}  // namespace animkiln::importers::bvh
