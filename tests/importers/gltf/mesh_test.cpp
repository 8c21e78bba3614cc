#include <meshoptimizer.h>

#include <cmath>
#include <cstdint>

#include "importers/check/check_model.h"
#include "importers/gltf/uri.h"
#include "tests/importers/gltf/fixture.h"
#include "tests/importers/loaded_model.h"

namespace animkiln::test {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Accessor 0 has five positions.
GltfFixture with_positions() {
  GltfFixture file;
  file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0});
  return file;
}

LoadedModel load_primitive(const GltfFixture& file, const std::string& primitive,
                           const std::string& rest = "'nodes':[{'name':'body','mesh':0}]") {
  return load_bytes(file.gltf("'meshes':[{'primitives':[{" + primitive + "}]}]," + rest));
}

const source::Mesh& only_mesh(const LoadedModel& read) {
  REQUIRE(read.model().meshes.size() == 1);
  return read.model().meshes[0];
}

TEST_CASE("gltf: lists, strips and fans become triangles, with or without indices") {
  GltfFixture file = with_positions();
  const auto triangles = [&](const std::string& more) {
    return only_mesh(load_primitive(file, "'attributes':{'POSITION':0}" + more)).indices;
  };
  CHECK(triangles("") == Indices{0, 1, 2});
  CHECK(triangles(",'mode':5") == Indices{0, 1, 2, 1, 3, 2, 2, 3, 4});
  CHECK(triangles(",'mode':6") == Indices{0, 1, 2, 0, 2, 3, 0, 3, 4});
  CHECK(
      triangles(",'indices':" + file.integers("SCALAR", 5121, bytes_of<std::uint8_t>({4, 3, 2}))) ==
      Indices{4, 3, 2});
  CHECK(triangles(",'mode':5,'indices':" +
                  file.integers("SCALAR", 5125, bytes_of(Indices{0, 1, 2, 2}))) ==
        Indices{0, 1, 2});

  const unsigned list[] = {0, 1, 2};
  std::string packed(meshopt_encodeIndexBufferBound(3, 5), '\0');
  packed.resize(meshopt_encodeIndexBuffer(reinterpret_cast<unsigned char*>(packed.data()),
                                          packed.size(), list, 3));
  const std::string view = file.meshopt_view(packed, "'mode':'TRIANGLES','count':3,'byteStride':2");
  CHECK(triangles(",'indices':" +
                  file.accessor("'type':'SCALAR','componentType':5123,'count':3,'bufferView':" +
                                view)) == Indices{0, 1, 2});
}

TEST_CASE("gltf: a mesh has its material's name and colour, and needs none of its textures") {
  const LoadedModel read = load_bytes(with_positions().gltf(
      "'nodes':[{'name':'body','mesh':0},{'name':'twin','mesh':0}],'images':[{'uri':'gone.png'}],"
      "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0},{'attributes':{'"
      "POSITION':0},'material':1}]}],"
      "'materials':[{'name':'steel','pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,0,1]}},{}"
      "]"));
  CHECK(read.codes() == "");
  const std::vector<source::Mesh>& meshes = read.model().meshes;
  REQUIRE(meshes.size() == 4);
  CHECK((meshes[0].material == "steel" && meshes[1].material == "material_1"));
  CHECK(meshes[0].color == Color{0.5F, 0.25F, 0, 1});
  CHECK((meshes[3].name == "twin/1" && meshes[3].joint == 1 && meshes[3].skin == -1));
}

TEST_CASE("gltf: quantised vertices are integers, and their UVs take the texture's transform") {
  GltfFixture file;
  file.integers("VEC3", 5122, bytes_of<std::int16_t>({0, 0, 0, -300, 0, 0, 0, 400, 0}));
  file.integers("VEC3", 5120, bytes_of<std::int8_t>({0, 0, 127, 0, 0, 127, 0, 0, -127}), true);
  file.integers("VEC2", 5123, bytes_of<std::uint16_t>({0, 0, 8, 0, 0, 4}));
  const LoadedModel read = load_primitive(
      file, "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'material':0",
      "'nodes':[{'mesh':0}],'extensionsRequired':['KHR_mesh_quantization','KHR_texture_transform'],"
      "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':"
      "{'KHR_texture_transform':{'offset':[0.25,0],'scale':[0.0625,0.125]}}}}}]");
  CHECK(only_mesh(read).positions[1] == Vec3{-300, 0, 0});
  CHECK(only_mesh(read).normals[2] == Vec3{0, 0, -1});
  CHECK(only_mesh(read).uvs == std::vector<Vec2>{{0.25F, 0}, {0.75F, 0}, {0.25F, 0.5F}});
}

TEST_CASE("gltf: a skin keeps its own joint order, and a vertex any number of weights") {
  GltfFixture file;
  file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
  file.integers("VEC4", 5121, bytes_of<std::uint8_t>({0, 99, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
  file.floats("VEC4", {1, 0, 0, 0, 0.8F, 0, 0, 0, 1, 0, 0, 0});
  file.integers("VEC4", 5123, bytes_of<std::uint16_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  file.integers("VEC4", 5121, bytes_of<std::uint8_t>({0, 0, 0, 0, 0, 51, 0, 0, 0, 0, 0, 0}), true);
  file.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1,
                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1});
  const LoadedModel read = load_primitive(
      file, "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4}",
      "'nodes':[{'mesh':0,'skin':1,'translation':[5,5,5]},{'children':[2]},{}],"
      "'skins':[{'joints':[1]},{'joints':[2,1],'inverseBindMatrices':5}]");
  const source::Mesh& mesh = only_mesh(read);
  CHECK((mesh.skin == 1 && mesh.influences == 8));
  CHECK(mesh.positions[1] == Vec3{1, 0, 0});
  CHECK((mesh.bones[1] == 0 && mesh.bones[8] == 1));
  CHECK((mesh.weights[8] == 0.8F && mesh.weights[13] == 0.2F));
  const std::vector<source::Skin>& skins = read.model().skins;
  CHECK(skins[0].inverse_binds[0] == glm::dmat4(1));
  CHECK(skins[1].joints == std::vector<int>{2, 1});
  CHECK(source::to_runtime(skins[1].inverse_binds[0]).position() == Vec3{0, -2, 0});
}

TEST_CASE("gltf: morph weights default to the node's, then the mesh's, then 0") {
  GltfFixture file = with_positions();
  file.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0});
  const std::string primitives =
      "'primitives':[{'attributes':{'POSITION':0},'targets':[{},{'POSITION':1}]}]";
  const LoadedModel read = load_bytes(
      file.gltf("'nodes':[{'name':'a','mesh':0,'weights':[1,0.75]},{'name':'b','mesh':0},{'name':'"
                "c','mesh':1}],"
                "'meshes':[{" +
                primitives + ",'weights':[0.5,0.25],'extras':{'targetNames':['smile','blink']}},{" +
                primitives + ",'extras':7}]"));
  const source::Model& model = read.model();
  CHECK(rest_pose(model).morphs == std::vector<double>{1, 0.75, 0.5, 0.25, 0, 0});
  CHECK((model.morphs[3].name == "b/blink" && model.morphs[4].name == "c/0"));
  REQUIRE(model.meshes[1].morph_targets.size() == 1);
  const source::MorphTarget& target = model.meshes[1].morph_targets[0];
  CHECK(target.morph == 3);
  CHECK(target.vertices == Indices{2});
  CHECK(target.position_offsets == std::vector<Vec3>{{0, 0, 3}});
}

LoadedModel load_draco(const std::string& packed) {
  GltfFixture file;
  file.accessor("'type':'VEC3','componentType':5126,'count':3");
  file.accessor("'type':'VEC2','componentType':5121,'normalized':true,'count':3");
  const std::string attributes = "'attributes':{'POSITION':0,'TEXCOORD_0':1}";
  const std::string view = file.view(packed);
  file.keys(0, "translation", {0}, {1, 2, 3});
  return load_primitive(
      file, attributes + ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':" + view + ',' +
                attributes + "}}");
}

TEST_CASE("gltf: Draco meshes are decoded, where the library is there") {
  // Draco's encoding of the triangle (0,0,0) (2,0,0) (0,3,0), with the UVs (0,0) (255,0) (0,51).
  const LoadedModel read = load_draco(*importers::gltf::decode_data_uri(
      "data:;base64,"
      "RFJBQ08CAgEAAAABAwEAAQIBAgAJAwAAAwICAAEAAQAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAA"
      "AEBAAAAAAAABAQAIA60qE1UVA6B6gSQwAwAAAAD/AAAA"));
  if (read.text() == doctest::Contains("built without it")) return;
  CHECK(only_mesh(read).positions == std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}});
  CHECK(only_mesh(read).uvs == std::vector<Vec2>{{0, 0}, {1, 0}, {0, 0.2F}});
  CHECK(only_mesh(read).indices == Indices{0, 1, 2});
}

TEST_CASE("gltf: a mesh that cannot be decoded is a warning, and the rest is read") {
  const LoadedModel draco = load_draco("DRACO, but no more than that");
  CHECK(draco.codes() == "mesh-skipped");
  CHECK(draco.model().meshes.empty());
  CHECK(draco.local(0, 0).position == Vec3{1, 2, 3});

  GltfFixture file;
  file.accessor("'type':'VEC3','componentType':5126,'count':3,'bufferView':" +
                file.meshopt_view("nonsense", "'mode':'ATTRIBUTES','count':3,'byteStride':12"));
  CHECK(load_primitive(file, "'attributes':{'POSITION':0}").codes() == "mesh-skipped");
  CHECK(load_primitive(with_positions(), "'attributes':{'POSITION':0},'mode':1").codes() ==
        "mesh-skipped");
}

TEST_CASE("gltf: indices, bones and counts that do not fit the mesh are errors") {
  GltfFixture file = with_positions();
  file.integers("SCALAR", 5121, bytes_of<std::uint8_t>({0, 1, 5}));
  file.floats("VEC3", {0, 0, 1});
  file.integers("VEC4", 5121, std::string(20, 1));
  file.floats("VEC4", std::vector<float>(20, 0.25F));
  CHECK(load_primitive(file, "'attributes':{'POSITION':0},'indices':1").codes() ==
        "index-out-of-range");
  CHECK(load_primitive(file, "'attributes':{'POSITION':0},'targets':[{'POSITION':2}]").codes() ==
        "damaged-file");
  CHECK(load_primitive(file, "'attributes':{'POSITION':0,'JOINTS_0':3}",
                       "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]")
            .codes() == "damaged-file");
  CHECK(load_primitive(file, "'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4}",
                       "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]")
            .codes() == "index-out-of-range");
}

TEST_CASE("gltf: damage to what the shape does not need is a warning") {
  GltfFixture file = with_positions();
  file.floats("VEC3", {0, 0, 1});
  file.accessor("'type':'VEC2','componentType':5126,'count':0");
  for (const std::string more :
       {",'NORMAL':1}", ",'NORMAL':99}", ",'NORMAL':'up'}", ",'TEXCOORD_0':2}", ",'TEXCOORD_0':0}",
        ",'JOINTS_0':1}", "},'material':0", ",'NORMAL':0},'targets':[{'POSITION':0,'NORMAL':1}]"}) {
    CAPTURE(more);
    const LoadedModel read = load_primitive(file, "'attributes':{'POSITION':0" + more);
    CHECK(read.codes() == "repaired-data");
    CHECK(read.text() == doctest::Contains("mesh \"body\""));
    CHECK(only_mesh(read).positions.size() == 5);
    CHECK(only_mesh(read).uvs.empty());
  }
  const LoadedModel named =
      load_primitive(file, "'attributes':{'POSITION':0}", "'nodes':[{'name':7,'mesh':0}]");
  CHECK(named.codes() == "repaired-data");
  CHECK(named.model().joints[0].name == "node_0");
}

TEST_CASE("gltf: one NaN costs a normal or a UV only its own value, and a position is an error") {
  GltfFixture file;
  file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
  file.floats("VEC3", {1, 0, 0, NAN, 0, 0, 0, 1, 0});
  file.floats("VEC2", {1, 1, INFINITY, 1, 0.5F, 1});
  const LoadedModel read = load_primitive(
      file, "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'targets':[{'NORMAL':1}]");
  CHECK(read.codes() == "repaired-data repaired-data repaired-data");
  CHECK(only_mesh(read).normals[2] == Vec3{0, 1, 0});
  CHECK(only_mesh(read).uvs == std::vector<Vec2>{{1, 1}, {0, 0}, {0.5F, 1}});
  CHECK(only_mesh(read).morph_targets.at(0).normal_offsets ==
        std::vector<Vec3>{{1, 0, 0}, {0, 0, 0}, {0, 1, 0}});
  CHECK(load_primitive(file, "'attributes':{'POSITION':1}").codes() == "not-finite");
  CHECK(load_primitive(file, "'attributes':{'POSITION':0},'targets':[{'POSITION':1}]").codes() ==
        "not-finite");
}

TEST_CASE("gltf: a bad bind matrix is replaced, unless a vertex follows it") {
  for (const float bad : {0.0F, NAN}) {
    GltfFixture file;
    file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    file.integers("VEC4", 5121, bytes_of<std::uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}));
    file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0});
    std::vector<float> binds = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    binds.resize(32, bad);
    file.floats("MAT4", binds);
    const auto with_weights = [&](const std::string& weights) {
      return load_primitive(
          file, "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':" + weights + '}',
          "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{'translation':[0,2,0]}],"
          "'skins':[{'joints':[1,2],'inverseBindMatrices':4}]");
    };
    const LoadedModel unused = with_weights("2");
    CHECK(unused.text() == doctest::Contains("joint \"node_2\": warning[singular-bind]"));
    CHECK(source::to_runtime(unused.model().skins[0].inverse_binds[1]).position() ==
          Vec3{0, -2, 0});

    importers::Diagnostics checked;
    importers::check_model(with_weights("3").model(), checked);
    REQUIRE(checked.error_count() == 1);
    CHECK(checked.all()[0].code == (bad == 0 ? "singular-bind" : "not-finite"));
  }
}

TEST_CASE("gltf: meshes inherit their nodes' visibility and level of detail") {
  const LoadedModel read = load_primitive(
      with_positions(), "'attributes':{'POSITION':0}",
      "'extensionsRequired':['KHR_node_visibility','MSFT_lod'],'nodes':["
      "{'name':'root','children':[1]},"
      "{'name':'near','mesh':0,'extensions':{'MSFT_lod':{'ids':[3,2]},'KHR_node_visibility':{}}},"
      "{'name':'far','mesh':0},{'children':[4]},{'name':'middle','mesh':0},"
      "{'children':[6],'extensions':{'KHR_node_visibility':{'visible':false}}},"
      "{'name':'hidden','mesh':0,'extensions':{'KHR_node_visibility':{'visible':true}}}]");
  CHECK(read.codes() == "");
  std::string found;
  for (const source::Mesh& mesh : read.model().meshes) {
    found += mesh.name + std::to_string(mesh.lod) + (mesh.visible ? "+" : "-");
  }
  CHECK(found == "near0+far2+middle1+hidden0-");
  CHECK(read.model().joints[read.model().meshes[1].joint].parent == 0);
}

TEST_CASE("gltf: a meshopt stream that is too new for the library names the way out") {
  if (MESHOPTIMIZER_VERSION >= 230) return;
  GltfFixture file;
  file.floats("SCALAR", {0});
  file.accessor("'type':'VEC3','componentType':5126,'count':1,'bufferView':" +
                file.meshopt_view('\xA1' + std::string(40, 0),
                                  "'mode':'ATTRIBUTES','count':1,'byteStride':12"));
  file.channel(0, "translation", "0", "1");
  const LoadedModel read = load_bytes(file.gltf("'nodes':[{}]"));
  CHECK(read.codes() == "undecodable");
  CHECK(read.text() == doctest::Contains("meshoptimizer 0.23"));
  CHECK(read.text() == doctest::Contains("gltfpack -cc"));
}

}  // namespace
}  // namespace animkiln::test
