#include <meshoptimizer.h>

#include <cstdint>

#include "tests/importers/gltf/fixture.h"
#include "tests/importers/loaded_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

const std::string one_node = "'nodes':[{'name':'a','translation':[7,8,9],'scale':[2,2,2]}]";
constexpr float half_root = 0.70710678F;

Quat about_y(float angle) { return from_axis_angle({0, 1, 0}, radians(angle)); }

GltfFixture slide() {
  GltfFixture file;
  file.keys(0, "translation", {0, 2}, {0, 0, 0, 2, 4, 6});
  return file;
}

TEST_CASE("gltf: binary, embedded and external buffers read alike") {
  const ScratchFolder folder;
  folder.write("é 100%.bin", slide().buffer());
  std::string escaped = slide().gltf(one_node);
  escaped.replace(escaped.find("base64,A") + 7, 1, "\\u0041");
  escaped.replace(escaped.find("/octet"), 1, "\\/");
  for (const std::string& path :
       {folder.write("a.GLB", slide().glb(one_node)),
        folder.write("b.gltf", slide().gltf(one_node)),
        folder.write("c.gltf", slide().gltf(one_node, "%C3%A9%20100%.bin")),
        folder.write("d.gltf", "\xEF\xBB\xBF" + escaped),
        folder.write("e.gltf", slide().glb(one_node))}) {
    CAPTURE(doctest::String(path.c_str()));
    const LoadedModel read = load_path(path);
    CHECK(read.codes() == "");
    CHECK(read.local(0, 0.5).position == near(Vec3{0.5F, 1, 1.5F}));
  }
}

TEST_CASE("gltf: accessors honour both offsets and the stride") {
  GltfFixture file;
  const std::string input = file.floats("SCALAR", {0, 1});
  const std::string view =
      file.view(bytes_of<float>({-1, 1, 2, 3, -1, -1, 4, 5, 6}), "'byteStride':20");
  file.channel(0, "translation", input,
               file.accessor("'bufferView':" + view +
                             ",'byteOffset':4,'type':'VEC3','componentType':5126,'count':2"));
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.local(0, 0).position == Vec3{1, 2, 3});
  CHECK(read.local(0, 1).position == Vec3{4, 5, 6});
}

TEST_CASE("gltf: sparse values overwrite a view, or zeros") {
  GltfFixture file;
  const std::string input = file.floats("SCALAR", {0, 1, 2});
  const std::string places = file.view(bytes_of<std::uint8_t>({1}));
  const std::string sparse =
      "'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':1,"
      "'indices':{'componentType':5121,'bufferView':" +
      places +
      "},'values':{'byteOffset':4,'bufferView':" + file.view(bytes_of<float>({0, 4, 5, 6})) + "}}";
  file.channel(0, "translation", input, file.accessor(sparse));
  const std::string ones = file.view(bytes_of(std::vector<float>(9, 1)));
  file.channel(0, "scale", input, file.accessor(sparse + ",'bufferView':" + ones));
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.local(0, 0).position == Vec3{});
  CHECK(read.local(0, 1).position == Vec3{4, 5, 6});
  CHECK(read.local(0, 1).scale == Vec3{4, 5, 6});
  CHECK(read.local(0, 2).scale == Vec3{1, 1, 1});
}

TEST_CASE("gltf: a normalised integer is its share of the type's maximum, and at least -1") {
  const auto first_key = [](int component, const std::string& bytes, bool normalized = true) {
    GltfFixture file;
    const std::string input = file.floats("SCALAR", {0});
    file.channel(0, "translation", input, file.integers("VEC3", component, bytes, normalized));
    return load_bytes(file.gltf(one_node)).local(0, 0).position;
  };
  CHECK(first_key(5120, bytes_of<std::int8_t>({-128, 127, 0})) == Vec3{-1, 1, 0});
  CHECK(first_key(5121, bytes_of<std::uint8_t>({255, 51, 0})) == Vec3{1, 0.2F, 0});
  CHECK(first_key(5122, bytes_of<std::int16_t>({-32768, -32767, 32767})) == Vec3{-1, -1, 1});
  CHECK(first_key(5123, bytes_of<std::uint16_t>({65535, 13107, 0})) == Vec3{1, 0.2F, 0});
  CHECK(first_key(5122, bytes_of<std::int16_t>({-300, 2, 0}), false) == Vec3{-300, 2, 0});
}

TEST_CASE("gltf: values hold outside their keys, and a path without a channel rests") {
  GltfFixture file;
  file.keys(0, "translation", {1, 2}, {1, 0, 0, 3, 0, 0});
  file.keys(0, "rotation", {0, 3}, {0, 0, 0, 1, 0, 0, 0, 1});
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.codes() == "");
  CHECK(read.local(0, 0.5).position == Vec3{1, 0, 0});
  CHECK(read.local(0, 2.5).position == Vec3{3, 0, 0});
  CHECK(read.local(0, 1.5).scale == Vec3{2, 2, 2});
  const source::Clip& clip = read.clip("animation_0");
  CHECK(clip.duration == 3);
  CHECK(clip.rate == 0);
  CHECK(clip.keys == std::vector<double>{0, 1, 2, 3});
  CHECK(clip.steps.empty());
  CHECK(clip.animated_joints == std::vector<int>{0});
}

TEST_CASE("gltf: STEP holds the earlier key, and only real jumps are steps") {
  GltfFixture file;
  file.keys(0, "translation", {0, 1, 2, 3}, {1, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0}, "STEP");
  file.keys(0, "rotation", {0, 0.5F}, {0, 0, 0, 1, 0, 0, 0, -1}, "STEP");
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.local(0, 1.9999).position.x == 1);
  CHECK(read.local(0, 2).position.x == 5);
  CHECK(read.local(0, 3).position.x == 6);
  CHECK(read.model().clips[0].steps == std::vector<double>{2, 3});
}

TEST_CASE("gltf: two keys at one time are a jump") {
  GltfFixture file;
  file.keys(0, "translation", {0, 1, 1, 2}, {0, 0, 0, 1, 0, 0, 5, 0, 0, 7, 0, 0});
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.local(0, 0.5).position.x == 0.5F);
  CHECK(read.local(0, 1).position.x == 5);
  CHECK(read.model().clips[0].steps == std::vector<double>{1});
}

TEST_CASE("gltf: LINEAR rotations are normalised, and slerp by the short arc") {
  GltfFixture file;
  file.keys(0, "rotation", {0, 1}, {0, 0, 0, 3, 0, -0.8660254F, 0, -0.5F});
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.codes() == "");
  CHECK(read.local(0, 0).rotation == Quat{});
  CHECK(read.local(0, 0.25).rotation == near(about_y(30)));
}

TEST_CASE("gltf: CUBICSPLINE is Hermite, with tangents times the interval") {
  GltfFixture file;  // x = t^3 and y = 1 + t, from 0 to 2
  file.keys(0, "translation", {0, 2}, {9, 9, 9, 0, 1, 0, 0, 1, 0, 12, 1, 0, 8, 3, 0, 9, 9, 9},
            "CUBICSPLINE");
  file.keys(0, "rotation", {0, 2},
            {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0},
            "CUBICSPLINE");
  const LoadedModel read = load_bytes(file.gltf(one_node));
  CHECK(read.local(0, 0.5).position == near(Vec3{0.125F, 1.5F, 0}));
  CHECK(read.local(0, 2).position == Vec3{8, 3, 0});
  CHECK(read.local(0, 1).rotation.y == Approx(half_root));
}

TEST_CASE("gltf: a cubic key of weights has N in-tangents, N values and N out-tangents") {
  GltfFixture file;  // t^2 and 1 - t
  file.keys(0, "weights", {0, 1}, {9, 9, 0, 1, 0, -1, 2, -1, 1, 0, 9, 9}, "CUBICSPLINE");
  const std::string positions = file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
  const LoadedModel read = load_bytes(file.gltf(
      "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':" + positions +
      "},'targets':[{},{}]}]}]"));
  CHECK(read.pose(0.25).morphs[0] == Approx(0.0625));
  CHECK(read.pose(0.25).morphs[1] == Approx(0.75));
}

TEST_CASE("gltf: joints are the used nodes and their ancestors, depth first, named in file order") {
  GltfFixture file;
  file.keys(0, "translation", {0}, {1, 0, 0});
  file.end_clip("go");
  file.keys(5, "translation", {0}, {2, 0, 0});
  file.end_clip("go");
  const LoadedModel read = load_bytes(
      file.gltf("'nodes':[{'name':'bone'},{'name':'lamp'},{'name':'bone','children':[0]},{'"
                "children':[4,1,2]},"
                "{'name':'bone#2'},{'name':'camera','camera':0}],'skins':[{'joints':[4]}],"
                "'scenes':[{'nodes':[5]},{'nodes':[3]}],'scene':0"));
  CHECK(read.joint_names() == "node_3 bone#3 bone bone#2 camera");
  CHECK(read.model().joints[2].parent == 1);
  CHECK(read.model().joints[4].parent == -1);
  CHECK(read.clip_names() == "go go#2");
  CHECK(read.codes() == "repeated-name repeated-name");
  CHECK(read.local(2, 0).position.x == 1);
  CHECK(read.clip("go").duration == 0);
}

TEST_CASE("gltf: a node may have a matrix, even a mirrored one") {
  const auto with_matrix = [](const std::string& matrix) {
    return load_bytes(
        GltfFixture().gltf("'skins':[{'joints':[0]}],'nodes':[{'matrix':[" + matrix + "]}]"));
  };
  const LoadedModel read = with_matrix("0,0,-2,0, 0,-3,0,0, 4,0,0,0, 5,6,7,1");
  const Matrix rest = to_matrix(to_runtime(read.model().joints[0].rest));
  CHECK(transform_point(rest, {1, 1, 1}) == near(Vec3{9, 3, 5}));
  CHECK(read.codes() == "");
  CHECK(with_matrix("1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1").codes() == "shear");
}

TEST_CASE("gltf: meshopt views decode by their mode, then their filter") {
  const auto pack = [](const void* data, std::size_t stride) {
    std::string packed(meshopt_encodeVertexBufferBound(2, stride), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()),
                                             packed.size(), data, 2, stride));
    return packed;
  };
  const float rotations[] = {0, 0, 0, 1, 0, half_root, 0, half_root};
  std::int16_t filtered[8];
  meshopt_encodeFilterQuat(filtered, 2, 8, 16, rotations);
  const std::uint32_t exponential[] = {0, 0, 0, 0xFF000003, 0x01000005, 0};  // 3 / 2 and 5 * 2

  GltfFixture file;
  const std::string input = file.floats("SCALAR", {0, 1});
  const std::string common = "'mode':'ATTRIBUTES','count':2,";
  file.channel(
      0, "rotation", input,
      file.accessor(
          "'type':'VEC4','componentType':5122,'normalized':true,'count':2,'bufferView':" +
          file.meshopt_view(pack(filtered, 8), common + "'byteStride':8,'filter':'QUATERNION'")));
  file.channel(0, "translation", input,
               file.accessor("'type':'VEC3','componentType':5126,'count':2,'bufferView':" +
                             file.meshopt_view(pack(exponential, 12),
                                               common + "'byteStride':12,'filter':'EXPONENTIAL'")));
  const LoadedModel read =
      load_bytes(file.glb(one_node + ",'extensionsRequired':['EXT_meshopt_compression']"));
  CHECK(read.local(0, 0.5).rotation == near(about_y(45), 1e-3F));
  CHECK(read.local(0, 1).position == Vec3{1.5F, 10, 0});
}

TEST_CASE("gltf: a first key that is late by more than a frame is a warning") {
  const auto starting_at = [](float time) {
    GltfFixture file;
    file.keys(0, "translation", {time, 2}, {0, 0, 0, 1, 0, 0});
    return load_bytes(file.gltf(one_node)).codes();
  };
  CHECK(starting_at(1.0F / 24) == "");
  CHECK(starting_at(0.5F) == "late-first-key");
  CHECK(starting_at(-0.5F) == "early-first-key");
}

TEST_CASE("gltf: an animation pointer to a node moves it, and one to nothing is a warning") {
  const auto pointing_at = [](const std::string& pointer) {
    std::string text = slide().gltf(one_node + ",'skins':[{'joints':[0]}]");
    const std::string target = R"("node":0,"path":"translation")";
    text.replace(text.find(target), target.size(),
                 R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":")" +
                     pointer + "\"}}");
    return load_bytes(text);
  };
  CHECK(pointing_at("/nodes/0/scale").local(0, 1).scale == Vec3{1, 2, 3});
  CHECK(pointing_at("/materials/0/emissiveFactor").codes() == "ignored-curve");
}

TEST_CASE("gltf: an animation pointer to a material gives a curve for each number") {
  std::string text =
      slide().gltf(one_node + ",'skins':[{'joints':[0]}],'materials':[{'name':'lava'}]");
  const std::string target = R"("node":0,"path":"translation")";
  text.replace(text.find(target), target.size(),
               R"("path":"pointer","extensions":{"KHR_animation_pointer":)"
               R"({"pointer":"/materials/0/emissiveFactor"}})");
  const LoadedModel read = load_bytes(text);
  const std::vector<source::Curve>& curves = read.model().clips[0].curves;
  REQUIRE(curves.size() == 3);
  CHECK(curves[2].name == "lava/emissiveFactor.z");
  CHECK(curves[2].at(0.5) == doctest::Approx(1.5));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// Makes the channel whose path is "here" a pointer.
LoadedModel load_with_pointer(const std::string& gltf, const std::string& pointer) {
  return load_bytes(replaced(
      gltf, R"("node":0,"path":"here")",
      R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":")" + pointer + "\"}}"));
}

TEST_CASE("gltf: a pointer may drive one morph weight, of a node or of its mesh") {
  GltfFixture file;
  file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
  const std::string ramp = file.floats("SCALAR", {0, 1});
  file.channel(0, "here", ramp, ramp);
  const std::string gltf = file.gltf(
      "'nodes':[{'mesh':0},{'mesh':0,'weights':[0,0]},{'mesh':0}],'meshes':[{'weights':[0.25,0],"
      "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]}]}]");
  const auto weights = [&](const std::string& pointer) {
    const LoadedModel read = load_with_pointer(gltf, pointer);
    source::Pose pose = rest_pose(read.model());
    read.model().clips[0].sample(0.5, pose);
    return pose.morphs;
  };
  CHECK(weights("/nodes/2/weights/1") == std::vector<double>{0.25, 0, 0, 0, 0.25, 0.5});
  CHECK(weights("/meshes/0/weights/1") == std::vector<double>{0.25, 0.5, 0, 0, 0.25, 0.5});
  CHECK(load_with_pointer(gltf, "/nodes/0/weights/2").codes() == "ignored-curve");
}

TEST_CASE("gltf: a curve that is left out still counts for the clip's length") {
  GltfFixture file;
  file.keys(0, "translation", {0, 1}, {0, 0, 0, 1, 0, 0});
  file.keys(0, "here", {0, 3}, {0, 0, 0, 1, 1, 1});
  const LoadedModel read = load_with_pointer(file.gltf(one_node), "/materials/0/emissiveFactor");
  CHECK(read.model().clips[0].duration == 3);
  CHECK(read.local(0, 2.5).position.x == 1);
}

TEST_CASE("gltf: an interpolation that is a number, or in small letters, is a warning") {
  const auto at_a_quarter = [](const std::string& interpolation, const std::vector<float>& values) {
    GltfFixture file;
    file.keys(0, "translation", {0, 1}, values, "here");
    const LoadedModel read = load_bytes(replaced(file.gltf(one_node), "\"here\"", interpolation));
    CHECK(read.codes() == "repaired-data");
    return read.local(0, 0.25).position.x;
  };
  CHECK(at_a_quarter("0", {0, 0, 0, 32, 0, 0}) == 8);
  CHECK(at_a_quarter("\"step\"", {0, 0, 0, 32, 0, 0}) == 0);
  std::vector<float> flat_tangents(18);
  flat_tangents[12] = 32;
  CHECK(at_a_quarter("2", flat_tangents) == 5);  // 32 (3t^2 - 2t^3)
}

}  // namespace
}  // namespace animkiln::test
