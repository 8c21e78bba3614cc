#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "importers/fbx/placement.h"
#include "importers/fbx/settings.h"
#include "importers/source/model.h"

namespace animkiln::importers::fbx {

/// How a node takes its parent's scale. The values are the file's.
enum class Inherit : std::uint8_t {
  along_own_axes,  ///< The parent's scale scales the node along the node's axes: no shear.
  plain,           ///< The product of the matrices.
  not_own_scale,   ///< Maya's segment scale compensation.
};

struct Node {
  std::string name;
  int parent = -1;  ///< Among the nodes; parents come first.
  Placement rest;
  Inherit inherit = Inherit::plain;
  /// The metres in one of the file's units, in this node's space. The conversion goes into
  /// positions and vertices, so that no joint has to carry it as a scale.
  double metres = 1;
  /// Whether a helper joint comes before its own, to undo a parent's uneven scale.
  bool has_helper = false;
  bool scale_is_undone = false;  ///< By a child, so it must never quite reach zero.
  int joint = 0;
  bool visible = true;  ///< With what it inherits, as is `lod`.
  int lod = 0;
};

/// Turns the file's way of placing nodes into joints with plain transforms.
struct Rig {
  std::vector<Node> nodes;
  glm::dmat3 axes{1};
  double metres = 1;

  /// Each node's `local_transform` at rest.
  std::vector<source::Transform> rest_locals() const;

  /// Gives a helper to each node that would need shear to follow these local transforms.
  /// `turning` marks the nodes whose rotation changes, which may need it later.
  void add_helpers_for(std::span<const source::Transform> locals, const std::vector<bool>& turning);
  /// Numbers the joints, once the helpers are settled, and returns them at rest.
  std::vector<source::Joint> make_joints();

  void to_joints(std::span<const source::Transform> locals,
                 std::span<source::Transform> joints) const;
};

/// A rig and the file's object for each of its nodes.
struct SceneRig {
  Rig rig;
  std::vector<const Object*> objects;
  std::unordered_map<const Object*, int> node_of_object;

  /// -1 for an object that is no node of the rig.
  int find(const Object* object) const;
};

/// The scene's bones, mesh nodes, skin joints and nodes with a curve, with their ancestors.
SceneRig read_rig(Scene& scene, const Settings& settings);

}  // namespace animkiln::importers::fbx
