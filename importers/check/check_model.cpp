#include "importers/check/check_model.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/check/checks.h"

namespace animkiln::importers {
namespace {

// A hundred times a cat, and a hundredth of a giant.
constexpr double largest_character = 40;
constexpr double smallest_character = 0.03;

bool check_hierarchy(const source::Model& model, Diagnostics& diagnostics) {
  if (model.joints.size() > max_joints) {
    diagnostics.error("too-many-joints", {model.file},
                      fmt::format("the model has {} joints, and the limit is {}",
                                  model.joints.size(), max_joints),
                      "Strip the joints that the game does not need, or split the model.");
    return false;
  }
  const int errors = diagnostics.error_count();
  for (int i = 0; i < std::ssize(model.joints); ++i) {
    const source::Joint& joint = model.joints[i];
    if (joint.parent >= -1 && joint.parent < i) continue;
    const Place place = place_in(model.file, "joint", joint.name);
    if (joint.parent < -1 || joint.parent >= std::ssize(model.joints)) {
      diagnostics.error("index-out-of-range", place, "its parent is out of range",
                        "Export the model again.");
    } else {
      diagnostics.error("cycle", place, "its parent does not come before it: there is a cycle",
                        "Export the model again; joints must form a tree.");
    }
  }
  return diagnostics.error_count() == errors;
}

bool check_rest_pose(const source::Model& model, Diagnostics& diagnostics) {
  const int errors = diagnostics.error_count();
  const auto report = [&](std::string_view kind, const std::string& name) {
    diagnostics.error("not-finite", place_in(model.file, kind, name),
                      "its value at rest has a number that is not finite",
                      "Reset it in the authoring tool, and export again.");
  };
  for (const source::Joint& joint : model.joints) {
    if (!is_finite(joint.rest)) report("joint", joint.name);
  }
  for (const source::Morph& morph : model.morphs) {
    if (!is_finite(morph.rest)) report("morph", morph.name);
  }
  return diagnostics.error_count() == errors;
}

struct Box {
  glm::dvec3 low{HUGE_VAL}, high{-HUGE_VAL};

  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  double longest_side() const {
    return std::max({0.0, high.x - low.x, high.y - low.y, high.z - low.z});
  }
};

void add_vertices(const source::Model& model, const source::Mesh& mesh,
                  const std::vector<glm::dmat4>& rest, Box& box) {
  std::vector<glm::dmat4> bones = {rest[mesh.joint]};
  if (mesh.skin >= 0) {
    const source::Skin& skin = model.skins[mesh.skin];
    bones = skin.inverse_binds;
    for (std::size_t i = 0; i < bones.size(); ++i) bones[i] = rest[skin.joints[i]] * bones[i];
  }
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    std::size_t bone = 0;
    if (mesh.skin >= 0) {  // The heaviest bone is near enough.
      const float* weights = mesh.weights.data() + vertex * mesh.influences;
      bone = mesh.bones[std::max_element(weights, weights + mesh.influences) - mesh.weights.data()];
    }
    const Vec3 p = mesh.positions[vertex];
    if (bone < bones.size()) box.add(bones[bone] * glm::dvec4(p.x, p.y, p.z, 1));
  }
}

/// A skinned model is measured by its skins, since cameras and props may lie far from it.
double measure(const source::Model& model, const std::vector<glm::dmat4>& rest) {
  Box box;
  for (const source::Mesh& mesh : model.meshes) {
    if (model.skins.empty() || mesh.skin >= 0) add_vertices(model, mesh, rest, box);
  }
  if (!model.skins.empty() && box.longest_side() > 0) return box.longest_side();
  for (const source::Skin& skin : model.skins) {
    for (const int joint : skin.joints) box.add(rest[joint][3]);
  }
  for (std::size_t i = 0; i < rest.size() && model.skins.empty(); ++i) {
    const int parent = model.joints[i].parent;
    if (parent < 0) continue;
    box.add(rest[i][3]);
    box.add(rest[parent][3]);
  }
  return box.longest_side();
}

/// Props and scenery may be of any size. A character has a skin or a humanoid's roles, or is a
/// bare chain of three joints.
bool is_character(const source::Model& model) {
  if (!model.skins.empty() || !model.roles.empty()) return true;
  return model.meshes.empty() &&
         std::any_of(model.joints.begin(), model.joints.end(), [&](const source::Joint& joint) {
           return joint.parent >= 0 && model.joints[joint.parent].parent >= 0;
         });
}

void check_size(const source::Model& model, double size, Diagnostics& diagnostics) {
  const bool large = size > largest_character;
  if (!is_character(model) || !(large || (size > 1e-6 && size < smallest_character))) return;
  diagnostics.warning(
      "suspicious-scale", {model.file},
      fmt::format("the character is {:.3g} m across, which looks about 100 times too {}", size,
                  large ? "large" : "small"),
      fmt::format("Fix the exporter's units, or bake with --scale {0} (\"scale\": {0}).",
                  large ? "0.01" : "100"));
}

}  // namespace

Place place_in(const std::string& file, std::string_view kind, std::string_view name) {
  return {.file = file, .subject = fmt::format("{} \"{}\"", kind, name)};
}

bool is_finite(double number) { return std::abs(number) < 1e30; }

bool is_finite(const source::Transform& transform) {
  const auto& [position, rotation, scale] = transform;
  return is_finite(glm::length(position) + glm::length(rotation) + glm::length(scale));
}

void check_model(const source::Model& model, Diagnostics& diagnostics) {
  if (!check_hierarchy(model, diagnostics)) return;
  bool valid = check_rest_pose(model, diagnostics);
  for (const source::Skin& skin : model.skins) valid &= check_skin(model, skin, diagnostics);
  for (const source::Mesh& mesh : model.meshes) valid &= check_mesh(model, mesh, diagnostics);

  const std::vector<glm::dmat4> rest = source::model_matrices(model, source::rest_pose(model));
  Proportions proportions{valid ? measure(model, rest) : 0};
  for (const source::Joint& joint : model.joints) {
    proportions.parent_scale.push_back(joint.parent < 0 ? 1 : glm::length(rest[joint.parent][0]));
  }
  check_size(model, proportions.size, diagnostics);
  for (const source::Clip& clip : model.clips) check_clip(model, clip, proportions, diagnostics);
}

}  // namespace animkiln::importers
