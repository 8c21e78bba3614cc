#include <animkiln/clip.h>

#include "tests/runtime/graph/actor.h"

namespace animkiln::test {
namespace {

/// "climb" rises 0.5 m and goes 0.25 m ahead in each cycle of 1 s.
Bundle ladder_bundle() {
  TestRig rig = actor_rig();
  rig.clips.push_back({.name = "climb",
                       .motion = [](float, RigPose&) {},
                       .loop = LoopMode::loop,
                       .root_motion = {{}, {{0, 0.5F, 0.25F}}}});
  return actor_bundle(rig);
}

}  // namespace

TEST_CASE("root motion: a climb lifts its entity, at any update size") {
  const Bundle bundle = ladder_bundle();
  CHECK(must(bundle.clip("climb")).root_motion(0.5).translation.y == doctest::Approx(0.25));
  for (const int updates : cuts) {
    CAPTURE(updates);
    Actor actor(bundle);
    actor.play("climb");
    actor.run(2.5, updates);
    CHECK(actor.transform().position.y == doctest::Approx(1.25));
    CHECK(actor.transform().position.z == doctest::Approx(0.625));
    CHECK(actor.animator.root_motion().translation.y == doctest::Approx(1.25 / updates));
  }
}

TEST_CASE("bundles: the format version is the oldest that holds every asset") {
  CHECK(actor_bundle().format_version() == 1);
  const Bundle newer = actor_bundle(actor_rig(), [](BundleBuilder& builder) {
    builder.add("later", {make_asset_kind("LATE"), {std::byte{1}}, 2});
  });
  CHECK(newer.format_version() == 2);
}

}  // namespace animkiln::test
