#include "importers/process/strip.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "importers/process/name_index.h"

namespace animkiln::importers {
namespace {

/// Which items of a list stay.
struct Selection {
  std::vector<int> new_index;  ///< -1 for an item that goes.
  std::vector<int> old_index;

  void add(bool stays) {
    if (stays) old_index.push_back(static_cast<int>(new_index.size()));
    new_index.push_back(stays ? static_cast<int>(old_index.size()) - 1 : -1);
  }
  /// Also -1 for an index that is out of range, which the checks report.
  int operator()(int old) const {
    return old >= 0 && old < std::ssize(new_index) ? new_index[old] : -1;
  }

  template <class T>
  void apply(std::vector<T>& items) const {
    std::vector<T> kept;
    kept.reserve(old_index.size());
    for (const int old : old_index) kept.push_back(std::move(items[old]));
    items = std::move(kept);
  }
};

Selection select_morphs(const source::Model& model, const Selection& joints) {
  std::unordered_map<std::string_view, bool> stays;
  for (int i = 0; i < std::ssize(model.joints); ++i) stays[model.joints[i].name] = joints(i) >= 0;
  Selection morphs;
  for (const source::Morph& morph : model.morphs) {
    std::string_view node = morph.name;  // either half of `<node>/<target>` may hold a slash
    while (node.find('/') != node.npos) {
      node = node.substr(0, node.rfind('/'));
      if (stays.contains(node)) break;
    }
    morphs.add(!stays.contains(node) || stays[node]);
  }
  return morphs;
}

void strip_meshes(source::Model& model, const Selection& joints, const Selection& morphs) {
  std::erase_if(model.meshes, [&](const source::Mesh& mesh) { return joints(mesh.joint) < 0; });
  for (source::Mesh& mesh : model.meshes) {
    mesh.joint = joints(mesh.joint);
    for (source::MorphTarget& target : mesh.morph_targets) target.morph = morphs(target.morph);
    std::erase_if(mesh.morph_targets, [](const auto& target) { return target.morph < 0; });
  }
}

/// Hands the place of each removed joint to an ancestor, or to -1, so that the skin keeps its
/// order.
void rebind(source::Skin& skin, const source::Model& model, const Selection& joints) {
  for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
    int& joint = skin.joints[slot];
    for (; joint >= 0 && joints(joint) < 0; joint = model.joints[joint].parent) {
      skin.inverse_binds[slot] = to_matrix(model.joints[joint].rest) * skin.inverse_binds[slot];
    }
    joint = joints(joint);
  }
}

bool needs_lost_joint(const source::Mesh& mesh, const source::Skin& skin) {
  for (std::size_t i = 0; i < mesh.bones.size(); ++i) {
    const std::size_t bone = mesh.bones[i];
    if (mesh.weights[i] != 0 && bone < skin.joints.size() && skin.joints[bone] < 0) return true;
  }
  return false;
}

void strip_skins(source::Model& model, const Selection& joints, const Place& place,
                 Diagnostics& diagnostics) {
  Selection skins;
  for (source::Skin& skin : model.skins) {
    rebind(skin, model, joints);
    skins.add(std::count(skin.joints.begin(), skin.joints.end(), -1) < std::ssize(skin.joints));
  }
  std::erase_if(model.meshes, [&](const source::Mesh& mesh) {
    if (mesh.skin < 0) return false;
    if (skins(mesh.skin) >= 0 && !needs_lost_joint(mesh, model.skins[mesh.skin])) return false;
    diagnostics.error(
        "out-of-range", place,
        fmt::format("strip leaves the mesh \"{}\" without joints to follow", mesh.name),
        "Keep the root of its skeleton, or strip the mesh's node too.");
    return true;
  });
  for (source::Mesh& mesh : model.meshes) mesh.skin = skins(mesh.skin);
  skins.apply(model.skins);
  for (source::Skin& skin : model.skins)
    std::replace(skin.joints.begin(), skin.joints.end(), -1, 0);
}

struct PoseSelection {
  Selection joints, morphs;
};

void strip_clip(source::Clip& clip, const std::shared_ptr<const PoseSelection>& kept) {
  for (int& joint : clip.animated_joints) joint = kept->joints(joint);
  std::erase(clip.animated_joints, -1);
  clip.sample = [inner = std::move(clip.sample), kept](double time, source::Pose& pose) {
    thread_local source::Pose whole;
    whole.joints.resize(kept->joints.new_index.size());
    whole.morphs.resize(kept->morphs.new_index.size());
    inner(time, whole);
    for (std::size_t i = 0; i < pose.joints.size(); ++i) {
      pose.joints[i] = whole.joints[kept->joints.old_index[i]];
    }
    for (std::size_t i = 0; i < pose.morphs.size(); ++i) {
      pose.morphs[i] = whole.morphs[kept->morphs.old_index[i]];
    }
  };
}

}  // namespace

void strip_joints(source::Model& model, const std::vector<Placed<std::string>>& patterns,
                  Diagnostics& diagnostics) {
  if (patterns.empty()) return;
  const std::vector<bool> named =
      NameIndex(model.joints, "joint", model.file, diagnostics).match(patterns);
  Selection joints;
  for (std::size_t i = 0; i < named.size(); ++i) {
    const int parent = model.joints[i].parent;
    joints.add(!named[i] && (parent < 0 || joints(parent) >= 0));
  }
  const Place place = place_or(patterns.front().place, model.file);
  if (joints.old_index.empty()) {
    diagnostics.error("out-of-range", place, "strip leaves the model without any joint",
                      "A joint goes with all below it, so do not name the root.");
    return;
  }
  const auto kept =
      std::make_shared<const PoseSelection>(PoseSelection{joints, select_morphs(model, joints)});
  strip_meshes(model, joints, kept->morphs);
  strip_skins(model, joints, place, diagnostics);
  for (source::Clip& clip : model.clips) strip_clip(clip, kept);
  for (source::Joint& joint : model.joints) joint.parent = joints(joint.parent);
  joints.apply(model.joints);
  kept->morphs.apply(model.morphs);
}

}  // namespace animkiln::importers
