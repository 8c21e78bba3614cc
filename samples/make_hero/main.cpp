// Makes the sample models in a folder: animkiln-make-hero samples/assets
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include "cape.h"
#include "glb.h"
#include "goblin.h"

namespace {

std::vector<hero::Motion> joined(std::initializer_list<std::vector<hero::Motion>> lists) {
  std::vector<hero::Motion> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::string make_hero() {
  return hero::to_glb({"hero", hero::joints}, hero::make_body(),
                      joined({hero::actions(), hero::combat(), hero::gaits()}));
}

std::string make_takes() {
  return hero::to_glb({"hero", hero::joints}, {}, joined({hero::journeys(), hero::stunts()}));
}

std::string make_goblin() {
  return hero::to_glb({"goblin", goblin::make_joints()}, goblin::make_body(), {});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: animkiln-make-hero FOLDER\n", stderr);
    return 2;
  }
  const std::pair<const char*, std::string (*)()> models[] = {{"hero", make_hero},
                                                              {"hero_takes", make_takes},
                                                              {"goblin", make_goblin},
                                                              {"cape", hero::make_cape}};
  for (const auto& [name, make] : models) {
    const std::string path = std::string(argv[1]) + '/' + name + ".glb";
    try {
      const std::string bytes = make();
      if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
        throw std::runtime_error("cannot write the file");
      }
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s: %s\n", path.c_str(), error.what());
      return 1;
    }
  }
}
