#include "importers/process/joint_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include <set>

#include "importers/io/wildcard.h"
#include "importers/process/name_index.h"

namespace animkiln::importers {
namespace {

/// Gives each value to its joint and those below it. The other joints keep `values`.
std::vector<double> spread(const source::Model& model, const std::vector<JointValue>& given,
                           std::vector<double> values, Diagnostics& diagnostics) {
  const NameIndex names(model.joints, "joint", model.file, diagnostics);
  std::vector<std::optional<double>> set(values.size());
  for (const JointValue& entry : given) {
    if (const auto joint = names.find({entry.joint, entry.place})) set[*joint] = entry.value;
  }
  for (std::size_t joint = 0; joint < values.size(); ++joint) {
    const int parent = model.joints[joint].parent;
    if (!set[joint] && parent >= 0) set[joint] = set[parent];
    values[joint] = set[joint].value_or(values[joint]);
  }
  return values;
}

/// Raises each joint's distance to that of the farthest vertex that is bound to it, at rest.
void reach_vertices(const source::Model& model, std::vector<double>& mm) {
  const std::vector<glm::dmat4> rest = model_matrices(model, rest_pose(model));
  for (const source::Mesh& mesh : model.meshes) {
    const auto reach = [&](int joint, const glm::dvec4& local) {
      mm[joint] =
          std::max(mm[joint], 1000 * glm::length(glm::dmat3(rest[joint]) * glm::dvec3(local)));
    };
    const auto visit = [&](std::size_t vertex, Vec3 position) {
      const glm::dvec4 point(position.x, position.y, position.z, 1);
      if (mesh.skin < 0) return reach(mesh.joint, point);
      const source::Skin& skin = model.skins[mesh.skin];
      for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
        const std::size_t bone = mesh.bones[i];
        if (mesh.weights[i] > 0) reach(skin.joints[bone], skin.inverse_binds[bone] * point);
      }
    };
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      visit(vertex, mesh.positions[vertex]);
    }
    for (const source::MorphTarget& target : mesh.morph_targets) {
      for (std::size_t i = 0; i < target.vertices.size(); ++i) {
        visit(target.vertices[i], mesh.positions[target.vertices[i]] + target.position_offsets[i]);
      }
    }
  }
}

/// The model's morphs and its clips' curves.
std::set<std::string> maskable_names(const source::Model& model) {
  std::set<std::string> names;
  for (const source::Morph& morph : model.morphs) names.insert(morph.name);
  for (const source::Clip& clip : model.clips) {
    for (const source::Curve& curve : clip.curves) names.insert(curve.name);
  }
  return names;
}

/// Gives the pattern's weight to all that it matches. False if that is nothing.
bool match_pattern(const JointValue& pattern, const std::set<std::string>& names,
                   source::Mask& mask) {
  bool any = false;
  for (const std::string& name : names) {
    if (name != pattern.joint && !matches_wildcard(pattern.joint, name)) continue;
    mask.patterns_matched[name] = static_cast<float>(pattern.value);
    any = true;
  }
  return any;
}

void report_unmatched(const source::Model& model, const JointValue& key,
                      const std::set<std::string>& names, Diagnostics& diagnostics) {
  std::vector<std::string> spellings;
  for (const std::string& name : names) {
    const bool any_node = key.joint.starts_with("*/") && name.find('/') != std::string::npos;
    spellings.push_back(any_node ? "*" + name.substr(name.find('/')) : name);
  }
  const bool is_pattern = key.joint.find_first_of("*?/") != std::string::npos;
  NameIndex known(model.joints, is_pattern ? "morph" : "joint", model.file, diagnostics);
  for (const std::string& spelling : spellings) known.add(spelling);
  known.find({key.joint, key.place});
}

}  // namespace

void add_masks(source::Model& model, const std::vector<MaskRequest>& masks,
               Diagnostics& diagnostics) {
  const NameIndex joints(model.joints, "joint", model.file, diagnostics);
  const std::set<std::string> names = maskable_names(model);
  for (const MaskRequest& request : masks) {
    for (const JointValue& weight : request.weights) {
      if (weight.value >= 0 && weight.value <= 1) continue;
      diagnostics.error("out-of-range", place_or(weight.place, model.file),
                        fmt::format("the mask \"{}\" gives \"{}\" a weight of {}", request.name,
                                    weight.joint, weight.value),
                        "Use a weight from 0 to 1.");
    }
    source::Mask mask{request.name};
    std::vector<JointValue> of_joints;
    for (const JointValue& key : request.weights) {
      if (joints.contains(key.joint)) {
        of_joints.push_back(key);
      } else if (!match_pattern(key, names, mask)) {
        report_unmatched(model, key, names, diagnostics);
      }
    }
    const std::vector<double> none(model.joints.size());
    for (const double weight : spread(model, of_joints, none, diagnostics)) {
      mask.weights.push_back(static_cast<float>(weight));
    }
    model.masks.push_back(std::move(mask));
  }
}

void add_lods(source::Model& model, const std::vector<LodRequest>& lods, Diagnostics& diagnostics) {
  const NameIndex names(model.joints, "joint", model.file, diagnostics);
  for (const LodRequest& request : lods) {
    const std::vector<bool> dropped = names.match(request.dropped);
    source::JointLod lod{request.name};
    for (std::size_t joint = 0; joint < model.joints.size(); ++joint) {
      const int parent = model.joints[joint].parent;
      lod.animated.push_back(!dropped[joint] && (parent < 0 || lod.animated[parent] != 0) ? 1 : 0);
    }
    model.lods.push_back(std::move(lod));
  }
}

std::vector<double> shell_distances(const source::Model& model, const ShellRequest& shell,
                                    Diagnostics& diagnostics) {
  if (shell.mm == ShellRequest().mm && !shell.from_mesh && shell.joints.empty()) return {};
  const auto check = [&](double mm, const Place& place) {
    if (mm > 0 && std::isfinite(mm)) return;
    diagnostics.error("out-of-range", place_or(place, model.file),
                      fmt::format("shell_mm is {}", mm), "Use a distance above 0, in millimetres.");
  };
  check(shell.mm, shell.place);
  for (const JointValue& entry : shell.joints) check(entry.value, entry.place);
  std::vector<double> mm(model.joints.size(), shell.mm);
  if (shell.from_mesh) reach_vertices(model, mm);
  return spread(model, shell.joints, std::move(mm), diagnostics);
}

}  // namespace animkiln::importers
