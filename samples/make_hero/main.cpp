// Makes the sample characters:
// animkiln-make-hero samples/assets/hero.glb samples/assets/goblin.glb
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include "glb.h"
#include "goblin.h"

namespace {

std::string make_hero() {
  std::vector<hero::Motion> motions = hero::actions();
  for (const auto& more : {hero::combat(), hero::gaits()})
    motions.insert(motions.end(), more.begin(), more.end());
  return hero::to_glb({"hero", hero::joints}, hero::make_body(), motions);
}

std::string make_goblin() {
  return hero::to_glb({"goblin", goblin::make_joints()}, goblin::make_body(), {});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    std::fputs("usage: animkiln-make-hero HERO.glb [GOBLIN.glb]\n", stderr);
    return 2;
  }
  for (int i = 1; i < argc; ++i) {
    try {
      const std::string bytes = i == 1 ? make_hero() : make_goblin();
      if (!(std::ofstream(argv[i], std::ios::binary) << bytes << std::flush)) {
        throw std::runtime_error("cannot write the file");
      }
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s: %s\n", argv[i], error.what());
      return 1;
    }
  }
}
