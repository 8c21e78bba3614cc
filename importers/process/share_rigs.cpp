#include "importers/process/share_rigs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "importers/compress/compress.h"
#include "importers/motion/frames.h"
#include "importers/motion/hierarchy.h"
#include "importers/process/match_rigs.h"
#include "importers/process/takes.h"
#include "importers/write/model_writer.h"

namespace animkiln::importers {
namespace {

/// Unmarks the joints that a clip moves from where they rest.
void unmark_moving(const source::Model& model, std::vector<bool>& marked) {
  for (const source::Clip& clip : model.clips) {
    std::vector<int> watched = clip.animated_joints;
    std::erase_if(watched, [&](int joint) { return !marked[joint]; });
    if (watched.empty() || !has_valid_length(clip)) continue;
    for (const double time : even_times(clip.duration, frame_rate(clip))) {
      const source::Pose pose = pose_at(model, clip, time);
      for (const int joint : watched) {
        if (!are_close(pose.joints[joint], model.joints[joint].rest)) marked[joint] = false;
      }
    }
  }
}

/// The nodes with nothing but meshes on and below them, which they hold still.
std::vector<bool> find_mesh_nodes(const source::Model& model) {
  const std::size_t count = model.joints.size();
  std::vector<bool> is_rig = skinned_joints(model), holds_mesh(count), holds_rigid_mesh(count);
  for (const source::Mesh& mesh : model.meshes) {
    holds_mesh[mesh.joint] = true;
    if (mesh.skin < 0) holds_rigid_mesh[mesh.joint] = true;
  }
  std::vector<bool> is_still = is_rig;
  is_still.flip();
  unmark_moving(model, is_still);

  std::vector<bool> is_mesh_node(count);
  for (std::size_t joint = count; joint-- > 0;) {
    const source::Joint& own = model.joints[joint];
    const bool has_role =
        std::ranges::any_of(model.roles, [&](const auto& role) { return role.second == own.name; });
    const bool can_hand_on = !holds_rigid_mesh[joint] || (is_still[joint] && own.parent >= 0);
    is_mesh_node[joint] = holds_mesh[joint] && !is_rig[joint] && !has_role && can_hand_on;
    if (own.parent < 0) continue;
    if (!is_mesh_node[joint]) is_rig[own.parent] = true;
    if (holds_mesh[joint]) holds_mesh[own.parent] = true;
    if (holds_rigid_mesh[joint]) holds_rigid_mesh[own.parent] = true;
  }
  return is_mesh_node;
}

void transform_mesh(const glm::dmat4& matrix, source::Mesh& mesh) {
  const Matrix place = source::to_runtime(matrix);
  const glm::dmat3 basis(matrix);
  const double determinant = glm::determinant(basis);
  // At a mean scale of 1, so that offsets keep their share of a unit normal.
  const Matrix for_normals = source::to_runtime(
      glm::dmat4(std::isnormal(determinant)
                     ? glm::transpose(glm::inverse(basis)) * std::cbrt(std::abs(determinant))
                     : glm::dmat3(1)));
  for (Vec3& position : mesh.positions) position = transform_point(place, position);
  for (Vec3& normal : mesh.normals) normal = normalize(transform_vector(for_normals, normal));
  for (source::MorphTarget& target : mesh.morph_targets) {
    for (Vec3& offset : target.position_offsets) offset = transform_vector(place, offset);
    for (Vec3& offset : target.normal_offsets) offset = transform_vector(for_normals, offset);
  }
  for (std::size_t i = 0; determinant < 0 && i + 2 < mesh.indices.size(); i += 3) {
    std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
  }
}

/// The joints that stay, depth first, with siblings by name.
std::vector<int> sorted_order(const source::Model& model, const std::vector<bool>& left_out) {
  std::vector<std::vector<int>> children(model.joints.size() + 1);
  for (int joint = 0; joint < std::ssize(model.joints); ++joint) {
    if (!left_out[joint]) children[model.joints[joint].parent + 1].push_back(joint);
  }
  std::vector<int> order;
  for (std::vector<int> open{-1}; !open.empty();) {
    const int joint = open.back();
    open.pop_back();
    if (joint >= 0) order.push_back(joint);
    std::vector<int>& below = children[joint + 1];
    std::ranges::sort(below, std::greater(),
                      [&](int child) -> const std::string& { return model.joints[child].name; });
    open.insert(open.end(), below.begin(), below.end());
  }
  return order;
}

/// The first of a model's joints that is not as in another, if any.
const source::Joint* first_difference(const source::Model& model, const source::Model& other) {
  const auto [ours, theirs] =
      std::ranges::mismatch(model.joints, other.joints, [](const auto& a, const auto& b) {
        return a.name == b.name && a.parent == b.parent && are_close(a.rest, b.rest);
      });
  if (ours != model.joints.end()) return &*ours;
  return theirs != other.joints.end() ? &*theirs : nullptr;
}

bool shares_most_names(const source::Model& a, const source::Model& b) {
  Diagnostics unheard;
  const std::vector<int> matches = match_rigs(a, b, {}, unheard).joints;
  return 4 * std::ranges::count(matches, -1) < std::ssize(matches);
}

/// `all` holds the model's own morphs among others, which its clips leave at rest.
void widen_morphs(source::Model& model, const std::map<std::string, double>& all) {
  std::vector<source::Morph> morphs;
  morphs.reserve(all.size());
  for (const auto& [name, rest] : all) morphs.push_back({name, rest});
  const auto places = std::make_shared<std::vector<int>>();
  for (const source::Morph& own : model.morphs) {
    places->push_back(static_cast<int>(
        std::ranges::lower_bound(morphs, own.name, {}, &source::Morph::name) - morphs.begin()));
  }
  model.morphs = std::move(morphs);
  for (source::Mesh& mesh : model.meshes) {
    for (source::MorphTarget& target : mesh.morph_targets) target.morph = (*places)[target.morph];
  }
  for (source::Clip& clip : model.clips) {
    std::vector<double> unmoved = rest_pose(model).morphs;
    if (clip.additive) std::ranges::fill(unmoved, 0);
    clip.sample = [inner = std::move(clip.sample), places, unmoved](double time,
                                                                    source::Pose& pose) {
      pose.morphs.resize(places->size());
      inner(time, pose);
      const std::vector<double> own = std::exchange(pose.morphs, unmoved);
      for (std::size_t i = 0; i < own.size(); ++i) pose.morphs[(*places)[i]] = own[i];
    };
  }
}

}  // namespace

void reduce_to_rig(source::Model& model) {
  const std::vector<bool> is_mesh_node = find_mesh_nodes(model);
  const auto order = std::make_shared<const std::vector<int>>(sorted_order(model, is_mesh_node));
  const std::vector<int> new_index = invert_matches(*order, model.joints.size());
  for (source::Mesh& mesh : model.meshes) {
    for (; mesh.joint >= 0 && is_mesh_node[mesh.joint];
         mesh.joint = model.joints[mesh.joint].parent) {
      const source::Joint& node = model.joints[mesh.joint];
      if (mesh.name.empty()) mesh.name = node.name;
      if (mesh.skin < 0) transform_mesh(to_matrix(node.rest), mesh);
    }
    mesh.joint = mesh.joint < 0 ? 0 : new_index[mesh.joint];
  }
  for (source::Skin& skin : model.skins) {
    for (int& joint : skin.joints) joint = new_index[joint];
  }
  for (source::Clip& clip : model.clips) {
    for (int& joint : clip.animated_joints) joint = new_index[joint];
    std::erase(clip.animated_joints, -1);
    std::ranges::sort(clip.animated_joints);
    clip.sample = [inner = std::move(clip.sample), order, count = model.joints.size()](
                      double time, source::Pose& pose) {
      source::Pose whole{std::vector<source::Transform>(count), std::move(pose.morphs)};
      inner(time, whole);
      for (std::size_t i = 0; i < order->size(); ++i) pose.joints[i] = whole.joints[(*order)[i]];
      pose.morphs = std::move(whole.morphs);
    };
  }
  std::vector<source::Joint> joints;
  for (const int joint : *order) {
    int& parent = joints.emplace_back(model.joints[joint]).parent;
    if (parent >= 0) parent = new_index[parent];
  }
  model.joints = std::move(joints);
  model.shares_rig = true;
}

void unify_rigs(std::span<PreparedModel> models, Diagnostics& diagnostics) {
  std::vector<std::vector<source::Model*>> groups;
  for (PreparedModel& prepared : models) {
    if (!prepared.model.shares_rig) continue;
    source::Model& model = prepared.model;
    const auto group = std::ranges::find_if(groups, [&](const auto& each) {
      return first_difference(model, *each.front()) == nullptr;
    });
    if (group != groups.end()) {
      model.joints = group->front()->joints;
      group->push_back(&model);
      continue;
    }
    const auto similar = std::ranges::find_if(
        groups, [&](const auto& each) { return shares_most_names(model, *each.front()); });
    if (similar != groups.end()) {
      diagnostics.warning(
          "rig-not-shared", {model.file},
          fmt::format(R"(its rig differs from that of {} at "{}", so they share no clips)",
                      similar->front()->file, first_difference(model, *similar->front())->name),
          R"(Strip a joint that only one has. For other proportions, retarget the clips instead.)");
    }
    groups.push_back({&model});
  }
  for (const std::vector<source::Model*>& group : groups) {
    std::map<std::string, double> morphs;
    for (const source::Model* model : group) {
      for (const source::Morph& morph : model->morphs) morphs.emplace(morph.name, morph.rest);
    }
    if (group.size() == 1 || morphs.empty()) continue;
    for (source::Model* model : group) widen_morphs(*model, morphs);
  }
}

void borrow_clips(source::Model& model, std::span<const source::Model> models) {
  const std::uint64_t skeleton = skeleton_hash(model);
  for (const source::Model& other : models) {
    if (&other == &model || skeleton_hash(other) != skeleton) continue;
    for (const source::Clip& clip : other.clips) {
      if (std::ranges::count(model.clips, clip.name, &source::Clip::name) > 0) continue;
      model.clips.push_back(clip);
    }
  }
}

void drop_repeated_clips(std::span<PreparedModel> models) {
  struct Original {
    const PreparedModel* owner;
    std::size_t clip;
  };
  // Only the first of a name, which is the one that a model without its own is given.
  std::map<std::pair<std::uint64_t, std::string>, Original> originals;
  std::vector<PreparedModel*> by_name;
  for (PreparedModel& prepared : models) by_name.push_back(&prepared);
  std::ranges::sort(by_name, {}, [](const PreparedModel* each) { return each->model.name; });
  for (PreparedModel* prepared : by_name) {
    source::Model& model = prepared->model;
    const std::uint64_t skeleton = skeleton_hash(model);
    for (std::size_t i = 0; i < model.clips.size();) {
      const auto [entry, is_new] =
          originals.try_emplace({skeleton, model.clips[i].name}, Original{prepared, i});
      const auto& [owner, clip] = entry->second;
      if (is_new || !model.shares_rig ||
          clip_key(owner->model, owner->model.clips[clip], owner->settings[clip]) !=
              clip_key(model, model.clips[i], prepared->settings[i])) {
        ++i;
        continue;
      }
      model.clips.erase(model.clips.begin() + static_cast<std::ptrdiff_t>(i));
      prepared->settings.erase(prepared->settings.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

}  // namespace animkiln::importers
