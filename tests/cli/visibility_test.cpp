#include <doctest/doctest.h>

#include "tests/cli/pictures.h"
#include "tests/cli/project.h"

namespace animkiln::test {

TEST_CASE_FIXTURE(Project,
                  "visibility: dump tells of hidden meshes and LODs, and preview draws neither") {
  const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  write("a.bin", std::string(reinterpret_cast<const char*>(corners), sizeof corners));
  write("a.gltf", R"({"asset": {"version": "2.0"},
    "buffers": [{"uri": "a.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"},
                  {"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
    "animations": [{"name": "still", "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}},
                  {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
               {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
    "nodes": [{"name": "near", "mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}},
              {"name": "far", "mesh": 1, "translation": [-1, 0, 0]},
              {"name": "hidden", "mesh": 1, "translation": [1, 0, 0],
               "extensions": {"KHR_node_visibility": {"visible": false}}}]})");
  const std::string json = ok("animkiln bake a.gltf -o a.akb; animkiln dump a.akb --json");
  const auto facts_of = [&](const std::string& mesh) {
    return from(from(from(json, "\"meshes\""), '"' + mesh + '"'), "\"visible\"");
  };
  CHECK(facts_of("near").starts_with(R"("visible":true,"lod":0)"));
  CHECK(facts_of("far").starts_with(R"("visible":true,"lod":1)"));
  CHECK(facts_of("hidden").starts_with(R"("visible":false,"lod":0)"));

  ok("animkiln preview a.akb --clip still --duration 0.01 --quality 100 -o a.webp");
  const Image picture = read_movie(path("a.webp")).frames.at(0);
  CHECK(find_pixels(picture, is_green).count > 100);
  CHECK(find_pixels(picture, is_red).count == 0);
}

}  // namespace animkiln::test
