// Makes the sample character: animkiln-make-hero samples/assets/hero.glb
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include "glb.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: animkiln-make-hero OUT.glb\n", stderr);
    return 2;
  }
  try {
    std::vector<hero::Motion> motions = hero::actions();
    for (const hero::Motion& gait : hero::gaits()) motions.push_back(gait);
    const std::string bytes = hero::to_glb(hero::make_body(), motions);
    if (!(std::ofstream(argv[1], std::ios::binary) << bytes << std::flush)) {
      throw std::runtime_error("cannot write the file");
    }
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
    return 1;
  }
}
