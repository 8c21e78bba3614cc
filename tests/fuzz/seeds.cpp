#include "tests/fuzz/seeds.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "tests/fuzz/targets.h"
#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/dice.h"
#include "tests/support/paths.h"

namespace animkiln::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace test;

/// The files of a folder whose names end so, in order.
std::vector<Input> files_in(const std::string& folder, std::string_view ending) {
  std::vector<Input> files;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_path(folder), no_folder)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(ending)) files.push_back({name, read_file(entry.path().string())});
  }
  std::sort(files.begin(), files.end(),
            [](const Input& a, const Input& b) { return a.name < b.name; });
  return files;
}

void add_fbx_mesh(FbxFile& file, const FbxRecord& bone) {
  const FbxRecord& holder = file.node("body", nullptr, "Mesh").set("GeometricScaling", {1, 2, 1});
  FbxRecord& geometry = file.geometry(holder, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0.5, 0.5, 0},
                                      {{0, 1, 2, 4, 3}, {2, 3, 4}});
  FbxRecord& uvs = geometry.add("LayerElementUV");
  uvs.add("MappingInformationType", {"ByPolygonVertex"});
  uvs.add("ReferenceInformationType", {"IndexToDirect"});
  uvs.array("UV", 'd', {0, 0, 1, 1}).array("UVIndex", 'i', {0, 1, 0, 1, 0, 1, 0, 1});
  FbxRecord& materials = geometry.add("LayerElementMaterial");
  materials.add("MappingInformationType", {"ByPolygon"});
  materials.array("Materials", 'i', {0, 1});
  for (const char* name : {"red", "blue"})
    file.part(holder, "Material", name, "").set("DiffuseColor", {1, 0, 0});

  FbxRecord& cluster =
      file.part(file.part(geometry, "Deformer", "", "Skin"), "Deformer", "", "Cluster");
  cluster.array("Indexes", 'i', {0, 1, 2}).array("Weights", 'd', {1, 1, 1});
  cluster.array("Transform", 'd', {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
  file.connect(bone, &cluster);
  const FbxRecord& channel = file.part(file.part(geometry, "Deformer", "shapes", "BlendShape"),
                                       "Deformer", "smile", "BlendShapeChannel");
  file.part(channel, "Geometry", "smile", "Shape")
      .array("Indexes", 'i', {4})
      .array("Vertices", 'd', {0, 0, 1});
  file.animate(channel, "DeformPercent", "DeformPercent", {{0, 0}, {0.5, 100}});
}

std::vector<Input> fbx_seeds() {
  FbxFile file;
  const FbxRecord& hip = file.node("hip")
                             .set("RotationActive", {1})
                             .set("PreRotation", {0, 30, 0})
                             .set("RotationOrder", {4})
                             .set("RotationPivot", {0, 1, 0});
  const FbxRecord& knee =
      file.node("knee", &hip).set("InheritType", {2}).set("Lcl Translation", {1, 0, 0});
  file.take("move", 0, 0.5);
  add_fbx_mesh(file, knee);
  file.animate(hip, "Lcl Scaling", "Y",
               {{0, 1, key_flag::constant}, {0.2, 1.5, key_flag::tcb, 0.5F}, {0.4, 1}});
  FbxRecord& turn =
      file.animate(knee, "Lcl Rotation", "Z",
                   {{0, 0, key_flag::user | key_flag::weighted, 10, 20, packed_weights(0.2, 0.6)},
                    {0.1, 20, key_flag::automatic},
                    {0.2, 30}});
  turn["Post-Extrapolation"].add("Type", {"M"});
  turn["Post-Extrapolation"].add("Repetition", {std::int64_t{-1}});
  file.layer().set("Weight", {50}).set("BlendMode", {0});
  file.animate(hip, "Lcl Translation", "X", {{0, 0}, {0.5, 1}});

  std::vector<Input> inputs = {{"ascii.fbx", file.bytes(Encoding::ascii)},
                               {"deflated.fbx", file.bytes(Encoding::binary)}};
  file.deflate = false;
  file.version = 7500;
  inputs.push_back({"wide.fbx", file.bytes(Encoding::binary)});
  return inputs;
}

std::vector<Input> definitions_seeds() {
  std::vector<Input> inputs = files_in("tests/fuzz", ".json");
  for (Input& sample : files_in("samples/assets", ".json")) inputs.push_back(std::move(sample));
  // Those takes are too long to bake in every run.
  std::erase_if(inputs, [](const Input& input) {
    return input.bytes.find("hero_takes") != std::string::npos;
  });
  return inputs;
}

Input baked(const Input& text) {
  const std::optional<Bundle> bundle = bake_definitions(text.bytes, HUGE_VAL);
  REQUIRE_MESSAGE(bundle.has_value(), doctest::String(text.name.c_str()));
  return {text.name + ".akb",
          {reinterpret_cast<const char*>(bundle->bytes().data()), bundle->bytes().size()}};
}

std::vector<Input> bundle_seeds() {
  std::vector<Input> inputs = files_in("tests/golden/v1", "exact.akb");
  for (const Input& text : definitions_seeds()) inputs.push_back(baked(text));
  return inputs;
}

// These hold little else, so that most changes fall on their subject.
std::vector<Input> fast_codec_seeds() {
  return {
      baked(
          {"rig",
           R"({"models": {"rig": {"file": "rig.glb", "meshes": false, "codec": "fast", "tolerance_mm": 0.001}}})"}),
      baked({"body", R"({"models": {"body": {"file": "body.bvh", "codec": "fast"}}})"})};
}

std::vector<Input> matcher_seeds() {
  return {baked(
      {"body",
       R"({"models": {"body": {"file": "body.bvh", "clips": {"body": {"loop": true, "windows": {"air": [0, 0.1]}}}}},
    "matchers": {"roam": {"clips": "body", "mirror": true, "velocity": ["vx", "vz"], "facing": ["fx", "fz"], "tags": {"air": true}, "steering": 1}}})"})};
}

std::vector<Input> c_api_seeds() {
  std::vector<Input> inputs;
  for (int seed = 0; seed < 2; ++seed) {
    test::Dice dice(seed);
    std::string& bytes =
        inputs.emplace_back(Input{std::to_string(seed), std::string(600, 0)}).bytes;
    for (char& each : bytes) each = static_cast<char>(dice.below(256));
  }
  return inputs;
}

}  // namespace

std::vector<Input> seeds(std::string_view target) {
  if (target == "fbx") return fbx_seeds();
  if (target == "bvh")
    return {files_in("tests/fuzz", ".bvh").front(), {"body.bvh", humanoid_bvh()}};
  if (target == "vrm") return {{"0.vrm", humanoid_vrm(0)}, {"1.vrm", humanoid_vrm(1)}};
  if (target == "fast-codec") return fast_codec_seeds();
  if (target == "matcher") return matcher_seeds();
  if (target == "state") return files_in("tests/golden/v2", ".state");
  if (target == "c-api") return c_api_seeds();
  if (target == "definitions") return definitions_seeds();
  if (target == "bundle") return bundle_seeds();
  std::vector<Input> inputs = files_in("samples/assets", ".glb");
  inputs.push_back({"rig.glb", rig_model(true)});
  inputs.push_back({"rig.gltf", rig_model(false)});
  return inputs;
}

std::vector<Input> regressions(std::string_view target) {
  return files_in("tests/fuzz/regressions/" + std::string(target), "");
}

}  // namespace animkiln::fuzz
