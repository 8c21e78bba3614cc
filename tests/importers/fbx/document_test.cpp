#include <animkiln/limits.h>

#include <cstring>

#include "importers/check/check_model.h"
#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

/// A little of everything that the reader looks at.
void add_character(FbxFile& file) {
  const FbxRecord& bone = file.node("bone").set("InheritType", {2});
  const FbxRecord& holder = file.node("mesh", &bone, "Mesh").set("InheritType", {0});
  const FbxRecord& geometry =
      file.geometry(holder, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {{0, 1, 2, 3}});
  FbxRecord& cluster =
      file.part(file.part(geometry, "Deformer", "", "Skin"), "Deformer", "", "Cluster");
  file.connect(bone, &cluster.array("Indexes", 'i', {0, 1}).array("Weights", 'd', {1, 1}));
  const FbxRecord& channel = file.part(file.part(geometry, "Deformer", "", "BlendShape"),
                                       "Deformer", "", "BlendShapeChannel");
  file.part(channel, "Geometry", "bulge", "Shape")
      .array("Indexes", 'i', {2})
      .array("Vertices", 'd', {0, 0, 1});
  file.take("take", 0, 1);
  file.animate(bone, "Lcl Translation", "X", {{0, 0, key_flag::automatic}, {0.5, 2}})
      .add("Post-Extrapolation")
      .add("Type", {"M"});
}

/// The character as binary, with the length of its `Vertices` array changed.
std::string with_vertex_count(std::uint32_t count, bool deflate) {
  FbxFile file;
  file.deflate = deflate;
  add_character(file);
  std::string bytes = file.bytes(Encoding::binary);
  std::memcpy(&bytes[bytes.find("Verticesd") + std::strlen("Verticesd")], &count, sizeof count);
  return bytes;
}

TEST_CASE("fbx binary: narrow and wide records, packed or not, in either byte order") {
  for (int variant = 0; variant < 8; ++variant) {
    FbxFile file;
    file.version = (variant & 1) != 0 ? 7500 : 7400;
    file.deflate = (variant & 2) != 0;
    file.big_endian = (variant & 4) != 0;
    add_character(file);
    const Imported imported = import_bytes(file.bytes(Encoding::binary));
    CHECK(imported.diagnostics.all().empty());
    CHECK(imported.point("bone", 0.5) == near(Vec3{2, 0, 0}));
  }
}

TEST_CASE("fbx text: marks, escapes, bare words, leading commas and wrapped arrays") {
  const Imported imported = import_bytes(
      "\xEF\xBB\xBF; FBX 7.3.0 project file\r\n"
      "Objects: {\r\n"
      "  Video: 3, \"Video::\", \"Clip\" { Content: , \"AAAA\", \"BB\" }\r\n"
      "  Model: -1, \"Model::a::&quot;b&quot;;\", \"Mesh\" { Shading: T\r\n Culling: \"Off\" }\r\n"
      "  Geometry: 2, \"Geometry::\", \"Mesh\" {\r\n"
      "    Vertices: *9 { a: 0,0,0, ; a } in a comment\r\n+1.5e0,0,1e-400\r\n,0,1,-0 }\r\n"
      "    PolygonVertexIndex: 0,1,-3\r\n"
      "  }\r\n"
      "}\r\n"
      "Connections: { C: \"OO\",-1,0 C: \"OO\",2,-1 C: \"OO\",77,-1 }\r\n");
  CHECK(imported.joint("a::\"b\";") == 0);
  CHECK(imported.model.meshes.at(0).positions.at(1) == near(Vec3{0.015F, 0, 0}));
}

TEST_CASE("fbx bad input: an old version says what to export") {
  FbxFile file;
  file.version = 6100;
  const Imported imported = import_both_ways(file);
  CHECK(imported.reports("unsupported-version", "6100"));
  CHECK(imported.reports("unsupported-version", "FBX 2011 or newer"));
}

TEST_CASE("fbx bad input: a file that is cut anywhere says so") {
  FbxFile file;
  add_character(file);
  for (const Encoding encoding : {Encoding::ascii, Encoding::binary}) {
    const std::string bytes = file.bytes(encoding);
    std::size_t others = 0;
    for (std::size_t length = 8; length + 1 < bytes.size(); ++length) {
      if (!import_bytes(bytes.substr(0, length)).reports("truncated-file", "test.fbx")) ++others;
    }
    CHECK(others == 0);
  }
}

TEST_CASE("fbx bad input: an array that is not of its stated size") {
  CHECK(import_bytes(with_vertex_count(9, true)).reports("damaged-file", "Vertices inflates past"));
  CHECK(import_bytes(with_vertex_count(15, true)).reports("damaged-file", "to less than"));
  for (const bool deflate : {false, true}) {
    CHECK(import_bytes(with_vertex_count(0xFFFFFFFF, deflate))
              .reports("damaged-file", "more than the file holds"));
  }
  CHECK(import_bytes("; FBX 7.4.0\nObjects: {\nA: *4000000000 { a: 1 }\n}")
            .reports("damaged-file", "test.fbx:3:"));
}

TEST_CASE("fbx bad input: other text, deep nesting and cycles") {
  CHECK(import_bytes("solid cube").reports("wrong-format"));
  std::string deep = "; FBX 7.4.0\n";
  for (int i = 0; i < 100'000; ++i) deep += "A: {";
  CHECK(import_bytes(deep).reports("damaged-file", "too deep"));

  FbxFile file;
  const FbxRecord& first = file.object("Model", "first", "LimbNode");
  file.connect(first, &file.node("second", &first));
  CHECK(import_both_ways(file).reports("cycle"));
}

TEST_CASE("fbx bad input: changed bytes give a model or a diagnostic") {
  FbxFile file;
  file.deflate = false;
  add_character(file);
  for (const Encoding encoding : {Encoding::ascii, Encoding::binary}) {
    const std::string whole = file.bytes(encoding);
    std::size_t silent = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
      std::string bytes = whole;
      bytes[at] = "\x00\x7F\xFF-9}"[at % 6];
      Imported imported = import_bytes(bytes);
      for (source::Clip& clip : imported.model.clips) clip.duration = std::min(clip.duration, 1.0);
      importers::check_model(imported.model, imported.diagnostics);
      for (const Diagnostic& said : imported.diagnostics.all()) silent += said.advice.empty();
    }
    CHECK(silent == 0);
  }
}

TEST_CASE("fbx limits: a chain of as many joints as are allowed, and one more") {
  FbxFile file;
  const FbxRecord* last = nullptr;
  for (std::size_t i = 0; i < max_joints; ++i) {
    last = &file.node(std::to_string(i), last).set("Lcl Translation", {0, 0.25, 0});
  }
  CHECK(import_bytes(file.bytes(Encoding::binary)).point("4095") == near(Vec3{0, 1024, 0}));
  file.node("one more", last);
  CHECK(import_bytes(file.bytes(Encoding::binary)).reports("too-many-joints"));
}

TEST_CASE("fbx limits: 100,000 keys and 10,000 takes") {
  FbxFile file;
  file.deflate = false;
  const FbxRecord& node = file.node("a");
  std::vector<FbxKey> keys(100'000);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = {static_cast<double>(i) / 30, static_cast<double>(i % 7)};
  }
  for (int take = 0; take < 10'000; ++take) {
    file.take(std::to_string(take), 0, keys.back().seconds);
    file.animate(node, "Lcl Translation", "X", keys);
    keys.resize(2);
  }
  const Imported imported = import_bytes(file.bytes(Encoding::binary));
  REQUIRE(imported.model.clips.size() == 10'000);
  CHECK(imported.model.clips[0].keys.size() == 100'000);
  CHECK(imported.point("a", 99'000 / 30.0).x == doctest::Approx(99'000 % 7));
}

TEST_CASE("fbx limits: sharing that would take for ever to follow is refused") {
  FbxFile file;
  const FbxRecord& layer = file.take("take", 0, 1);
  for (int i = 0; i < 11'000; ++i) {
    file.connect(layer, &file.object("AnimationStack", "", ""));
    file.part(layer, "AnimationCurveNode", "", "");
  }
  CHECK(import_bytes(file.bytes(Encoding::binary)).reports("too-large", "shared"));
}

TEST_CASE("fbx limits: a heap of keys at one time, repeated a million times, is refused") {
  FbxFile file;
  file.take("take", 0, 10);
  std::vector<FbxKey> keys(20'000, {0, 0});
  keys.push_back({1e-5, 1});
  file.animate(file.node("a"), "Lcl Translation", "X", keys)
      .add("Post-Extrapolation")
      .add("Type", {"R"});
  CHECK(import_bytes(file.bytes(Encoding::binary)).reports("too-large"));
}

TEST_CASE("fbx limits: endless repeats and endless takes are refused") {
  FbxFile repeats, endless;
  repeats.take("take", 0, 3600);
  repeats.animate(repeats.node("a"), "Lcl Translation", "X", {{0, 0}, {1e-9, 1}})
      .add("Post-Extrapolation")
      .add("Type", {"R"});
  CHECK(import_both_ways(repeats).reports("too-large"));

  endless.take("take", 0, 40'000);
  endless.animate(endless.node("a"), "Lcl Translation", "X", {{0, 0}, {1, 1}});
  Imported imported = import_bytes(endless.bytes(Encoding::binary));
  importers::check_model(imported.model, imported.diagnostics);
  CHECK(imported.reports("too-many-frames", "1200000"));
}

}  // namespace
}  // namespace animkiln::test
