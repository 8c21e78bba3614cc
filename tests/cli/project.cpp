#include "tests/cli/project.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>

namespace animkiln::test {

void Project::write_rig(const std::string& stem, const std::vector<Lift>& clips,
                        const std::string& tip) const {
  std::vector<float> data;
  std::string accessors;
  std::string animations;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const char* comma = i > 0 ? "," : "";
    data.insert(data.end(), {0, clips[i].seconds, 0, 0, 0, 0, clips[i].metres, 0});
    accessors += fmt::format(
        R"({}{{"bufferView":0,"byteOffset":{},"componentType":5126,"count":2,"type":"SCALAR"}},
           {{"bufferView":0,"byteOffset":{},"componentType":5126,"count":2,"type":"VEC3"}})",
        comma, 32 * i, 32 * i + 8);
    animations += fmt::format(
        R"({}{{"name":"{}","samplers":[{{"input":{},"output":{}}}],
           "channels":[{{"sampler":0,"target":{{"node":0,"path":"translation"}}}}]}})",
        comma, clips[i].name, 2 * i, 2 * i + 1);
  }
  const std::size_t bytes = data.size() * sizeof(float);
  write(stem + ".bin", {reinterpret_cast<const char*>(data.data()), bytes});
  write(stem + ".gltf",
        fmt::format(R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],
          "nodes":[{{"name":"root","children":[1]}},{{"name":"{0}","translation":[0,1,0]}}],
          "skins":[{{"joints":[0,1]}}],"buffers":[{{"uri":"{1}.bin","byteLength":{2}}}],
          "bufferViews":[{{"buffer":0,"byteLength":{2}}}],"accessors":[{3}],"animations":[{4}]}})",
                    tip, stem.substr(stem.rfind('/') + 1), bytes, accessors, animations));
}

void Project::write_hero() const {
  for (const std::string name : {"hero.glb", "hero.json"}) {
    write(name, read_file(source_path("samples/assets/" + name)));
  }
}

std::string Project::ok(const std::string& line) const {
  const Run done = run("set -e\n" + line);
  REQUIRE_MESSAGE(done.status == 0, line, "\n", done.err);
  return done.out;
}

std::string from(const std::string& text, const std::string& mark) {
  REQUIRE_MESSAGE(contains(text, mark), mark, " is not in ", text);
  return text.substr(text.find(mark));
}

std::vector<double> numbers_after(const std::string& json, const std::string& key) {
  std::string rest = from(json, '"' + key + "\":").substr(key.size() + 3);
  char* at = rest.data();
  if (*at != '[') return {std::strtod(at, nullptr)};
  std::vector<double> numbers;
  while (*at == '[' || *at == ',') numbers.push_back(std::strtod(at + 1, &at));
  return numbers;
}

}  // namespace animkiln::test
