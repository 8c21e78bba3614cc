#include "importers/bake/rename_over.h"

#include <doctest/doctest.h>

#include <map>
#include <string>

namespace animkiln::importers {
namespace {

namespace fs = std::filesystem;

/// A folder under Windows's rules: the mapped file can be renamed, and nothing can replace it.
struct WindowsFolder {
  std::map<fs::path, std::string> files = {{"hero.akb", "mapped"}, {"new.tmp", "fresh"}};
  std::string locked;  ///< The contents of a file that is open without FILE_SHARE_DELETE.

  std::error_code rename(const fs::path& from, const fs::path& to) {
    if (files.at(from) == locked || (files.contains(to) && files.at(to) == "mapped")) {
      return std::make_error_code(std::errc::permission_denied);
    }
    files[to] = files.at(from);
    files.erase(from);
    return {};
  }

  std::error_code replace() {
    return rename_in_two_steps(
        "new.tmp", "hero.akb", "new.old",
        [this](const fs::path& from, const fs::path& to) { return rename(from, to); });
  }
};

TEST_CASE_FIXTURE(WindowsFolder, "rename over: a mapped file is moved aside") {
  REQUIRE(rename("new.tmp", "hero.akb"));
  CHECK_FALSE(replace());
  CHECK(files.at("hero.akb") == "fresh");
  CHECK(files.at("new.old") == "mapped");
}

TEST_CASE_FIXTURE(WindowsFolder, "rename over: the old file keeps its name if either step fails") {
  SUBCASE("the first") { locked = "mapped"; }
  SUBCASE("the second") { locked = "fresh"; }
  CHECK(replace());
  CHECK(files.at("hero.akb") == "mapped");
  CHECK_FALSE(files.contains("new.old"));
}

}  // namespace
}  // namespace animkiln::importers
