#include "importers/check/check_model.h"

#include <cmath>

#include "tests/importers/fbx/fbx_file.h"

namespace animkiln::test {
namespace {

/// A valid character: two joints, and a skinned triangle 2 m tall.
source::Model figure() {
  source::Model model{.file = "hero.glb"};
  model.joints = {{"hips", -1, {{0, 1, 0}}}, {"arm", 0, {{0, 0.5, 0}}}};
  model.morphs = {{"body/grin"}};
  model.skins = {{"skin", {0, 1}, std::vector(2, glm::dmat4(1))}};
  model.meshes = {{.name = "body",
                   .skin = 0,
                   .positions = {{0, -1, 0}, {1, 0, 0}, {0, 1, 0}},
                   .indices = {0, 1, 2},
                   .influences = 2,
                   .bones = {0, 1, 0, 1, 0, 1},
                   .weights = {1, 0, 0.6F, 0.4F, 1, 0}}};
  return model;
}

Imported check(source::Model model) {
  Imported result{std::move(model)};
  importers::check_model(result.model, result.diagnostics);
  return result;
}

/// The figure with a clip at 30 frames a second, in which `change` is given each frame's number.
template <class Change>
source::Model with_clip(int frames, const Change& change, LoopMode loop = LoopMode::once) {
  source::Model model = figure();
  const auto sample = [change, rest = source::rest_pose(model)](double time, source::Pose& pose) {
    pose = rest;
    change(static_cast<int>(std::lround(time * 30)), pose);
  };
  model.clips = {
      {.name = "move", .duration = frames / 30.0, .rate = 30, .sample = sample, .loop = loop}};
  return model;
}

source::Model swinging(const std::vector<double>& degrees, LoopMode loop = LoopMode::once) {
  const auto turn = [degrees](int frame, source::Pose& pose) {
    const glm::dquat rotation = glm::angleAxis(glm::radians(degrees[frame]), glm::dvec3(0, 0, 1));
    pose.joints[1].rotation = frame % 2 == 0 ? rotation : -rotation;  // Signs must not matter.
  };
  return with_clip(static_cast<int>(degrees.size()) - 1, turn, loop);
}

bool is_quiet(source::Model model) { return check(std::move(model)).diagnostics.all().empty(); }

TEST_CASE("checks: ordinary models and motion are quiet") {
  CHECK(is_quiet(figure()));
  CHECK(is_quiet(swinging({20}, LoopMode::loop)));
  CHECK(is_quiet(swinging({0, -10, -20, 10, 110, 130, 128, 128})));  // A fast blow.
  CHECK(is_quiet(swinging({0, 30, 0, 30, 0, 30, 0})));               // A shake.
  CHECK(is_quiet(swinging({0, 90, 180, 270, 360}, LoopMode::loop)));
  CHECK(is_quiet(swinging({0, 10, 20, 10, 0, -10, -20, -10}, LoopMode::loop)));
}

TEST_CASE("checks: every problem is reported, each with its place") {
  source::Model model = with_clip(9, [](int frame, source::Pose& pose) {
    if (frame == 3) pose.joints[1].scale.y = INFINITY;
  });
  model.morphs[0].rest = NAN;
  model.skins[0].inverse_binds[0][3].x = NAN;
  model.skins[0].inverse_binds[1][1] = model.skins[0].inverse_binds[1][0];
  model.meshes[0].indices[2] = 3;
  model.meshes[0].bones[0] = 2;
  model.meshes[0].positions[0].z = NAN;
  model.meshes[0].morph_targets = {{0, {7}, {{}}}};
  const Imported checked = check(model);
  CHECK(checked.reports("not-finite",
                        "clip \"move\": error[not-finite]: \"arm\" is not finite at 0.100 s"));
  CHECK(checked.reports("not-finite", "morph \"body/grin\""));
  CHECK(checked.reports("not-finite", "joint \"hips\""));
  CHECK(checked.reports("not-finite", "position"));
  CHECK(checked.reports("singular-bind", "hero.glb:joint \"arm\""));
  CHECK(checked.reports("index-out-of-range", "triangle"));
  CHECK(checked.reports("index-out-of-range", "bone"));
  CHECK(checked.reports("index-out-of-range", "morph target"));
  CHECK(checked.diagnostics.error_count() == 8);
}

TEST_CASE("checks: frames times joints are bounded, before any is sampled") {
  source::Model model = with_clip(500'000, [](int, source::Pose&) { FAIL("sampled"); });
  while (model.joints.size() < 299) model.joints.push_back({std::to_string(model.joints.size())});
  CHECK(check(model).reports("too-many-frames", "make 150000000, and the limit is 128000000"));
}

TEST_CASE("checks: a hierarchy that is no tree") {
  source::Model model = figure();
  model.joints[0].parent = 1;
  model.joints[1].parent = 9;
  CHECK(check(model).reports("cycle", "hips"));
  CHECK(check(model).reports("index-out-of-range", "arm"));
}

TEST_CASE("checks: a character 100 times off, but not a prop") {
  source::Model model = figure();
  model.joints[0].rest.scale = glm::dvec3(100);
  CHECK(check(model).reports("suspicious-scale", "--scale 0.01"));
  model.joints[0].rest.scale = glm::dvec3(0.01);
  CHECK(check(model).reports("suspicious-scale", "--scale 100"));
  model.skins.clear();
  model.meshes[0].skin = -1;
  CHECK(is_quiet(model));
}

TEST_CASE("checks: weights that do not sum to 1") {
  source::Model model = figure();
  model.meshes[0].weights[0] = 0.995F;
  CHECK(is_quiet(model));
  model.meshes[0].weights[0] = 0.7F;
  CHECK(check(model).reports("weight-sum", "1 of its 3 vertices"));
}

TEST_CASE("checks: a pop is one frame astray, or one jump between calm frames") {
  CHECK(check(swinging({0, 1, 2, 40, 4, 5, 6})).reports("pop", "0.100 s: \"arm\" turns"));
  CHECK(check(swinging({0, 1, 2, 90, 91, 92})).reports("pop", "0.100 s"));
  CHECK(check(swinging({90, 0, 1, 2, 3})).reports("pop", "0.033 s"));
  CHECK(check(swinging({0, 1, 2, 3, 90})).reports("pop", "0.133 s"));
  const auto hop = [](int frame, source::Pose& pose) { pose.joints[0].position.y += frame == 5; };
  CHECK(check(with_clip(9, hop)).reports("pop", "\"hips\" moves 1 m"));

  source::Model stepped = swinging({0, 1, 2, 90, 91, 92});
  stepped.clips[0].steps = {0.1};
  CHECK(is_quiet(stepped));
}

TEST_CASE("checks: in steady motion, however fast, a modest pop shows") {
  CHECK(check(swinging({0, 8, 16, 36, 32, 40, 48})).reports("pop", "0.100 s: \"arm\" turns 12"));
  CHECK(check(swinging({0, 8, 16, 54, 62, 70, 78})).reports("pop", "0.100 s: \"arm\" turns 30"));
  CHECK(is_quiet(swinging({0, 20, 40, 60, 40, 20, 0})));  // A bounce.
  const auto trip = [](int frame, source::Pose& pose) {
    pose.joints[0].position += glm::dvec3(0, frame == 5 ? 0.05 : 0, frame * 0.1);
  };
  CHECK(check(with_clip(9, trip)).reports("pop", "\"hips\" moves 0.05 m"));
  const auto swell = [](int frame, source::Pose& pose) { pose.joints[1].scale.x += frame == 5; };
  CHECK(check(with_clip(9, swell)).reports("pop", "\"arm\" changes scale"));
  const auto hide = [](int frame, source::Pose& pose) {
    pose.joints[1].scale = glm::dvec3(frame < 5 ? 1 : 0);
  };
  CHECK(is_quiet(with_clip(9, hide)));
}

TEST_CASE("checks: a seam matters only in a loop") {
  const std::vector<double> open = {0, 5, 10, 15, 20};
  CHECK(check(swinging(open, LoopMode::loop)).reports("loop-seam", "\"arm\" turns 20 degrees"));
  CHECK(is_quiet(swinging(open)));
  CHECK(is_quiet(swinging(open, LoopMode::ping_pong)));
  const auto travel = [](int frame, source::Pose& pose) {
    pose.joints[0].position.z = frame / 10.0;
  };
  CHECK(check(with_clip(9, travel, LoopMode::loop)).reports("loop-seam", "root_motion"));
  const auto grin = [](int frame, source::Pose& pose) { pose.morphs[0] = frame / 10.0; };
  CHECK(check(with_clip(9, grin, LoopMode::loop)).reports("loop-seam", "body/grin"));
}

}  // namespace
}  // namespace animkiln::test
