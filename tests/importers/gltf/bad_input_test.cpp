#include <animkiln/limits.h>

#include <cmath>
#include <numeric>

#include "tests/importers/gltf/fixture.h"
#include "tests/importers/loaded_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using doctest::Contains;
using std::to_string;

const std::string one_joint = "'nodes':[{'name':'a'}],'skins':[{'joints':[0]}]";

LoadedModel load_members(const std::string& members) {
  return load_bytes(GltfFixture().gltf(members));
}

GltfFixture still() {
  GltfFixture file;
  file.keys(0, "translation", {0, 1}, {0, 0, 0, 0, 0, 0});
  return file;
}

TEST_CASE("gltf: a file that is cut off anywhere gets one error that names it") {
  for (const std::string& whole : {still().glb(one_joint), still().gltf(one_joint)}) {
    for (std::size_t size = 4; size < whole.size(); size += 7) {
      const LoadedModel read = load_bytes(whole.substr(0, size), "cut.glb");
      CHECK(read.codes() == "truncated-file");
      CHECK(read.text() == Contains("cut.glb"));
    }
  }
}

TEST_CASE("gltf: other kinds and versions are refused") {
  CHECK(load_bytes("\x89PNG....", "a.glb").codes() == "wrong-format");
  CHECK(load_bytes("HIERARCHY", "a.glb").text() == Contains("looks like BVH"));
  CHECK(load_bytes(still().glb(one_joint), "a.obj").codes() == "wrong-format");
  CHECK(load_bytes(R"({"clips":{}})").codes() == "wrong-format");
  CHECK(load_bytes(R"({"asset":{"version":"1.0"}})").codes() == "unsupported-version");
  CHECK(load_bytes(R"({"asset":{"version":"2.9","minVersion":"2.9"}})").codes() ==
        "unsupported-version");
  CHECK(load_bytes(still().glb(one_joint).replace(4, 1, "\3")).text() == Contains("version 3"));
  CHECK(load_members(one_joint + ",'extensionsRequired':['ACME_keys']").text() ==
        Contains("ACME_keys"));
  CHECK(load_members("'nodes':[{'name':'unused'}]").codes() == "empty-model");
}

TEST_CASE("gltf: every damaged curve is reported, with its clip and its place") {
  GltfFixture file;
  file.keys(0, "translation", {0, 2, 1}, std::vector<float>(9));
  file.end_clip("backwards");
  file.keys(0, "scale", {0}, {1, NAN, 1});
  file.keys(0, "rotation", {0, 1}, {0, 0, 0, 1});
  file.channel(0, "translation", "99", "1");
  file.end_clip("broken");
  file.keys(7, "translation", {0}, {0, 0, 0});
  const LoadedModel read = load_bytes(file.gltf(one_joint));
  CHECK_FALSE(read.result.has_value());
  CHECK(read.codes() ==
        "index-out-of-range keys-out-of-order not-finite damaged-file index-out-of-range");
  CHECK(read.text() ==
        Contains("model.gltf:clip \"backwards\": error[keys-out-of-order]: accessors[0]"));
  CHECK(read.text() == Contains("animations[1].samplers[2].input is 99"));
  CHECK(read.text() == Contains("animations[2].channels[0].target.node is 7"));
}

TEST_CASE("gltf: nodes must be a tree of finite transforms") {
  const auto with_nodes = [](const std::string& nodes) {
    return load_members("'skins':[{'joints':[0]}],'nodes':[" + nodes + "]").codes();
  };
  CHECK(with_nodes("{'children':[0]}") == "cycle");
  CHECK(with_nodes("{},{'children':[2]},{'children':[1]}") == "cycle");
  CHECK(with_nodes("{'children':[1]},{'children':[2]},{'children':[1]}") == "cycle");
  CHECK(with_nodes("{'children':[1]}") == "index-out-of-range");
  CHECK(with_nodes("{'mesh':0}") == "index-out-of-range");
  CHECK(with_nodes("{'scale':[1,1]}") == "damaged-file");
  CHECK(with_nodes("{'scale':'big'}") == "damaged-file");
  for (const std::string number : {"NaN", "-Infinity", "1e999", "1e39", "null"}) {
    CHECK(with_nodes("{'scale':[1,1," + number + "]}") == "not-finite");
  }
}

TEST_CASE("gltf: a buffer that is missing or short is one error, however often it is used") {
  const ScratchFolder folder;
  GltfFixture file = still();
  file.keys(0, "scale", {0}, {1, 1, 1});
  const std::string path = folder.write("a.gltf", file.gltf(one_joint, "keys.bin"));
  CHECK(load_path(path).codes() == "missing-file");
  CHECK(load_path(path).text() == Contains("keys.bin"));
  folder.write("keys.bin", file.buffer().substr(4));
  CHECK(load_path(path).codes() == "truncated-file");
  CHECK(load_bytes(file.gltf(one_joint, "data:;base64,????")).codes() == "damaged-file");
}

TEST_CASE("gltf: a buffer outside the project needs the flag") {
  const ScratchFolder folder;
  const std::string secret = folder.write("secret.bin", still().buffer());
  for (const std::string& uri : {std::string("../secret.bin"), std::string("%2E%2E%2Fsecret.bin"),
                                 std::string("..\\\\secret.bin"), secret}) {
    const std::string path = folder.write("project/a.gltf", still().gltf(one_joint, uri));
    CHECK(load_path(path).codes() == "outside-project");
    CHECK(load_path(path, true).codes() == "");
  }
}

TEST_CASE("gltf: counts that claim more than the file holds are refused before memory is taken") {
  const auto with_positions = [](const std::string& members, const std::string& meshopt = {}) {
    GltfFixture file;
    meshopt.empty() ? file.view(std::string(36, '\0')) : file.meshopt_view("tiny", meshopt);
    file.accessor("'type':'VEC3','componentType':5126," + members);
    return load_bytes(file.gltf("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'"
                                "POSITION':0}}]}]"))
        .codes();
  };
  CHECK(with_positions("'bufferView':0,'count':3") == "");
  CHECK(with_positions("'bufferView':0,'count':4") == "index-out-of-range");
  CHECK(with_positions("'bufferView':0,'count':3,'byteOffset':4294967292") == "index-out-of-range");
  CHECK(with_positions("'bufferView':0,'count':4000000000") == "index-out-of-range");
  CHECK(with_positions("'count':4000000000") == "too-large");
  CHECK(with_positions("'count':9000000") == "too-large");
  CHECK(with_positions("'count':1e18") == "too-large");
  CHECK(with_positions("'count':-1") == "damaged-file");
  CHECK(with_positions("'count':3,'sparse':{'count':4000000000}") == "index-out-of-range");
  CHECK(with_positions("'bufferView':0,'count':3",
                       "'mode':'ATTRIBUTES','byteStride':12,'count':4000000000") == "too-large");

  GltfFixture file;
  file.accessor("'type':'SCALAR','componentType':5126,'count':2000000000");
  file.channel(0, "translation", "0", "0");
  CHECK(load_bytes(file.gltf(one_joint)).codes() == "too-many-frames");
}

TEST_CASE("gltf: many clips cannot multiply the cost of one long accessor without bound") {
  GltfFixture file;
  file.accessor("'type':'SCALAR','componentType':5126,'count':1000000");
  file.accessor("'type':'VEC3','componentType':5126,'count':1000000");
  for (int i = 0; i < 1000; ++i) file.channel(0, "translation", "0", "1", "STEP");
  CHECK(load_bytes(file.gltf(one_joint)).codes() == "too-large");
}

TEST_CASE("gltf: JSON may be 64 deep and 64 MiB, not counting its embedded buffers") {
  const auto nested = [](std::size_t depth) {
    return load_members(one_joint + ",'extras':" + std::string(depth - 1, '[') +
                        std::string(depth - 1, ']'));
  };
  CHECK(nested(64).codes() == "");
  CHECK(nested(65).codes() == "too-deep");
  CHECK(nested(1'000'000).codes() == "too-deep");

  const std::string text = GltfFixture().gltf(one_joint);
  const std::string filler(std::size_t{64} << 20, 'A');
  CHECK(load_bytes(R"({"extras":")" + filler + "\"," + text.substr(1)).codes() == "too-large");
  CHECK(load_bytes(R"({"images":[{"uri":"data:;base64,)" + filler + "\"}]," + text.substr(1))
            .codes() == "");
}

TEST_CASE("gltf: a chain of 4,096 joints is read, and one more is refused") {
  const auto chain = [](std::size_t length) {
    std::string nodes;
    for (std::size_t i = 1; i < length; ++i)
      nodes += "{'translation':[0,1,0],'children':[" + to_string(i) + "]},";
    GltfFixture file;
    file.keys(static_cast<int>(length) - 1, "translation", {0}, {0, 1, 0});
    return load_bytes(file.gltf("'nodes':[" + nodes + "{}]"));
  };
  CHECK(chain(max_joints).matrix(max_joints - 1, 0).position() == Vec3{0, 4096, 0});
  CHECK(chain(max_joints + 1).codes() == "too-many-joints");
  CHECK(chain(100'000).codes() == "too-many-joints");
}

TEST_CASE("gltf: 10,000 clips and 100,000 keys are read") {
  GltfFixture file;
  std::vector<float> times(100'000), values(300'000);
  std::iota(times.begin(), times.end(), 0.0F);
  std::iota(values.begin(), values.end(), 0.0F);
  file.keys(0, "translation", times, values);
  file.end_clip("long");
  for (int i = 1; i < 10'000; ++i) {
    file.keys(0, "translation", {0}, {static_cast<float>(i), 0, 0});
    file.end_clip(to_string(i));
  }
  const LoadedModel read = load_bytes(file.glb(one_joint));
  CHECK(read.local(0, 99'998.5).position.x == 299'995.5F);
  CHECK(read.local(0, 0, 9'999).position.x == 9'999);
}

TEST_CASE("gltf: broken JSON is placed by line and column") {
  CHECK(load_bytes("{\"asset\":\n  {\"version\" 2}}").text() ==
        Contains("model.gltf:2:14: error[damaged-file]"));
  CHECK(load_bytes("{\n\n\"a\": NaN}").text() == Contains("model.gltf:3:6: error[not-finite]"));
}

}  // namespace
}  // namespace animkiln::test
