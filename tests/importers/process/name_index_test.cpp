#include "importers/process/name_index.h"

#include <doctest/doctest.h>

#include <algorithm>

namespace animkiln::importers {
namespace {

TEST_CASE(
    "name index: every unknown name is reported, and only the first 100 search for a near one") {
  struct Joint {
    std::string name;
  };
  std::vector<Joint> joints;
  std::vector<Placed<std::string>> unknown;
  for (int i = 0; i < 2000; ++i) {
    joints.push_back({"bone" + std::to_string(i)});
    unknown.push_back({"bnoe" + std::to_string(i)});
  }
  Diagnostics diagnostics;
  const std::vector<bool> matched =
      NameIndex(joints, "joint", "hero.glb", diagnostics).match(unknown);
  CHECK(std::count(matched.begin(), matched.end(), true) == 0);
  CHECK(diagnostics.error_count() == 2000);
  const auto suggests = [](const Diagnostic& each) {
    return each.message.find("did you mean") != std::string::npos;
  };
  CHECK(std::count_if(diagnostics.all().begin(), diagnostics.all().end(), suggests) == 100);
  CHECK(diagnostics.all().back().message.find("\"bnoe1999\"") != std::string::npos);
}

}  // namespace
}  // namespace animkiln::importers
