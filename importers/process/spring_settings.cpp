#include "importers/process/spring_settings.h"

#include <fmt/core.h>

#include <set>

#include "importers/process/name_index.h"
#include "importers/source/springs.h"
#include "runtime/src/springs/spring_rig.h"

namespace animkiln::importers {
namespace {

/// A collider is stored once for each centre whose springs use it.
std::size_t stored_colliders(const source::Model& model) {
  std::set<std::pair<int, std::string_view>> used;
  for (const source::SpringBone& bone : model.springs) {
    for (const int collider : bone.colliders) used.emplace(collider, bone.center);
  }
  return used.size();
}

void add_requested(source::Model& model, const ModelRequest& request, Diagnostics& diagnostics) {
  const NameIndex joints(model.joints, "joint", model.file, diagnostics);
  const std::vector<glm::dmat4> rest = model_matrices(model, rest_pose(model));
  for (const SpringRequest& spring : request.springs) {
    source::SpringBone bone = spring.settings;
    if (spring.center && joints.find(*spring.center)) bone.center = spring.center->value;
    for (const auto& [name, shape] : spring.colliders) {
      const std::optional<std::size_t> joint = joints.find(name);
      if (!joint) continue;
      const auto scale = static_cast<float>(std::max(glm::length(rest[*joint][0]), 1e-12));
      bone.colliders.push_back(static_cast<int>(model.spring_colliders.size()));
      model.spring_colliders.push_back(
          {name.value, shape.shape, shape.a / scale, shape.b / scale, shape.radius / scale});
    }
    const std::optional<std::size_t> root = joints.find(spring.root);
    if (!root) continue;
    const std::size_t before = model.springs.size();
    source::add_spring_tree(model, static_cast<int>(*root), bone, spring.tip);
    if (model.springs.size() > before) continue;
    diagnostics.error("not-a-chain", place_or(spring.root.place, model.file),
                      fmt::format("joint \"{}\" has no bone to swing", spring.root.value),
                      "Name a joint that has a child, or give the spring a \"tip\".");
  }
}

}  // namespace

void add_springs(source::Model& model, const ModelRequest& request, Diagnostics& diagnostics) {
  if (!request.keeps_springs) model.springs.clear();
  if (!request.springs.empty()) add_requested(model, request, diagnostics);
  if (stored_colliders(model) <= detail::max_spring_colliders) return;
  diagnostics.error(
      "limit",
      place_or(request.springs.empty() ? Place{} : request.springs.back().root.place, model.file),
      fmt::format("a model's springs have at most {} colliders", detail::max_spring_colliders),
      "Use fewer, or give the model \"springs\": false.");
}

}  // namespace animkiln::importers
