#include "importers/process/repair_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "importers/check/checks.h"

namespace animkiln::importers {
namespace {

bool is_usable(Vec2 v) { return is_finite(double{v.x}) && is_finite(double{v.y}); }
bool is_usable(Vec3 v) { return is_usable(Vec2{v.x, v.y}) && is_finite(double{v.z}); }
bool is_usable(const glm::dmat4& bind) { return is_finite(bind) && !is_singular(bind); }

template <class Vector>
std::size_t zero_non_finite(std::vector<Vector>& vectors) {
  std::size_t count = 0;
  for (Vector& vector : vectors) {
    if (is_usable(vector)) continue;
    vector = {};
    ++count;
  }
  return count;
}

void repair_mesh(source::Mesh& mesh, const std::string& file, Diagnostics& diagnostics) {
  const auto warn = [&](std::string message) {
    diagnostics.warning("repaired-data", place_in(file, "mesh", mesh.name), std::move(message),
                        "Clean up the mesh, and export it again.");
  };
  if (const std::size_t count = zero_non_finite(mesh.uvs)) {
    warn(fmt::format("{} of its texture coordinates are not finite, and become 0", count));
  }
  std::size_t offsets = 0;
  for (auto& target : mesh.morph_targets) offsets += zero_non_finite(target.normal_offsets);
  if (offsets > 0) {
    warn(fmt::format("{} of its morph targets' normals are not finite, and become 0", offsets));
  }
  if (!is_finite(double{mesh.color.r + mesh.color.g + mesh.color.b + mesh.color.a})) {
    mesh.color = {};
    warn("its material's colour is not finite, and becomes white");
  }
}

/// For each skin, the bones that move a vertex. One without weights follows the first bone.
std::vector<std::vector<bool>> followed_bones(const source::Model& model) {
  std::vector<std::vector<bool>> followed;
  followed.reserve(model.skins.size());
  for (const source::Skin& skin : model.skins) followed.emplace_back(skin.joints.size());
  for (const source::Mesh& mesh : model.meshes) {
    if (mesh.skin < 0 || mesh.skin >= std::ssize(followed) || mesh.influences < 1) continue;
    const auto follow = [&bones = followed[mesh.skin]](std::size_t bone) {
      if (bone < bones.size()) bones[bone] = true;
    };
    const std::size_t count = std::min(mesh.bones.size(), mesh.weights.size());
    for (std::size_t first = 0; first + mesh.influences <= count; first += mesh.influences) {
      bool is_weighted = false;
      for (std::size_t i = first; i < first + mesh.influences; ++i) {
        if (!(mesh.weights[i] > 0)) continue;
        follow(mesh.bones[i]);
        is_weighted = true;
      }
      if (!is_weighted) follow(0);
    }
  }
  return followed;
}

void repair_binds(source::Model& model, Diagnostics& diagnostics) {
  const auto has_bad_bind = [](const source::Skin& skin) {
    return std::any_of(skin.inverse_binds.begin(), skin.inverse_binds.end(),
                       [](const glm::dmat4& bind) { return !is_usable(bind); });
  };
  if (std::none_of(model.skins.begin(), model.skins.end(), has_bad_bind)) return;
  const std::vector<std::vector<bool>> followed = followed_bones(model);
  const std::vector<glm::dmat4> rest = source::model_matrices(model, source::rest_pose(model));
  for (std::size_t index = 0; index < model.skins.size(); ++index) {
    source::Skin& skin = model.skins[index];
    for (std::size_t bone = 0; bone < skin.joints.size(); ++bone) {
      glm::dmat4& bind = skin.inverse_binds[bone];
      if (followed[index][bone] || is_usable(bind)) continue;
      const int joint = skin.joints[bone];
      diagnostics.warning(
          "singular-bind", place_in(model.file, "joint", model.joints[joint].name),
          fmt::format("its bind matrix is {}, but no baked vertex follows it: it is bound at rest",
                      is_finite(bind) ? "singular" : "not finite"),
          "Take the joint out of the skin, or bind again while no joint has a scale of 0.");
      bind = glm::inverse(rest[joint]);
      if (!is_usable(bind)) bind = glm::dmat4(1);
    }
  }
}

}  // namespace

void repair_model(source::Model& model, Diagnostics& diagnostics) {
  for (source::Mesh& mesh : model.meshes) repair_mesh(mesh, model.file, diagnostics);
  repair_binds(model, diagnostics);
}

}  // namespace animkiln::importers
