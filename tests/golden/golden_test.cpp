#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/golden/playback_trace.h"
#include "tests/support/near.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

/// Numbers may differ by a fifth of a millimetre, since each platform has its own sine.
bool says_the_same(const std::string& got, const std::string& want) {
  std::istringstream got_words(got);
  std::istringstream want_words(want);
  std::string a;
  for (std::string b; want_words >> b;) {
    if (!(got_words >> a)) return false;
    const bool numbers = a.find('.') != std::string::npos && b.find('.') != std::string::npos;
    if (a != b && !(numbers && std::abs(std::stod(a) - std::stod(b)) <= 2e-4)) return false;
  }
  return !(got_words >> a);
}

void check_golden(const std::string& name, std::uint32_t version) {
  const std::string stem = source_path("tests/golden/" + name);
  const Bundle bundle = must(Bundle::open(stem + ".akb"));
  must(bundle.verify());
  CHECK(bundle.format_version() == version);

  // To record a new version's bundles, run this test with the variable set.
  const std::string trace = playback_trace(bundle);
  const std::string expected = read_file(stem + ".txt");
  if (expected.empty() && std::getenv("ANIMKILN_RECORD_GOLDEN") != nullptr) {
    std::ofstream(stem + ".txt", std::ios::binary) << trace;
  }
  std::istringstream got_lines(trace);
  std::istringstream want_lines(expected);
  std::string got;
  for (std::string want; std::getline(want_lines, want);) {
    std::getline(got_lines, got);
    INFO(name, ": ", got, " should be ", want);
    REQUIRE(says_the_same(got, want));
  }
  CHECK_FALSE(std::getline(got_lines, got).good());
}

TEST_CASE("golden: version 1 bundles, with every kind of asset, play as they did") {
  check_golden("v1/everything", 1);
  check_golden("v1/exact", 1);
}

}  // namespace
}  // namespace animkiln::test
