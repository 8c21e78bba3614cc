#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

/// Two unit squares side by side in the XY plane. Points 1 and 4 are shared.
FbxRecord& add_strip(FbxFile& file, const FbxRecord& holder) {
  return file.geometry(holder, {0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 1, 1, 0, 2, 1, 0},
                       {{0, 1, 4, 3}, {1, 2, 5, 4}});
}

FbxRecord& add_layer(FbxRecord& geometry, const char* kind, const char* mapping,
                     const char* reference) {
  FbxRecord& layer = geometry.add(std::string("LayerElement") + kind);
  layer.add("MappingInformationType", {mapping});
  layer.add("ReferenceInformationType", {reference});
  return layer;
}

/// Each triangle's area, negative if it faces -Z.
std::vector<float> areas(const source::Mesh& mesh) {
  std::vector<float> result;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return mesh.positions[mesh.indices[i + k]]; };
    result.push_back(cross(corner(1) - corner(0), corner(2) - corner(0)).z / 2);
  }
  return result;
}

/// Where the vertex that starts at `origin` is, with its morphs and skin applied.
Vec3 deformed(const Imported& imported, Vec3 origin, double time) {
  const source::Mesh& mesh = imported.model.meshes.at(0);
  std::uint32_t vertex = 0;
  while (distance(mesh.positions.at(vertex), origin) > 1e-5) ++vertex;
  const source::Pose pose = imported.pose(time);
  for (const source::MorphTarget& target : mesh.morph_targets) {
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      if (target.vertices[i] != vertex) continue;
      origin += target.position_offsets[i] * static_cast<float>(pose.morphs[target.morph]);
    }
  }
  if (mesh.skin < 0) return origin;
  const std::vector<glm::dmat4> matrices = source::model_matrices(imported.model, pose);
  const source::Skin& skin = imported.model.skins[mesh.skin];
  glm::dvec4 sum(0);
  for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
    sum += matrices[skin.joints[mesh.bones[i]]] * skin.inverse_binds[mesh.bones[i]] *
           glm::dvec4(origin.x, origin.y, origin.z, 1) * double{mesh.weights[i]};
  }
  return source::to_runtime(glm::dvec3(sum));
}

TEST_CASE("fbx mesh: a concave polygon is filled inside its outline, from any first corner") {
  for (int first = 0; first < 8; ++first) {
    std::vector<int> outline(8);
    for (int i = 0; i < 8; ++i) outline[i] = (first + i) % 8;
    FbxFile file;
    file.geometry(file.node("u", nullptr, "Mesh"),
                  {0, 0, 0, 3, 0, 0, 3, 3, 0, 2, 3, 0, 2, 1, 0, 1, 1, 0, 1, 3, 0, 0, 3, 0},
                  {outline});
    float total = 0;
    for (const float area : areas(import_bytes(file.bytes(Encoding::binary)).model.meshes.at(0))) {
      CHECK(area >= 0);
      total += area;
    }
    CHECK(total == Approx(7));
  }
}

TEST_CASE("fbx mesh: every mapping, direct and indexed") {
  struct Case {
    const char* mapping;
    std::size_t entries, vertices;
  };
  for (const Case& each : {Case{"ByPolygonVertex", 8, 8}, Case{"ByVertice", 6, 6},
                           Case{"ByPolygon", 2, 8}, Case{"AllSame", 1, 6}}) {
    for (const bool indexed : {false, true}) {
      // Entry i holds i, or with indices counts down.
      std::vector<double> uvs, indices;
      for (std::size_t i = 0; i < each.entries; ++i) {
        uvs.insert(uvs.end(), {static_cast<double>(i), 0.25});
        indices.push_back(static_cast<double>(each.entries - 1 - i));
      }
      FbxFile file;
      add_layer(add_strip(file, file.node("m", nullptr, "Mesh")), "UV", each.mapping,
                indexed ? "IndexToDirect" : "Direct")
          .array("UV", 'd', uvs)
          .array("UVIndex", 'i', indices);
      const source::Mesh mesh = import_bytes(file.bytes(Encoding::ascii)).model.meshes.at(0);
      REQUIRE(mesh.uvs.size() == each.vertices);
      REQUIRE(mesh.positions[0] == Vec3{});
      CHECK(mesh.uvs[0] == Vec2{indexed ? static_cast<float>(each.entries - 1) : 0, 0.75F});
    }
  }
}

TEST_CASE("fbx mesh: each material gets its polygons, and each instance its own materials") {
  FbxFile file;
  const FbxRecord& first = file.node("first", nullptr, "Mesh");
  const FbxRecord& second = file.node("second", nullptr, "Mesh");
  FbxRecord& geometry = add_strip(file, first);
  file.connect(geometry, &second);
  add_layer(geometry, "Material", "ByPolygon", "IndexToDirect").array("Materials", 'i', {1, 0});
  file.part(first, "Material", "red", "")
      .set("DiffuseColor", {1, 0, 0})
      .set("DiffuseFactor", {0.5});
  file.part(first, "Material", "plain", "");
  file.part(second, "Material", "only", "");

  const std::vector<source::Mesh> meshes = import_both_ways(file).model.meshes;
  REQUIRE(meshes.size() == 3);
  CHECK(meshes[0].material.compare("red") == 0);
  CHECK(meshes[0].color == Color{0.5F, 0, 0, 1});
  CHECK(meshes[0].positions[0] == Vec3{1, 0, 0});
  CHECK(meshes[1].indices.size() == 6);
  CHECK(meshes[2].joint == 1);
  CHECK(meshes[2].indices.size() == 12);
}

TEST_CASE("fbx mesh: a geometric transform moves the mesh alone, and a mirror keeps its front") {
  FbxFile file;
  const FbxRecord& holder = file.node("m", nullptr, "Mesh")
                                .set("GeometricTranslation", {0, 0, 5})
                                .set("GeometricScaling", {-1, 1, 1});
  file.node("child", &holder);
  add_layer(add_strip(file, holder), "Normal", "AllSame", "Direct")
      .array("Normals", 'd', {3, 0, 4});
  const Imported imported = import_both_ways(file);
  const source::Mesh& mesh = imported.model.meshes.at(0);
  CHECK(imported.point("child") == Vec3{});
  CHECK(deformed(imported, {-2, 1, 5}, -1) == Vec3{-2, 1, 5});
  CHECK(mesh.normals[0] == near(Vec3{-0.6F, 0, 0.8F}));
  for (const float area : areas(mesh)) CHECK(area == Approx(0.5));
}

TEST_CASE("fbx skin: bone, cluster and geometric transform, in centimetres") {
  FbxFile file;
  file.root["GlobalSettings"].set("UnitScaleFactor", {1});
  const FbxRecord& holder = file.node("m", nullptr, "Mesh")
                                .set("Lcl Translation", {0, 0, 70})
                                .set("GeometricScaling", {100, 100, 100});
  const FbxRecord& geometry = add_strip(file, holder);
  const FbxRecord& bone = file.node("bone").set("Lcl Translation", {100, 0, 0});
  const FbxRecord& other = file.node("other", nullptr, "Null");
  FbxRecord& cluster =
      file.part(file.part(geometry, "Deformer", "", "Skin"), "Deformer", "", "Cluster");
  cluster.array("Indexes", 'i', {2, 5}).array("Weights", 'd', {1, 0.5});
  cluster.array("Transform", 'd', {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -100, 0, 0, 1});
  file.connect(bone, &cluster);
  // A second skin, whose cluster has only the matrix of its link.
  FbxRecord& bare =
      file.part(file.part(geometry, "Deformer", "", "Skin"), "Deformer", "", "Cluster");
  bare.array("Indexes", 'i', {5}).array("Weights", 'd', {0.5});
  bare.array("TransformLink", 'd', {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 70, 1});
  file.connect(other, &bare);
  file.take("bend", 0, 1);
  file.animate(bone, "Lcl Rotation", "Z", {{0, 0}, {1, 90}});

  const Imported imported = import_both_ways(file);
  CHECK(deformed(imported, {2, 0, 0}, 0) == near(Vec3{2, 0, 0}));
  CHECK(deformed(imported, {2, 0, 0}, 1) == near(Vec3{1, 1, 0}));
  CHECK(deformed(imported, {2, 1, 0}, 1) == near(Vec3{1, 1, 0}));
  // A vertex without weights stays with the mesh's node.
  CHECK(deformed(imported, {1, 0, 0}, 1) == near(Vec3{1, 0, 0.7F}));
  CHECK(imported.reports("unsupported-skin", "several skins"));
}

TEST_CASE("fbx skin: normals come out in the bind pose, whichever pose they were saved in") {
  // The strip was bound facing +Z, and is saved with its bone turned so that it faces +X.
  for (const std::vector<double>& saved : {std::vector<double>{0, 0, 1}, {1, 0, 0}}) {
    FbxFile file;
    FbxRecord& geometry = add_strip(file, file.node("m", nullptr, "Mesh"));
    add_layer(geometry, "Normal", "AllSame", "Direct").array("Normals", 'd', saved);
    FbxRecord& cluster =
        file.part(file.part(geometry, "Deformer", "", "Skin"), "Deformer", "", "Cluster");
    cluster.array("Indexes", 'i', {0, 1, 2, 3, 4, 5}).array("Weights", 'd', {1, 1, 1, 1, 1, 1});
    cluster.array("Transform", 'd', {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    file.connect(file.node("bone").set("Lcl Rotation", {0, 90, 0}), &cluster);
    const source::Mesh mesh = import_both_ways(file).model.meshes.at(0);
    CHECK(mesh.normals.at(0) == near(Vec3{0, 0, 1}));
  }
}

/// A face whose one channel runs from -50 to 150 percent in 2 s.
FbxRecord& add_channel(FbxFile& file) {
  const FbxRecord& geometry = add_strip(file, file.node("face", nullptr, "Mesh"));
  FbxRecord& channel = file.part(file.part(geometry, "Deformer", "shapes", "BlendShape"),
                                 "Deformer", "shapes.smile", "BlendShapeChannel");
  file.take("talk", 0, 2);
  file.animate(channel, "DeformPercent", "DeformPercent", {{0, -50}, {2, 150}});
  return channel.set("DeformPercent", {25});
}

TEST_CASE("fbx morphs: a weight is named by its shape, and is DeformPercent over 100") {
  FbxFile file;
  file.part(add_channel(file), "Geometry", "smile", "Shape")
      .array("Indexes", 'i', {4})
      .array("Vertices", 'd', {0, 0, 2});
  const Imported imported = import_both_ways(file);
  REQUIRE(imported.model.morphs.size() == 1);
  CHECK(imported.model.morphs[0].name.compare("face/smile") == 0);
  CHECK(imported.model.morphs[0].rest == 0.25);
  CHECK(imported.pose(1).morphs[0] == Approx(0.5));
  CHECK(deformed(imported, {1, 1, 0}, 1) == near(Vec3{1, 1, 1}));
}

TEST_CASE("fbx morphs: a vertex passes through an in-between, and goes straight on past the ends") {
  FbxFile file;
  const FbxRecord& channel = add_channel(file).array("FullWeights", 'd', {50, 100});
  file.part(channel, "Geometry", "half", "Shape")
      .array("Indexes", 'i', {0})
      .array("Vertices", 'd', {1, 0, 0});
  file.part(channel, "Geometry", "full", "Shape")
      .array("Indexes", 'i', {0})
      .array("Vertices", 'd', {0, 2, 0});
  const Imported imported = import_both_ways(file);
  CHECK(imported.model.morphs[0].name.compare("face/full") == 0);
  CHECK(deformed(imported, {}, 0) == near(Vec3{-1, 0, 0}));
  CHECK(deformed(imported, {}, 1) == near(Vec3{1, 0, 0}));
  CHECK(deformed(imported, {}, 1.25) == near(Vec3{0.5F, 1, 0}));
  CHECK(deformed(imported, {}, 1.5) == near(Vec3{0, 2, 0}));
  CHECK(deformed(imported, {}, 2) == near(Vec3{-1, 4, 0}));
}

TEST_CASE("fbx morphs: version 7100 keeps them inside the geometry") {
  FbxFile file;
  file.version = 7100;
  FbxRecord& geometry = add_strip(file, file.node("face", nullptr, "Mesh")).set("blink", {40});
  geometry.add("Shape", {"blink"}).array("Indexes", 'i', {0}).array("Vertices", 'd', {0, 0, 1});
  file.take("take", 0, 1);
  file.animate(geometry, "blink", "blink", {{0, 0}, {1, 100}});
  const Imported imported = import_both_ways(file);
  CHECK(imported.model.morphs.at(0).name.compare("face/blink") == 0);
  CHECK(imported.model.morphs[0].rest == 0.4);
  CHECK(deformed(imported, {}, 0.75) == near(Vec3{0, 0, 0.75F}));
}

TEST_CASE("fbx mesh: every index that is out of range is reported") {
  FbxFile file;
  file.geometry(file.node("torn", nullptr, "Mesh"), {0, 0, 0}, {{0, 1, 2}});
  file.part(add_channel(file), "Geometry", "smile", "Shape")
      .array("Indexes", 'i', {6})
      .array("Vertices", 'd', {0, 0, 1});
  const FbxRecord& skin =
      file.part(add_strip(file, file.node("body", nullptr, "Mesh")), "Deformer", "", "Skin");
  file.connect(file.node("bone"), &file.part(skin, "Deformer", "", "Cluster")
                                       .array("Indexes", 'i', {-1})
                                       .array("Weights", 'd', {1}));
  file.part(skin, "Deformer", "", "Cluster").array("Indexes", 'i', {0}).array("Weights", 'd', {1});
  const Imported imported = import_both_ways(file);
  CHECK(imported.reports("index-out-of-range", "mesh \"torn\""));
  CHECK(imported.reports("index-out-of-range", "blend shape \"smile\""));
  CHECK(imported.reports("index-out-of-range", "bone \"bone\""));
  CHECK(imported.reports("broken-skin"));
}

TEST_CASE("fbx mesh: visibility and the levels of an LOD group are inherited") {
  FbxFile file;
  const auto mesh = [&](const std::string& name, const FbxRecord& parent) -> FbxRecord& {
    FbxRecord& node = file.node(name, &parent, "Mesh");
    add_strip(file, node);
    return node;
  };
  const FbxRecord& group = file.node("group", nullptr, "Null");
  file.part(group, "NodeAttribute", "", "LodGroup");
  mesh("near", group);
  file.node("empty", &group, "Null");
  mesh("far", file.node("parts", &group, "Null"));
  const FbxRecord& off = file.node("off", nullptr, "Null").set("Visibility", {0});
  mesh("hidden", off);
  mesh("shown", off).set("Visibility Inheritance", {0});
  const Imported imported = import_both_ways(file);
  std::string found;
  for (const source::Mesh& read : imported.model.meshes) {
    found += read.name + std::to_string(read.lod) + (read.visible ? "+" : "-");
  }
  CHECK(found == "near0+far2+hidden0-shown0+");
}

}  // namespace
}  // namespace animkiln::test
