#include <animkiln/bake.h>

// An editor that bakes in its own process.
int main(int argc, char** argv) {
  const animkiln::BakeResult result = animkiln::bake({.inputs = {argv + 1, argv + argc}});
  return result.bundle && result.bundle->clip("walk") ? 0 : 1;
}
