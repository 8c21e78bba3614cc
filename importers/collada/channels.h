#pragma once

#include <map>
#include <set>

#include "importers/collada/static_scene.h"
#include "importers/collada/transform_stack.h"

namespace animkiln::importers::collada {

struct Channel {
  struct Target {
    pugi::xml_node node;
    std::size_t element = 0;  ///< In the node's stack.
    Binding binding;
  };

  std::shared_ptr<const Curve> curve;  ///< Null if it has no keys.
  std::vector<Target> targets;         ///< None if it drives no transform in the scene.
};

/// Reads each `<channel>` once, however many clips use it.
class Channels {
 public:
  Channels(Document& document, const StaticScene& scene) : document_(document), scene_(scene) {}

  /// The result lasts as long as this does. Throws a `Refusal`.
  const Channel& read(pugi::xml_node element);
  /// A node's transforms, without curves.
  const TransformStack& stack_of(pugi::xml_node node);
  /// Warns of what the channels read so far have lost.
  void warn_of_losses() const;

 private:
  std::shared_ptr<const Curve> curve_of(pugi::xml_node channel);
  void add_target(pugi::xml_node node, std::string_view path, Channel& channel);

  Document& document_;
  const StaticScene& scene_;
  std::map<pugi::xml_node, Channel> channels_;
  std::map<pugi::xml_node, std::shared_ptr<const Curve>> curves_;
  std::map<pugi::xml_node, TransformStack> stacks_;
  std::set<std::string> approximations_;
  std::string first_ignored_;
};

}  // namespace animkiln::importers::collada
