#include "importers/read_model.h"
#include "tests/importers/loaded_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using doctest::Contains;

/// One bone that goes `distance` along X in a frame.
std::string smd(const std::string& distance) {
  return "version 1\nnodes\n0 \"hip\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\ntime 1\n0 " +
         distance + " 0 0 0 0 0\nend\n";
}

TEST_CASE("assimp: a DirectX file is read with a warning, at its own rate") {
  const LoadedModel read = load_bytes(R"(xof 0303txt 0032
AnimTicksPerSecond { 10; }
Frame hip { FrameTransformMatrix { 1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,0.0,1.0;; } }
AnimationSet slide { Animation { { hip }
  AnimationKey { 2; 2; 0; 3; 0.0,0.0,0.0;;, 20; 3; 4.0,0.0,0.0;;; } } }
)",
                                      "a.X");
  CHECK(read.codes() == "unverified-format");
  CHECK(read.joint_names() == "hip");
  CHECK(read.clip("slide").duration == 2);
  CHECK(read.matrix(0, 0.5).position() == near(Vec3{1, 0, 0}));
  CHECK(load_bytes("xof 0303txt 0032 Frame {{", "a.x").codes() == "damaged-file");
}

TEST_CASE("assimp: the other files that a model uses are on record, and those it lacks are not") {
  const ScratchFolder folder;
  const std::string model = folder.write("a.smd", smd("1"));
  const auto files_read = [&] {
    importers::InputFiles files;
    importers::Diagnostics diagnostics;
    CHECK(importers::read_model(model, files, diagnostics).has_value());
    return files.files();
  };
  CHECK(files_read() == std::set{model});
  const std::string list = folder.write("a_animation.txt", "run run.smd\n");
  const std::string run = folder.write("run.smd", smd("3"));
  CHECK(files_read() == std::set{model, list, run});
  CHECK(load_path(model).clip_names() == Contains("run"));
}

TEST_CASE("assimp: a model cannot pull in a file from outside the project") {
  const ScratchFolder folder;
  folder.write("run.smd", smd("3"));
  folder.write("art/a_animation.txt", "run ../run.smd\n");
  const std::string model = folder.write("art/a.smd", smd("1"));
  CHECK(load_path(model).codes() == "outside-project");
  CHECK(load_path(model, true).clip_names() == Contains("run"));
}

TEST_CASE("assimp: an extension that other programs share is a model's only when named as one") {
  for (const char* path : {"sprite.ase", "a.mesh.xml"}) {
    CHECK(importers::is_model_path(path));
    CHECK_FALSE(importers::is_surely_model_path(path));
  }
  CHECK_FALSE(importers::is_model_path("a.xml"));
}

}  // namespace
}  // namespace animkiln::test
