#include "importers/read_model.h"

#include "tests/importers/loaded_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

TEST_CASE("formats: VRM models and animations are glTF") {
  const std::string hero = read_file(source_path("samples/assets/hero.glb"));
  const doctest::String joints = load_bytes(hero, "a.glb").joint_names();
  for (const char* name : {"a.vrm", "a.VRMA"}) {
    CHECK(importers::is_model_path(name));
    CHECK(load_bytes(hero, name).joint_names() == joints);
  }
}

}  // namespace
}  // namespace animkiln::test
