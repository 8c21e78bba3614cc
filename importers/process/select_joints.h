#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// A node of a file, before it is known to be a joint.
struct SceneNode {
  source::Joint joint;  ///< Its `parent` counts among the nodes, and may come later.
  bool wanted = false;  ///< A skin joint, a bone, a mesh node, or a node with a curve.
};

struct JointSelection {
  std::vector<source::Joint> joints;  ///< Depth first, with siblings in file order.
  std::vector<int> joint_of_node;     ///< -1 for a node that is left out.
  std::vector<int> node_of_joint;
};

/// Keeps the wanted nodes and their ancestors, and gives each a name of its own. `nodes` are in
/// file order. Throws a `Refusal` for a cycle, and for too many joints.
JointSelection select_joints(std::span<const SceneNode> nodes, const std::string& file,
                             Diagnostics& diagnostics);

/// Turns repeats into `name#2`, `name#3` in order, with a warning, and bytes that are not UTF-8
/// into Latin-1's letters. `kind` is what they name, such as "clip".
void make_names_unique(std::span<std::string* const> names, std::string_view kind,
                       const std::string& file, Diagnostics& diagnostics);

/// The same for anything that has a `name`.
template <class Named>
  requires requires(Named item) { item.name; }
void make_names_unique(std::vector<Named>& items, std::string_view kind, const std::string& file,
                       Diagnostics& diagnostics) {
  std::vector<std::string*> names;
  names.reserve(items.size());
  for (Named& item : items) names.push_back(&item.name);
  make_names_unique(names, kind, file, diagnostics);
}

}  // namespace animkiln::importers
