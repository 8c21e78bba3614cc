#include "importers/io/input_files.h"

#include <doctest/doctest.h>

#include <filesystem>

#include "importers/diagnostics/diagnostics.h"
#include "importers/io/wildcard.h"
#include "tests/support/paths.h"

namespace animkiln::importers {
namespace {

namespace fs = std::filesystem;

/// What `read` gives, or the code of its refusal.
template <class Read>
doctest::String outcome(const Read& read) {
  try {
    return read().c_str();
  } catch (const Refusal& refusal) {
    return refusal.diagnostic.code.c_str();
  }
}

TEST_CASE("input files: each kind of unusable file has its own refusal, and all are on record") {
  const test::ScratchFolder folder;
  InputFiles files;
  const auto read = [&](const std::string& path) {
    return outcome([&] { return files.read(path, 100); });
  };
  CHECK(read(folder.write("héros [1].glb", "content")) == "content");
  CHECK(read(folder.path("gone.glb")) == "missing-file");
  CHECK(read(folder.path()) == "not-a-file");
  CHECK(read(folder.write("empty.glb", "")) == "empty-file");
  CHECK(read(folder.write("large.glb", std::string(101, 'x'))) == "too-large");
  CHECK(read(folder.write("lfs.glb", "version https://git-lfs.github.com/spec/v1\n")) ==
        "lfs-pointer");
  CHECK(files.files().size() == 6);
  CHECK(files.files().contains(folder.path("gone.glb")));
}

TEST_CASE("input files: a model reaches the files of its project and no others") {
  const test::ScratchFolder folder;
  const std::string model = folder.write("game/models/a.gltf", "{}");
  const std::string secret = folder.write("game-secrets/key.bin", "secret");
  folder.write("game/buffers/x.bin", "inside");
  fs::create_symlink(secret, folder.path("game/models/link.bin"));
  fs::create_directory_symlink(folder.path("game-secrets"), folder.path("game/models/linked"));
  InputFiles files;
  const auto read = [&](const std::string& path) {
    return outcome([&] { return files.read_beside(model, path, 100); });
  };
  CHECK(read("../buffers/x.bin") == "outside-project");

  SUBCASE("as the working folder") {
    const fs::path before = fs::current_path();
    fs::current_path(folder.path("game"));
    CHECK(read("../buffers/x.bin") == "inside");
    CHECK(read(secret) == "outside-project");
    fs::current_path("/");
    CHECK(read(secret) == "outside-project");
    fs::current_path(before);
  }
  SUBCASE("never as the root") {
    files.add_project_folder("/");
    CHECK(read(secret) == "outside-project");
  }
  SUBCASE("as a folder that was added") {
    files.add_project_folder(folder.path("game"));
    CHECK(read("..\\buffers\\x.bin") == "inside");
    CHECK(read(folder.path("game/buffers/x.bin")) == "inside");
    CHECK(read("../../game-secrets/key.bin") == "outside-project");
    CHECK(read("link.bin") == "outside-project");
    CHECK(read("linked/key.bin") == "outside-project");
    CHECK(read("../buffers/../models/link.bin") == "outside-project");
    CHECK(read("linked/../game-secrets/key.bin") == "outside-project");
  }
}

TEST_CASE("input files: globs give sorted files, and a path that exists stands for itself") {
  const test::ScratchFolder folder;
  for (const char* name :
       {"m [v2]/b.fbx", "m [v2]/a.fbx", "m [v2]/[a].fbx", "m [v2]/._a.fbx", "m [v2]/deep/c.fbx"}) {
    folder.write(name, "x");
  }
  InputFiles files;
  const std::string base = folder.path("m [v2]/");
  const auto expand = [&](const std::string& pattern) {
    std::string names;
    for (const std::string& path : files.expand(base + pattern))
      names += path.substr(base.size()) + ' ';
    return doctest::String(names.c_str());
  };
  CHECK(expand("*.fbx") == "[a].fbx a.fbx b.fbx ");
  CHECK(files.folders() == std::set{folder.path("m [v2]")});
  CHECK(files.globs().at(0).matches.size() == 3);
  CHECK(expand("[a].fbx") == "[a].fbx ");
  CHECK(expand("[b].fbx") == "b.fbx ");
  CHECK(expand("**/?.fbx") == "a.fbx b.fbx deep/c.fbx ");
  CHECK(expand("*.glb") == "");
  CHECK(files.expand("gone.fbx") == std::vector<std::string>{"gone.fbx"});
}

TEST_CASE("input files: files in memory stand in for the whole disk") {
  const test::ScratchFolder folder;
  InputFiles files;
  files.replace_disk({{"a.bin", "first"}, {"b.bin", "second"}});
  const std::string on_disk = folder.write("c.bin", "third");
  CHECK(outcome([&] { return files.read_beside("model.gltf", "b.bin", 100); }) == "second");
  CHECK(outcome([&] { return files.read(on_disk, 100); }) == "missing-file");
  CHECK(files.expand("*.bin") == std::vector<std::string>{"a.bin", "b.bin"});
}

TEST_CASE("input files: wildcards match whole characters") {
  CHECK(matches_wildcard("*_end", "toe_end_end"));
  CHECK(matches_wildcard("h?ros", "héros"));
  CHECK(matches_wildcard("take[0-9][!a]", "take7b"));
  CHECK(matches_wildcard("a[b*", "a[b"));
  CHECK_FALSE(matches_wildcard("*a*b", "ba"));
  CHECK_FALSE(matches_wildcard("take[!0-9]", "take7"));
}

}  // namespace
}  // namespace animkiln::importers
