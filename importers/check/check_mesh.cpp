#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/check/checks.h"

namespace animkiln::importers {
namespace {

// Four weights of one byte each can be off by half of this.
constexpr double weight_slack = 0.02;

bool all_finite(const std::vector<Vec3>& vectors) {
  return std::all_of(vectors.begin(), vectors.end(), [](Vec3 v) {
    return is_finite(double{v.x}) && is_finite(double{v.y}) && is_finite(double{v.z});
  });
}

template <class Index>
bool all_below(const std::vector<Index>& indices, std::size_t count) {
  return std::all_of(indices.begin(), indices.end(),
                     [&](Index index) { return static_cast<std::size_t>(index) < count; });
}

template <class T>
bool is_index(int index, const std::vector<T>& items) {
  return index >= 0 && index < std::ssize(items);
}

bool has_valid_weights(const source::Model& model, const source::Mesh& mesh) {
  if (mesh.skin == -1) return true;
  const std::size_t count = mesh.positions.size() * mesh.influences;
  if (!is_index(mesh.skin, model.skins) || mesh.influences < 1 || mesh.bones.size() != count ||
      mesh.weights.size() != count || model.skins[mesh.skin].joints.empty()) {
    return false;
  }
  for (std::size_t i = 0; i < count; ++i) {  // Exporters pad unused slots with anything.
    if (mesh.weights[i] > 0 && mesh.bones[i] >= model.skins[mesh.skin].joints.size()) return false;
  }
  return true;
}

bool is_valid(const source::MorphTarget& target, const source::Model& model, std::size_t vertices) {
  const std::size_t count = target.vertices.size();
  return is_index(target.morph, model.morphs) && all_below(target.vertices, vertices) &&
         target.position_offsets.size() == count &&
         (target.normal_offsets.empty() || target.normal_offsets.size() == count);
}

void check_ranges(const source::Model& model, const source::Mesh& mesh, const Place& place,
                  Diagnostics& diagnostics) {
  const auto require = [&](bool holds, const char* what) {
    if (holds) return;
    diagnostics.error("index-out-of-range", place, fmt::format("{} is out of range", what),
                      "Clean up the mesh, and export it again.");
  };
  const std::size_t vertices = mesh.positions.size();
  require(is_index(mesh.joint, model.joints), "the node that holds it");
  require(mesh.indices.size() % 3 == 0 && all_below(mesh.indices, vertices), "a triangle's vertex");
  require(mesh.normals.empty() || mesh.normals.size() == vertices, "the number of its normals");
  require(mesh.uvs.empty() || mesh.uvs.size() == vertices, "the number of its texture coordinates");
  require(has_valid_weights(model, mesh), "a vertex's bone");
  require(std::all_of(mesh.morph_targets.begin(), mesh.morph_targets.end(),
                      [&](const auto& target) { return is_valid(target, model, vertices); }),
          "a morph target's vertex");
}

void check_numbers(const source::Mesh& mesh, const Place& place, Diagnostics& diagnostics) {
  const auto require = [&](bool holds, const char* what) {
    if (holds) return;
    diagnostics.error("not-finite", place, fmt::format("{} is not finite", what),
                      "Clean up the mesh, and export it again.");
  };
  // Normals are left out: those of degenerate triangles are often NaN, and the writer fixes them.
  require(all_finite(mesh.positions), "a vertex's position");
  require(std::all_of(mesh.uvs.begin(), mesh.uvs.end(),
                      [](Vec2 uv) { return std::isfinite(uv.x) && std::isfinite(uv.y); }),
          "a texture coordinate");
  require(std::all_of(mesh.weights.begin(), mesh.weights.end(),
                      [](float weight) { return std::isfinite(weight); }),
          "a skin weight");
  require(std::all_of(mesh.morph_targets.begin(), mesh.morph_targets.end(),
                      [](const source::MorphTarget& target) {
                        return all_finite(target.position_offsets) &&
                               all_finite(target.normal_offsets);
                      }),
          "a morph target's offset");
  require(std::isfinite(mesh.color.r + mesh.color.g + mesh.color.b + mesh.color.a),
          "its material's colour");
}

void check_weight_sums(const source::Mesh& mesh, const Place& place, Diagnostics& diagnostics) {
  std::size_t off = 0;
  double worst = 1;
  for (std::size_t first = 0; first < mesh.weights.size(); first += mesh.influences) {
    double sum = 0;
    for (int i = 0; i < mesh.influences; ++i) sum += std::max(mesh.weights[first + i], 0.0F);
    if (std::abs(sum - 1) > weight_slack) ++off;
    if (std::abs(sum - 1) > std::abs(worst - 1)) worst = sum;
  }
  if (off == 0) return;
  diagnostics.warning(
      "weight-sum", place,
      fmt::format("the weights of {} of its {} vertices do not sum to 1 (at worst, to {:.3g})", off,
                  mesh.positions.size(), worst),
      "They are normalised when baking. Normalise them in the authoring tool to see the same.");
}

}  // namespace

bool is_finite(const glm::dmat4& matrix) {
  return is_finite(glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]) +
                   glm::length(matrix[3]));
}

bool is_singular(const glm::dmat4& matrix) {
  const glm::dmat3 axes(matrix);
  return std::abs(glm::determinant(axes)) <=
         1e-7 * glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
}

bool check_skin(const source::Model& model, const source::Skin& skin, Diagnostics& diagnostics) {
  if (!all_below(skin.joints, model.joints.size()) ||
      skin.inverse_binds.size() != skin.joints.size()) {
    diagnostics.error("index-out-of-range", place_in(model.file, "skin", skin.name),
                      "one of its joints or bind matrices is out of range", "Export it again.");
    return false;
  }
  const int errors = diagnostics.error_count();
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    const auto place = [&] {
      return place_in(model.file, "joint", model.joints[skin.joints[i]].name);
    };
    if (!is_finite(skin.inverse_binds[i])) {
      diagnostics.error("not-finite", place(), "its bind matrix has a number that is not finite",
                        "Bind the skin again, and export again.");
    } else if (is_singular(skin.inverse_binds[i])) {
      diagnostics.error("singular-bind", place(),
                        "its bind matrix is singular, and would flatten the skin",
                        "Bind the skin again while no joint or mesh has a scale of 0.");
    }
  }
  return diagnostics.error_count() == errors;
}

bool check_mesh(const source::Model& model, const source::Mesh& mesh, Diagnostics& diagnostics) {
  const Place place = place_in(model.file, "mesh", mesh.name);
  const int errors = diagnostics.error_count();
  check_ranges(model, mesh, place, diagnostics);
  check_numbers(mesh, place, diagnostics);
  if (diagnostics.error_count() > errors) return false;
  if (mesh.skin >= 0) check_weight_sums(mesh, place, diagnostics);
  return true;
}

}  // namespace animkiln::importers
