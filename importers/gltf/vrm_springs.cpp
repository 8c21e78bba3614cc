#include <algorithm>
#include <set>

#include "importers/gltf/vrm.h"
#include "importers/source/springs.h"

namespace animkiln::importers::gltf {
namespace {

using Shape = source::SpringCollider::Shape;

class SpringReader {
 public:
  SpringReader(Document& document, Scene& scene)
      : document_(document), scene_(scene), model_(scene.model) {}

  void read_version_1(const Json& springs) {
    for (const Json& collider : springs["colliders"].items()) add_collider(collider);
    for (const Json& group : springs["colliderGroups"].items()) {
      std::vector<int>& members = groups_.emplace_back();
      for (const Json& member : group["colliders"].items())
        members.push_back(static_cast<int>(member.index(model_.spring_colliders.size())));
    }
    for (const Json& spring : springs["springs"].items()) {
      source::SpringBone bone = shared_settings(spring);
      const std::vector<Json> joints = spring["joints"].items();
      for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
        bone.joint = joint_name(joints[i]["node"]);
        bone.tail_joint = joint_name(joints[i + 1]["node"]);
        read_forces(joints[i], "stiffness", vector_of(joints[i]["gravityDir"], {0, -1, 0}), bone);
        spend(spring, 1, bone);
        model_.springs.push_back(bone);
      }
    }
  }

  void read_version_0(const Json& springs) {
    for (const Json& group : springs["colliderGroups"].items()) {
      std::vector<int>& members = groups_.emplace_back();
      if (group["node"].number(-1) < 0) continue;
      for (const Json& collider : group["colliders"].items()) {
        const Vec3 offset = object_vector(collider["offset"], {}) * Vec3{1, 1, -1};
        members.push_back(static_cast<int>(model_.spring_colliders.size()));
        model_.spring_colliders.push_back({joint_name(group["node"]), Shape::capsule, offset,
                                           offset, amount(collider["radius"], 0)});
      }
    }
    for (const Json& group : springs["boneGroups"].items()) {
      source::SpringBone bone = shared_settings(group);
      // The format spells it so.
      read_forces(group, "stiffiness", object_vector(group["gravityDir"], {0, -1, 0}), bone);
      for (const Json& root : group["bones"].items()) {
        if (root.number(-1) < 0) continue;
        joint_name(root);
        spend(group, model_.joints.size(), bone);
        const std::size_t before = model_.springs.size();
        source::add_spring_tree(model_, scene_.joint(root), bone, source::leaf_tail);
        document_.refund((model_.joints.size() + before - model_.springs.size()) * bytes_of(bone));
      }
    }
  }

 private:
  static float real(const Json& json, double fallback) {
    const double value = json.number(fallback);
    if (!(std::abs(value) < 1e9)) json.fail("damaged-file", "is out of range");
    return static_cast<float>(value);
  }
  static float amount(const Json& json, double fallback) {
    return std::max(real(json, fallback), 0.0F);
  }

  static Vec3 vector_of(const Json& json, glm::dvec3 value) {
    json.numbers({&value.x, 3});
    if (!(glm::length(value) < 1e9)) json.fail("damaged-file", "is out of range");
    return source::to_runtime(value);
  }
  static Vec3 object_vector(const Json& json, Vec3 fallback) {
    return json ? Vec3{real(json["x"], 0), real(json["y"], 0), real(json["z"], 0)} : fallback;
  }

  static void read_forces(const Json& json, const char* stiffness, Vec3 down,
                          source::SpringBone& bone) {
    bone.stiffness = amount(json[stiffness], 1);
    bone.drag = std::min(amount(json["dragForce"], 0.5), 1.0F);
    bone.gravity = down * real(json["gravityPower"], 0);
    bone.radius = amount(json["hitRadius"], 0);
  }

  static std::uint64_t bytes_of(const source::SpringBone& bone) {
    return sizeof bone + bone.colliders.size() * sizeof(int);
  }
  void spend(const Json& cause, std::size_t count, const source::SpringBone& bone) {
    document_.spend(cause, count * bytes_of(bone));
  }

  std::string joint_name(const Json& node) const {
    const int joint = scene_.joint(node);
    if (joint < 0) node.fail("damaged-file", "names a node that is no joint");
    return model_.joints[joint].name;
  }

  source::SpringBone shared_settings(const Json& spring) const {
    source::SpringBone bone;
    if (spring["center"].number(-1) >= 0) bone.center = joint_name(spring["center"]);
    std::set<int> seen;
    for (const Json& group : spring["colliderGroups"].items()) {
      for (const int collider : groups_[group.index(groups_.size())]) {
        if (seen.insert(collider).second) bone.colliders.push_back(collider);
      }
    }
    return bone;
  }

  void add_collider(const Json& json) {
    const Json extended =
        json.find("extensions").find("VRMC_springBone_extended_collider").find("shape");
    const Json shapes = extended ? extended : json["shape"];
    const Json plane = shapes["plane"], capsule = shapes["capsule"];
    const Json shape = plane ? plane : capsule ? capsule : shapes["sphere"];
    source::SpringCollider collider{
        joint_name(json["node"]), shape["inside"].flag() ? Shape::inside_capsule : Shape::capsule};
    collider.a = vector_of(shape["offset"], {0, 0, 0});
    collider.b = capsule ? vector_of(shape["tail"], {0, 0, 0}) : collider.a;
    collider.radius = amount(shape["radius"], 0);
    if (plane) {
      collider.shape = Shape::plane;
      collider.b = normalize(vector_of(shape["normal"], {0, 0, 1}), {0, 0, 1});
    }
    model_.spring_colliders.push_back(std::move(collider));
  }

  Document& document_;
  const Scene& scene_;
  source::Model& model_;
  std::vector<std::vector<int>> groups_;
};

}  // namespace

void read_vrm_springs(Document& document, Scene& scene) {
  const Json extensions = document.root().find("extensions");
  const bool is_read = document.tolerate({}, "the model has no spring bones", [&] {
    SpringReader reader(document, scene);
    if (const Json springs = extensions.find("VRMC_springBone"))
      return reader.read_version_1(springs);
    if (const Json springs = extensions.find("VRM").find("secondaryAnimation"))
      reader.read_version_0(springs);
  });
  if (is_read) return;
  scene.model.springs.clear();
  scene.model.spring_colliders.clear();
}

}  // namespace animkiln::importers::gltf
