#pragma once

#include <map>
#include <vector>

#include "importers/assimp/flat_scene.h"
#include "importers/collada/document.h"

namespace animkiln::importers::collada {

/// A file without its animations.
struct StaticScene {
  FlatScene flat;  ///< Its nodes have their authored names.
  /// The flat nodes that each `<node>` of the scene became: one for each instance.
  std::map<pugi::xml_node, std::vector<int>> instances;
  std::multimap<std::string, pugi::xml_node, std::less<>> nodes_by_id;
};

/// Hands the document to Assimp, after rewriting what that misreads or refuses in valid Collada.
StaticScene read_static_scene(Document& document);

}  // namespace animkiln::importers::collada
