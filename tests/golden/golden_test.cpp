#include <animkiln/pose.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "runtime/src/codec/blocks/blocks.h"
#include "runtime/src/codec/blocks/format.h"
#include "runtime/src/pose/pose_access.h"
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

TEST_CASE("golden: a version 1 clip with full turns, scale and blocks of several parts") {
  const Bundle bundle = must(Bundle::open(source_path("tests/golden/v1/wide.akb")));
  must(bundle.verify());
  const Model model = must(bundle.model("wide"));
  const Clip clip = must(model.clip("whirl"));
  CHECK(detail::PoseAccess::spins(clip));
  const std::byte* block = detail::locate_block(detail::PoseAccess::keys(clip), 0).at;
  CHECK(detail::read_unaligned<detail::PartHeader>(block).more_parts != 0);

  std::vector<float> values(LocalPose::size_for(model));
  const LocalPose pose(model, values);
  REQUIRE(model.joint_count() == 70);
  for (int frame = 0; frame <= 30; ++frame) {
    const float time = static_cast<float>(frame) / 30;
    REQUIRE(sample_clip(model, clip, time, pose));
    for (int joint = 0; joint < 70; ++joint) {
      // The motion that was baked.
      const auto j = static_cast<float>(joint);
      const Matrix want = to_matrix(
          {{0.01F * j, 0.1F * std::sin(3 * time + j), 0},
           from_axis_angle(normalize(Vec3{1, static_cast<float>(joint % 5), 2}), 4 * pi * time),
           {1 + 0.5F * std::sin(2 * time + j), 1, 1}});
      const Matrix got = to_matrix(pose.joint(joint));
      for (const Vec3 point : {Vec3{0.03F, 0, 0}, Vec3{0, 0.03F, 0}, Vec3{0, 0, 0.03F}})
        REQUIRE(distance(transform_point(got, point), transform_point(want, point)) <= 0.101e-3F);
    }
  }
}

}  // namespace
}  // namespace animkiln::test
