#include <animkiln/bake.h>
#include <animkiln/bundle.h>
#include <animkiln/clip.h>

#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/near.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

std::string mixamo_file(const std::string& prefix, double seconds) {
  FbxFile file;
  const FbxRecord& hips = file.node(prefix + "Hips").set("Lcl Translation", {0, 1, 0});
  file.node(prefix + "Head", &hips).set("Lcl Translation", {0, 0.5, 0});
  file.take("mixamo.com", 0, seconds);
  if (seconds > 0) file.animate(hips, "Lcl Translation", "Z", {{0, 0}, {seconds, 1}});
  return file.bytes(Encoding::binary);
}

TEST_CASE("fbx bake: a character and thirty files, in paths with spaces, brackets and accents") {
  const ScratchFolder folder;
  BakeOptions options{
      .inputs = {folder.write("[art] é/Héro (1).FBX", mixamo_file("mixamorig:", 0))}};
  for (int i = 1; i <= 30; ++i) {
    options.animations.push_back(folder.write("[art] é/marché [" + std::to_string(i) + "].fbx",
                                              mixamo_file("mixamorig1:", i / 10.0)));
  }
  const BakeResult result = bake(options);
  CHECK(result.diagnostics.empty());
  REQUIRE(result.bundle);
  CHECK(must(result.bundle->clip("marché [1]")).duration() == doctest::Approx(0.1));
  CHECK(must(result.bundle->clip("marché [30]")).duration() == doctest::Approx(3));
}

TEST_CASE("fbx bake: each bad file gets the message of its cause") {
  const ScratchFolder folder;
  const std::string whole = mixamo_file("", 1);
  const BakeResult result = bake(
      {.inputs = {folder.write("hero.fbx", whole)},
       .animations = {
           folder.write("pointer.fbx", "version https://git-lfs.github.com/spec/v1\nsize 9\n"),
           folder.write("cut.fbx", whole.substr(0, whole.size() / 2)),
           folder.write("a/walk.fbx", whole), folder.write("b/walk.fbx", mixamo_file("", 2))}});
  Imported said;
  for (const Diagnostic& each : result.diagnostics) said.diagnostics.add(each);
  CHECK(said.reports("lfs-pointer", "pointer.fbx"));
  CHECK(said.reports("truncated-file", "cut.fbx"));
  CHECK(said.reports("name-clash", "a/walk.fbx"));
  CHECK(said.reports("name-clash", "b/walk.fbx"));
  CHECK_FALSE(result.bundle);
}

}  // namespace
}  // namespace animkiln::test
