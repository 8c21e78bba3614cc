#include "importers/process/bone_axes.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "importers/motion/reference_pose.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

using Matrices = std::vector<glm::dmat4>;

// In degrees. Two exports of one rig stand the same; two versions of a rig, alike.
constexpr double same_stance = 2, like_stance = 15, least_roll = 5, clear_roll = 30;

double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
  return glm::degrees(angle_between(a, b));
}

/// The pose that a skin was bound in, with `mesh` as the place of its mesh. Other joints rest.
Matrices bind_pose(const source::Model& model, const source::Skin& skin, const glm::dmat4& mesh) {
  std::vector<int> slots(model.joints.size(), -1);
  for (int slot = 0; slot < std::ssize(skin.joints); ++slot) slots[skin.joints[slot]] = slot;
  Matrices pose;
  for (const source::Joint& joint : model.joints) {
    const int slot = slots[pose.size()];
    const glm::dmat4 parent = joint.parent < 0 ? glm::dmat4(1) : pose[joint.parent];
    pose.push_back(slot < 0 ? parent * to_matrix(joint.rest)
                            : mesh * glm::inverse(skin.inverse_binds[slot]));
  }
  return pose;
}

struct KnownPose {
  Matrices matrices;
  bool is_bind = false;
};

/// The poses that a file knows, in model space. A skin does not say where its mesh was when it was
/// bound: that may be the origin, or wherever the topmost bone carries it at rest.
std::vector<KnownPose> known_poses(const source::Model& model) {
  const Matrices rest = source::model_matrices(model, source::rest_pose(model));
  const auto largest = std::max_element(model.skins.begin(), model.skins.end(),
                                        [](const source::Skin& a, const source::Skin& b) {
                                          return a.joints.size() < b.joints.size();
                                        });
  if (bind_matrices(model).empty()) return {{rest}};
  const auto top = std::min_element(largest->joints.begin(), largest->joints.end());
  const glm::dmat4 carried = rest[*top] * largest->inverse_binds[top - largest->joints.begin()];
  return {{bind_pose(model, *largest, glm::dmat4(1)), true},
          {bind_pose(model, *largest, carried), true},
          {rest}};
}

/// A joint whose parent is the same in both files.
struct Bone {
  int joint = 0, parent = 0;
  bool is_end = true;  ///< Rigs disagree about where an end joint lies, and no skin shows it.
};

/// A pose of each file in which their bones point most nearly the same ways.
struct Stance {
  const KnownPose *ours = nullptr, *theirs = nullptr;
  double degrees_off = 0;
};

class AxesComparer {
 public:
  AxesComparer(const source::Model& character, const source::Model& moves,
               const std::vector<int>& matches)
      : character_(character),
        moves_(moves),
        matches_(matches),
        our_poses_(known_poses(character)),
        their_poses_(known_poses(moves)) {
    find_bones();
  }

  BoneAxes compare() const {
    const std::optional<Stance> stance = best_stance();
    const std::vector<int> swung = parents_of_bones_off_by(60);
    if (swung.size() >= 3 && 2 * swung.size() >= bones_.size()) {
      return stance ? BoneAxes{turns_in(*stance)} : BoneAxes{{}, swung.front()};
    }
    const std::optional<int> rolled_fork = find_rolled_fork();
    if (!stance) return {{}, rolled_fork.value_or(-1)};

    std::vector<glm::dquat> turns = turns_in(*stance);
    const std::vector<int> rolled = turned_by(turns, least_roll);
    const std::vector<int> clearly_rolled = turned_by(turns, clear_roll);
    if (rolled_fork || are_quarter_turns(turns, clearly_rolled)) return {std::move(turns)};
    if (rolled.empty() || stance->degrees_off > same_stance) return {};
    // A rest pose may be any frame of a clip, in which a straight limb can be twisted. Such a twist
    // carries the joints below along, and a roll does not.
    const bool are_bind_poses = stance->ours->is_bind && stance->theirs->is_bind;
    if (are_bind_poses || is_undone_below(turns, rolled)) return {std::move(turns)};
    return {{}, clearly_rolled.size() > 1 ? clearly_rolled.front() : -1};
  }

 private:
  const glm::dvec3& our_offset(int joint) const { return character_.joints[joint].rest.position; }
  const glm::dvec3& their_offset(int joint) const {
    return moves_.joints[matches_[joint]].rest.position;
  }

  /// Leaves out stubs, whose directions are noise.
  void find_bones() {
    const Matrices& rest = our_poses_.back().matrices;
    double longest = 0;
    std::vector<bool> has_children(matches_.size());
    for (int joint = 0; joint < std::ssize(matches_); ++joint) {
      const int parent = character_.joints[joint].parent;
      if (matches_[joint] < 0 || parent < 0 || matches_[parent] < 0 ||
          moves_.joints[matches_[joint]].parent != matches_[parent]) {
        continue;
      }
      has_children[parent] = true;
      if (glm::length(our_offset(joint)) * glm::length(their_offset(joint)) <= 1e-8) continue;
      bones_.push_back({joint, parent});
      longest = std::max(longest, glm::distance(rest[joint][3], rest[parent][3]));
    }
    std::erase_if(bones_, [&](const Bone& bone) {
      return glm::distance(rest[bone.joint][3], rest[bone.parent][3]) < 0.01 * longest;
    });
    for (Bone& bone : bones_) bone.is_end = !has_children[bone.joint];
  }

  /// The joints that see a child in another direction in the two files, once for each such child.
  std::vector<int> parents_of_bones_off_by(double degrees) const {
    std::vector<int> parents;
    for (const Bone& bone : bones_) {
      if (degrees_between(our_offset(bone.joint), their_offset(bone.joint)) > degrees) {
        parents.push_back(bone.parent);
      }
    }
    return parents;
  }

  /// A joint with two children that lie as far apart in both files, but turned about it. No pose
  /// does that.
  std::optional<int> find_rolled_fork() const {
    std::vector<int> turned_child(matches_.size(), -1);
    for (const Bone& bone : bones_) {
      const int a = bone.joint, b = turned_child[bone.parent];
      if (bone.is_end || degrees_between(our_offset(a), their_offset(a)) < clear_roll) continue;
      turned_child[bone.parent] = a;
      if (b < 0) continue;
      const double ours = degrees_between(our_offset(a), our_offset(b));
      const double theirs = degrees_between(their_offset(a), their_offset(b));
      if (std::abs(ours - theirs) < same_stance) return bone.parent;
    }
    return std::nullopt;
  }

  glm::dvec3 our_bone(const Stance& stance, const Bone& bone) const {
    return stance.ours->matrices[bone.joint][3] - stance.ours->matrices[bone.parent][3];
  }
  glm::dvec3 their_bone(const Stance& stance, const Bone& bone) const {
    const Matrices& theirs = stance.theirs->matrices;
    return theirs[matches_[bone.joint]][3] - theirs[matches_[bone.parent]][3];
  }

  /// Bind poses come first, and win unless a later pair is clearly closer.
  std::optional<Stance> best_stance() const {
    const bool has_inner_bones = !std::ranges::all_of(bones_, &Bone::is_end);
    std::optional<Stance> best;
    for (const KnownPose& ours : our_poses_) {
      for (const KnownPose& theirs : their_poses_) {
        Stance stance{&ours, &theirs};
        bool is_alike = !bones_.empty();
        for (const Bone& bone : bones_) {
          const glm::dvec3 a = our_bone(stance, bone), b = their_bone(stance, bone);
          const double off = glm::length(a) * glm::length(b) > 0 ? degrees_between(a, b) : 180;
          if (bone.is_end && has_inner_bones) continue;
          is_alike = is_alike && off <= like_stance;
          stance.degrees_off = std::max(stance.degrees_off, off);
        }
        if (is_alike && (!best || stance.degrees_off < best->degrees_off - 1)) best = stance;
      }
    }
    return best;
  }

  std::vector<glm::dquat> turns_in(const Stance& stance) const {
    // What is left of the difference in pose belongs to no axis. A fork's bones do not tell it.
    std::vector<glm::dquat> swings(matches_.size(), no_rotation);
    std::vector<int> bone_counts(matches_.size());
    for (const Bone& bone : bones_) {
      const bool tells = ++bone_counts[bone.parent] == 1 && !bone.is_end;
      swings[bone.parent] =
          tells ? shortest_arc(our_bone(stance, bone), their_bone(stance, bone)) : no_rotation;
    }
    std::vector<glm::dquat> turns(matches_.size(), no_rotation);
    for (std::size_t joint = 0; joint < turns.size(); ++joint) {
      if (matches_[joint] < 0) continue;
      const glm::dmat4& theirs = stance.theirs->matrices[matches_[joint]];
      turns[joint] = glm::conjugate(source::to_transform(theirs).rotation) * swings[joint] *
                     source::to_transform(stance.ours->matrices[joint]).rotation;
    }
    return turns;
  }

  /// The joints that start a bone and turn by more than some degrees, in rising order.
  std::vector<int> turned_by(const std::vector<glm::dquat>& turns, double degrees) const {
    std::vector<int> joints;
    for (const Bone& bone : bones_) {
      if (glm::degrees(angle_between(turns[bone.parent], no_rotation)) > degrees) {
        joints.push_back(bone.parent);
      }
    }
    std::ranges::sort(joints);
    joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
    return joints;
  }

  /// Whether most bones are rolled by whole quarter turns, as an exporter's other convention does.
  bool are_quarter_turns(const std::vector<glm::dquat>& turns,
                         const std::vector<int>& joints) const {
    const auto count = std::ranges::count_if(joints, [&](int joint) {
      const double degrees = glm::degrees(angle_between(turns[joint], no_rotation));
      return std::abs(std::remainder(degrees, 90)) < same_stance;
    });
    return count >= 3 && 2 * count >= std::ssize(bones_);
  }

  bool is_undone_below(const std::vector<glm::dquat>& turns, const std::vector<int>& rolled) const {
    return std::ranges::any_of(bones_, [&](const Bone& bone) {
      return std::ranges::binary_search(rolled, bone.parent) &&
             glm::degrees(angle_between(turns[bone.joint], no_rotation)) < 0.5;
    });
  }

  const source::Model& character_;
  const source::Model& moves_;
  const std::vector<int>& matches_;
  std::vector<KnownPose> our_poses_, their_poses_;
  std::vector<Bone> bones_;
};

}  // namespace

BoneAxes compare_bone_axes(const source::Model& character, const source::Model& moves,
                           const std::vector<int>& matches) {
  return AxesComparer(character, moves, matches).compare();
}

}  // namespace animkiln::importers
