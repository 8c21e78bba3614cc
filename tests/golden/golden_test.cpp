#include <animkiln/animkiln.h>

#include <algorithm>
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

void check_trace(const std::string& trace, const std::string& expected) {
  std::istringstream got_lines(trace);
  std::istringstream want_lines(expected);
  std::string got;
  for (std::string want; std::getline(want_lines, want);) {
    std::getline(got_lines, got);
    INFO(got, " should be ", want);
    REQUIRE(says_the_same(got, want));
  }
  CHECK_FALSE(std::getline(got_lines, got).good());
}

/// To record a new version's files, run these tests once with ANIMKILN_RECORD_GOLDEN set.
std::string golden_file(const std::string& name, std::string_view today) {
  const std::string path = source_path("tests/golden/" + name);
  if (read_file(path).empty() && std::getenv("ANIMKILN_RECORD_GOLDEN") != nullptr)
    std::ofstream(path, std::ios::binary) << today;
  return read_file(path);
}

std::vector<std::byte> golden_state(const std::string& name, const std::vector<std::byte>& today) {
  const std::string text =
      golden_file(name, {reinterpret_cast<const char*>(today.data()), today.size()});
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

void check_golden(const std::string& name, std::uint32_t version) {
  INFO(name);
  const Bundle bundle = must(Bundle::open(source_path("tests/golden/" + name + ".akb")));
  must(bundle.verify());
  CHECK(bundle.format_version() == version);
  const std::string trace = playback_trace(bundle);
  check_trace(trace, golden_file(name + ".txt", trace));
}

TEST_CASE("golden: version 1 bundles, with every kind of asset, play as they did") {
  check_golden("v1/everything", 1);
  check_golden("v1/exact", 1);
}

TEST_CASE(
    "golden: a version 2 bundle, with fast clips, a matcher and compact meshes, plays as it did") {
  check_golden("v2/everything", 2);
  const Bundle bundle = must(Bundle::open(source_path("tests/golden/v2/everything.akb")));
  CHECK(must(bundle.clip("walk")).codec() == ClipCodec::fast);
  const auto image =
      find_image(bundle, must(bundle.find<ParticleEffect>("sparks")).describe().image);
  REQUIRE(image.has_value());
  const std::string png = read_file(source_path("tests/golden/v2/spark.png"));
  CHECK(std::ranges::equal(image->file(), std::as_bytes(std::span(png))));
}

TEST_CASE("golden: state that release 1.1 saved, in mid-transition, carries on as it did") {
  const Bundle bundle = must(Bundle::open(source_path("tests/golden/v2/everything.akb")));
  World world;
  const Entity scene = must(spawn_scene(world, must(bundle.find<Scene>("main"))));
  const Entity hero = find_entity(world, scene, "hero");
  next_frames(world, scene, bundle, 5);
  const auto saved_world = golden_state("v2/world.state", must(save_world(world)));
  const auto saved_hero = golden_state("v2/character.state", must(save_character(world, hero)));

  World loaded;
  must(load_world(loaded, saved_world, {&bundle, 1}));
  const std::string whole = read_file(source_path("tests/golden/v2/everything.txt"));
  const std::size_t from = whole.find("time 1.5"),
                    to = whole.find('\n', whole.rfind("\nstate ") + 1);
  REQUIRE(from < to);
  check_trace(next_frames(loaded, scene, bundle, 5), whole.substr(from, to + 1 - from));

  World joined;
  const Entity twin = spawn_model(joined, must(bundle.model("hero")), world.get<Transform>(hero));
  must(load_character(joined, twin, saved_hero, {&bundle, 1}));
  world.update(0.05);
  joined.update(0.05);
  CHECK(joined.get<Animator>(twin).state() == "second");
  for (std::size_t joint = 0; joint < joint_matrices(world, hero).size(); ++joint)
    CHECK(joint_matrices(joined, twin)[joint].position() ==
          near(joint_matrices(world, hero)[joint].position(), 2e-4F));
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
