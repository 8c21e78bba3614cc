#include <fmt/core.h>

#include <algorithm>

#include "importers/gltf/materials.h"
#include "importers/gltf/primitive.h"
#include "importers/gltf/scene.h"
#include "importers/gltf/visibility.h"
#include "importers/process/select_joints.h"

namespace animkiln::importers::gltf {
namespace {

class MeshReader {
 public:
  MeshReader(Document& document, Accessors& accessors, Scene& scene)
      : document_(document),
        accessors_(accessors),
        scene_(scene),
        meshes_(document["meshes"].items()),
        materials_(document, accessors, scene.model) {}

  void read_node(int joint) {
    const Json& node = scene_.nodes[scene_.node_of_joint[joint]];
    if (!node["mesh"]) return;
    const std::string& name = scene_.model.joints[joint].name;
    const std::string mesh_subject = subject("mesh", name);
    if (node["extensions"]["EXT_mesh_gpu_instancing"]) {
      document_.warn("mesh-skipped", mesh_subject, "only one of the mesh's GPU instances is kept",
                     "Export without instancing.");
    }
    std::vector<Json> primitives;
    document_.attempt(mesh_subject,
                      [&] { primitives = node["mesh"].among(meshes_)["primitives"].items(); });
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      document_.spend(node, 16 * (sizeof(source::Mesh) + name.size()));
      document_.attempt(mesh_subject, [&] {
        std::optional<source::Mesh> mesh =
            decode(primitives[i], static_cast<bool>(node["skin"]), mesh_subject);
        if (!mesh) return;
        mesh->name = primitives.size() == 1 ? name : fmt::format("{}/{}", name, i);
        document_.tolerate(mesh_subject, "the rest of its material is left out",
                           [&] { materials_.read(primitives[i], *mesh); });
        attach(node, joint, *mesh);
        scene_.model.meshes.push_back(*std::move(mesh));
      });
    }
  }

 private:
  std::optional<source::Mesh> decode(const Json& primitive, bool has_skin,
                                     const std::string& mesh_subject) {
    try {
      return read_primitive(document_, accessors_, primitive, has_skin, mesh_subject);
    } catch (const Refusal& refusal) {
      if (refusal.diagnostic.code != undecodable) throw;
      document_.warn("mesh-skipped", mesh_subject,
                     "the mesh is left out: " + refusal.diagnostic.message,
                     "Export it as triangles, uncompressed or packed by `gltfpack -cc`. The rest "
                     "of the model is baked.");
      document_.spend(primitive, 1 << 18);  // a path is slow to work out, so bound their number
      return std::nullopt;
    }
  }

  /// Ties a primitive to its node's joint, morph weights and skin.
  void attach(const Json& node, int joint, source::Mesh& mesh) const {
    mesh.joint = joint;
    const auto morphs = scene_.morphs_of_joint[joint];
    if (morphs.count == 0) mesh.morph_targets.clear();
    for (auto& target : mesh.morph_targets) target.morph += static_cast<int>(morphs.first);

    const std::vector<source::Skin>& skins = scene_.model.skins;
    const int skin = node["skin"] ? static_cast<int>(node["skin"].index(skins.size())) : -1;
    if (skin < 0 || mesh.influences == 0 || skins[skin].joints.empty()) {
      mesh.influences = 0;
      mesh.bones = {};
      mesh.weights = {};
      return;
    }
    mesh.skin = skin;
    const std::size_t highest = *std::max_element(mesh.bones.begin(), mesh.bones.end());
    if (highest >= skins[skin].joints.size()) {
      node.fail("index-out-of-range",
                fmt::format("has a mesh weighted to joint {}, out of range for a skin of {}",
                            highest, skins[skin].joints.size()));
    }
  }

  Document& document_;
  Accessors& accessors_;
  Scene& scene_;
  std::vector<Json> meshes_;
  MaterialReader materials_;
};

}  // namespace

void read_meshes(Document& document, Accessors& accessors, Scene& scene) {
  MeshReader reader(document, accessors, scene);
  for (int joint = 0; joint < std::ssize(scene.model.joints); ++joint) reader.read_node(joint);
  set_mesh_visibility(document, scene);
  make_names_unique(scene.model.meshes, "mesh", document.context().file,
                    document.context().diagnostics);
}

}  // namespace animkiln::importers::gltf
