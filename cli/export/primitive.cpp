#include "cli/export/primitive.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "samples/viewer/stage/vertices.h"

namespace animkiln::exporter {
namespace {

using preview::read_vertices;

constexpr int vertex_data = TINYGLTF_TARGET_ARRAY_BUFFER;

/// glTF allows a bone only once in a vertex, and wants the weights to sum to 1 exactly.
void tidy_influences(std::span<float> bones, std::span<float> weights) {
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const auto first = static_cast<std::size_t>(std::ranges::find(bones, bones[i]) - bones.begin());
    if (first < i) weights[first] += std::exchange(weights[i], 0);
  }
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight = sum > 0 ? weight / sum : 0;
  if (!(sum > 0)) weights[0] = 1;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (weights[i] == 0) bones[i] = 0;
  }
}

void add_influences(GltfFile& file, const Mesh& mesh, tinygltf::Primitive& primitive) {
  std::vector<float> bones = read_vertices<float>(mesh, MeshAttribute::bones);
  std::vector<float> weights = read_vertices<float>(mesh, MeshAttribute::weights);
  const std::size_t each = mesh.influences();
  for (std::size_t i = 0; i < bones.size(); i += each)
    tidy_influences({&bones[i], each}, {&weights[i], each});
  for (std::size_t set = 0; set < each / 4; ++set) {
    std::vector<std::uint16_t> four_bones;
    std::vector<float> four_weights;
    for (std::size_t i = 0; i < bones.size(); ++i) {
      if (i % each / 4 != set) continue;
      four_bones.push_back(static_cast<std::uint16_t>(bones[i]));
      four_weights.push_back(weights[i]);
    }
    primitive.attributes["JOINTS_" + std::to_string(set)] =
        file.add_accessor(std::as_bytes(std::span(four_bones)),
                          TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_VEC4, vertex_data);
    primitive.attributes["WEIGHTS_" + std::to_string(set)] =
        file.add_floats(four_weights, TINYGLTF_TYPE_VEC4, vertex_data);
  }
}

void add_targets(GltfFile& file, const Mesh& mesh, std::span<const std::size_t> morphs,
                 tinygltf::Primitive& primitive) {
  std::map<std::size_t, MorphTarget> targets;
  bool bends_normals = false;
  for (std::size_t i = 0; i < mesh.morph_target_count(); ++i) {
    const MorphTarget target = mesh.morph_target(i);
    targets[target.morph] = target;
    bends_normals |= !target.normal_offsets.empty() && primitive.attributes.contains("NORMAL");
  }
  for (const std::size_t morph : morphs) {
    const MorphTarget& target = targets[morph];
    const auto add = [&](std::span<const Vec3> offsets) {
      return file.add_sparse_vectors(mesh.vertex_count(), target.vertices.first(offsets.size()),
                                     as_floats(offsets));
    };
    auto& added = primitive.targets.emplace_back();
    added["POSITION"] = add(target.position_offsets);
    if (bends_normals) added["NORMAL"] = add(target.normal_offsets);
  }
}

}  // namespace

tinygltf::Primitive add_primitive(GltfFile& file, const Mesh& mesh,
                                  std::span<const std::size_t> morphs) {
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  const auto add = [&](const char* name, MeshAttribute attribute, int type, void (*tidy)(float*)) {
    std::vector<float> numbers = read_vertices<float>(mesh, attribute);
    if (numbers.empty()) return;
    for (std::size_t i = 0; tidy != nullptr && i < numbers.size();
         i += tinygltf::GetNumComponentsInType(type))
      tidy(&numbers[i]);
    primitive.attributes[name] = file.add_floats(numbers, type, vertex_data);
  };
  static constexpr auto to_unit_length = [](float* v) {
    const Vec3 unit = normalize(Vec3{v[0], v[1], v[2]}, {0, 1, 0});
    std::ranges::copy(std::array{unit.x, unit.y, unit.z}, v);
  };
  add("POSITION", MeshAttribute::position, TINYGLTF_TYPE_VEC3, nullptr);
  add("NORMAL", MeshAttribute::normal, TINYGLTF_TYPE_VEC3, to_unit_length);
  add("TEXCOORD_0", MeshAttribute::uv, TINYGLTF_TYPE_VEC2, nullptr);
  add("COLOR_0", MeshAttribute::color, TINYGLTF_TYPE_VEC4, [](float* color) {
    for (float& channel : std::span(color, 4)) channel = std::clamp(channel, 0.0F, 1.0F);
  });
  add("TANGENT", MeshAttribute::tangent, TINYGLTF_TYPE_VEC4, [](float* tangent) {
    to_unit_length(tangent);
    tangent[3] = tangent[3] < 0 ? -1 : 1;
  });
  if (mesh.skin()) add_influences(file, mesh, primitive);
  add_targets(file, mesh, morphs, primitive);
  const std::vector<std::uint32_t> indices = preview::read_indices(mesh);
  primitive.indices =
      file.add_accessor(std::as_bytes(std::span(indices)), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                        TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  return primitive;
}

}  // namespace animkiln::exporter
