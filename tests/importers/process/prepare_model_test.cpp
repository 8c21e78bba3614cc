#include "importers/process/prepare_model.h"

#include <cmath>
#include <cstdint>

#include "tests/importers/gltf/fixture.h"
#include "tests/importers/loaded_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using doctest::Approx;
using doctest::Contains;
using importers::ClipRequest;
using importers::ModelRequest;
using Root = importers::RootMotionRequest;
using Name = importers::Placed<std::string>;

struct Prepared : LoadedModel {
  std::vector<importers::CompressSettings> settings;
};

Prepared prepare(const std::string& bytes, ModelRequest request) {
  const ScratchFolder folder;
  request.file.value = folder.write("hero.gltf", bytes);
  importers::InputFiles files;
  Prepared prepared;
  if (auto result = prepare_model(request, files, prepared.diagnostics)) {
    prepared.result = std::move(result->model);
    prepared.settings = std::move(result->settings);
  }
  return prepared;
}

void append(std::vector<float>& list, Quat q) { list.insert(list.end(), {q.x, q.y, q.z, q.w}); }
Quat about(Vec3 axis, float angle) { return from_axis_angle(axis, radians(angle)); }

/// hips > spine > hand, hips > tail, and a skinned `body` with a morph target.
Prepared prepare_hero(const ModelRequest& request) {
  GltfFixture file;
  file.floats("VEC3", {0, 1, 0.2F, 0, 1.5F, 0, 1.8F, 1.5F, 0});
  file.integers("VEC4", 5121, bytes_of<std::uint8_t>({0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0}));
  file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  std::vector<float> binds;
  for (const Vec2 at : {Vec2{0, 1}, Vec2{0, 1.5F}, Vec2{1, 1.5F}}) {
    binds.insert(binds.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, 0, 1});
  }
  file.floats("MAT4", binds);
  file.floats("VEC3", {0, 0, 0.1F, 0, 0, 0, 0, 0, 0});
  file.keys(3, "translation", {0, 2}, {0, 0, 0, 0, 0, -2});
  file.keys(2, "translation", {0, 0.2F, 0.7F, 2}, {1, 0, 0, 2, 0, 0, 3, 0, 0, 3, 0, 0}, "STEP");
  file.end_clip("take");
  std::vector<float> bow;
  for (const Quat q : {about({0, 1, 0}, 90), about({0, 1, 0}, 90) * about({1, 0, 0}, 40)})
    append(bow, q);
  file.keys(1, "rotation", {0, 1}, bow);
  file.keys(1, "scale", {0, 1}, {2, 2, 2, 3, 2, 2});
  file.keys(1, "translation", {0, 1}, {0, 0.5F, 0, 0, 0.75F, 0});
  file.keys(4, "weights", {0, 1}, {0.25F, 1});
  file.end_clip("bow");
  return prepare(file.gltf("'nodes':[{'name':'hips','translation':[0,1,0],'children':[1,3]},{'name'"
                           ":'spine','translation':[0,0.5,0],'children':[2]},"
                           "{'name':'hand','translation':[1,0,0]},{'name':'tail'},{'name':'body','"
                           "mesh':0,'skin':0}],"
                           "'skins':[{'joints':[0,1,2],'inverseBindMatrices':3}],"
                           "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'"
                           "WEIGHTS_0':2},'targets':[{'POSITION':4}]}]}]"),
                 request);
}

/// Where the hero's third vertex, which the hand holds, is at rest.
Vec3 fingertip(const source::Model& model) {
  const source::Skin& skin = model.skins.at(0);
  const glm::dmat4 matrix =
      model_matrices(model, rest_pose(model))[skin.joints[2]] * skin.inverse_binds[2];
  return transform_point(source::to_runtime(matrix), model.meshes.at(0).positions[2]);
}

TEST_CASE("prepare: a bare model is named after its file, and each clip gets its settings") {
  const Prepared hero = prepare_hero({.tolerance_mm = {0.5},
                                      .exact = true,
                                      .meshes = false,
                                      .clips = {{.name = "bow", .tolerance_mm = {{0.01}}}}});
  CHECK((hero.model().name == "hero" && hero.model().meshes.empty()));
  CHECK(hero.model().morphs.size() == 1);
  REQUIRE(hero.settings.size() == 2);
  CHECK((hero.settings[0].tolerance_mm == 0.5 && hero.settings[1].tolerance_mm == 0.01));
  CHECK((hero.settings[1].exact && hero.settings[1].shell_mm.empty()));
}

TEST_CASE("prepare: scale multiplies every length and no joint's scale") {
  const Prepared hero = prepare_hero({.scale = {2}});
  CHECK(hero.matrix(3, 1).position() == near(Vec3{0, 2, -2}));
  CHECK(hero.local(1, 0, 1).scale == Vec3{2, 2, 2});
  CHECK(fingertip(hero.model()) == near(Vec3{3.6F, 3, 0}));
  CHECK(hero.model().meshes[0].morph_targets[0].position_offsets[0] == near(Vec3{0, 0, 0.2F}));
  CHECK(prepare_hero({.scale = {0}}).text() ==
        Contains("hero.gltf: error[out-of-range]: scale is 0"));
}

TEST_CASE("prepare: strip takes a joint with all below it, and their vertices follow an ancestor") {
  const Prepared hero = prepare_hero({.strip = {{"sp*"}}});
  CHECK(hero.joint_names() == "hips tail body");
  CHECK(hero.matrix(1, 1).position() == near(Vec3{0, 1, -1}));
  CHECK(hero.clip("take").animated_joints == std::vector<int>{1});
  CHECK(hero.pose(1, 1).morphs == std::vector<double>{1});
  CHECK(hero.model().meshes.at(0).joint == 2);
  CHECK(fingertip(hero.model()) == near(Vec3{1.8F, 1.5F, 0}));

  const Prepared bare = prepare_hero({.strip = {{"body"}}});
  CHECK((bare.model().meshes.empty() && bare.model().morphs.empty()));
  CHECK(prepare_hero({.strip = {{"hips"}}}).text() == Contains("\"body\" without joints"));
  CHECK(prepare_hero({.strip = {{"*"}}}).text() == Contains("without any joint"));
}

TEST_CASE("prepare: a mask and a shell cover a joint and all below it, down to the next entry") {
  const Prepared hero =
      prepare_hero({.shell = {.mm = 50, .joints = {{"spine", 900}}},
                    .masks = {{.name = "upper", .weights = {{"hand", 0.5}, {"spine", 1}}}}});
  CHECK(hero.model().masks.at(0).weights == std::vector<float>{0, 1, 0.5F, 0, 0});
  CHECK(hero.settings[0].shell_mm == std::vector<double>{50, 900, 900, 50, 50});
}

TEST_CASE("prepare: a shell from the mesh reaches each joint's farthest vertex") {
  const Prepared hero = prepare_hero({.meshes = false, .shell = {.from_mesh = true}});
  CHECK(hero.model().meshes.empty());
  const std::vector<double>& mm = hero.settings.at(0).shell_mm;
  CHECK(mm.at(0) == Approx(300));  // with its morph target
  CHECK(mm.at(1) == 30);
  CHECK(mm.at(2) == Approx(800));
}

TEST_CASE("prepare: `from` renames a clip, and with a range makes a new one") {
  const ClipRequest part{.name = "part",
                         .from = Name{"take"},
                         .range = {{{0.2, 1.2}}},
                         .loop = LoopMode::ping_pong,
                         .events = {{1, "end", 3.0F}, {0.5, "middle"}},
                         .sounds = {{0.25, "whoosh", 0.5F}}};
  const Prepared hero = prepare_hero({.clips = {{.name = "greet", .from = Name{"bow"}}, part}});
  CHECK(hero.clip_names() == "take part greet");
  const source::Clip& clip = hero.clip("part");
  CHECK(clip.duration == Approx(1));
  CHECK(clip.loop == LoopMode::ping_pong);
  CHECK(hero.local(3, 0.5, 1).position == near(Vec3{0, 0, -0.7F}));
  CHECK(hero.local(3, 9, 1).position == near(Vec3{0, 0, -1.2F}));
  CHECK(hero.local(2, 0, 1).position.x == 2);  // the step at 0.2 s, which a float cannot hold
  REQUIRE(clip.steps.size() == 1);
  CHECK(hero.local(2, clip.steps[0] - 1e-9, 1).position.x == 2);
  CHECK(hero.local(2, clip.steps[0], 1).position.x == 3);
  CHECK((clip.events.at(0).name == "middle" && clip.events.at(1).value == 3.0F));
  CHECK(clip.events[1].time <= clip.duration);
  CHECK(clip.sounds.at(0).gain == 0.5F);

  CHECK(prepare_hero({.clips = {part}, .skip_clips = {{"*"}}}).clip_names() == "part");
  CHECK(prepare_hero({.clips = {{.name = "bow", .from = Name{"take"}}}}).text() ==
        Contains("name-clash"));
}

TEST_CASE("prepare: an additive clip holds the reference's inverse times the pose") {
  const importers::PoseRequest own_start;
  const importers::PoseRequest bow_end{{"bow"}, {1}};
  const Prepared hero = prepare_hero(
      {.clips = {{.name = "bow", .additive = own_start}, {.name = "take", .additive = bow_end}}});
  CHECK(hero.clip("bow").additive);
  CHECK(hero.local(1, 1, 1).rotation == near(about({1, 0, 0}, 40)));
  CHECK(hero.local(1, 1, 1).position == near(Vec3{0, 0.25F, 0}));
  CHECK(hero.local(1, 1, 1).scale == near(Vec3{1.5F, 1, 1}));
  CHECK(hero.local(0, 1, 1) == Transform{});
  CHECK(hero.pose(1, 1).morphs[0] == 0.75);
  CHECK(hero.local(1, 0, 0).position == near(Vec3{0, -0.25F, 0}));
}

TEST_CASE("prepare: every wrong setting is reported at its place, with the nearest name") {
  const Place place{"game.json", 4, 9};
  const Prepared hero = prepare_hero(
      {.animations = {{.file = {"nowhere/*.fbx", place}}},
       .masks = {{.name = "upper", .weights = {{"spin", 1, place}}}},
       .clips = {{.name = "bwo", .place = place},
                 {.name = "bow", .range = {{{0, 5}, place}}, .root_motion = Root{{"Hips", place}}},
                 {.name = "take", .events = {{2.5, "late", {}, place}}}}});
  CHECK_FALSE(hero.result.has_value());
  CHECK(hero.diagnostics.error_count() == 6);
  CHECK(hero.text() == Contains("game.json:4:9: error[missing-file]"));
  CHECK(hero.text() == Contains("no joint \"spin\"; did you mean \"spine\"?"));
  CHECK(hero.text() == Contains("did you mean \"hips\"?"));
  CHECK(hero.text() == Contains("no clip \"bwo\""));
  CHECK(hero.text() == Contains("the range's end at 5 s"));
  CHECK(hero.text() == Contains("the event at 2.5 s"));
}

/// A clip of one second with 30 frames, for `hips` under `rig` and over `head`.
template <class Motion>
std::string travelling(const std::string& rig, const Motion& hips_at, int moved = 1) {
  std::vector<float> times, positions, rotations;
  for (int frame = 0; frame <= 30; ++frame) {
    const Transform hips = hips_at(times.emplace_back(static_cast<float>(frame) / 30));
    positions.insert(positions.end(), {hips.position.x, hips.position.y, hips.position.z});
    append(rotations, hips.rotation);
  }
  GltfFixture file;
  file.keys(moved, "translation", times, positions);
  file.keys(moved, "rotation", times, rotations);
  file.end_clip("go");
  return file.gltf("'skins':[{'joints':[2]}],'nodes':[{'name':'rig','children':[1]" + rig +
                   "},{'name':'hips','children':[2],'translation':[0.5,1,0]},{'name':'head','"
                   "translation':[0.1,0.5,0.2]}]");
}

const ModelRequest with_root_motion{.clips = {{.name = "go", .root_motion = Root{{"hips"}}}}};

Matrix entity_motion(const std::vector<source::RootKey>& keys, double time) {
  const double place = time * static_cast<double>(keys.size() - 1);
  const std::size_t key = std::min(static_cast<std::size_t>(place), keys.size() - 2);
  const auto as_vector = [&](std::size_t i) { return Vec3{keys[i].x, keys[i].yaw, keys[i].z}; };
  const Vec3 now = lerp(as_vector(key), as_vector(key + 1),
                        static_cast<float>(place - static_cast<double>(key)));
  return to_matrix({{now.x, 0, now.z}, from_axis_angle({0, 1, 0}, now.y)});
}

TEST_CASE("root motion: steady travel needs two keys, and leaves the height in the pose") {
  const Prepared walk =
      prepare(travelling("", [](float t) { return Transform{{1, 1 + t * t, 3 + 2 * t}}; }),
              with_root_motion);
  const std::vector<source::RootKey>& keys = walk.clip("go").root_motion;
  REQUIRE(keys.size() == 2);
  CHECK(Vec3{keys[1].x, keys[1].yaw, keys[1].z} == near(Vec3{0, 0, 2}));
  CHECK(walk.matrix(1, 0.5).position() == near(Vec3{1, 1.25F, 3}));
}

TEST_CASE("root motion: the turn runs past a whole circle, and a somersault is no turn") {
  const auto turning = [](Vec3 axis, float angle) {
    const auto hips_at = [&](float t) { return Transform{{0, 1, 0}, about(axis, angle * t)}; };
    return prepare(travelling("", hips_at), with_root_motion).clip("go").root_motion;
  };
  CHECK(turning({0, 1, 0}, -450).size() == 2);
  CHECK(turning({0, 1, 0}, -450).back().yaw == Approx(radians(-450)));
  CHECK(std::abs(turning({1, 0.01F, 0}, 360).back().yaw) < 1e-4);
}

TEST_CASE("root motion: the entity's motion times the pose is the source, under any parent") {
  const auto wander = [](float t) {
    return Transform{{0.5F + std::sin(3 * t), 1 + t, 2 * t * t},
                     about({0, 1, 0}, 200 * t) * about({1, 0, 1}, 20 + 30 * t)};
  };
  const std::string turned = ",'translation':[3,0,1],'rotation':[0.2,0.4,0.1,0.9]";
  for (const std::string& bytes :
       {travelling("", wander), travelling(turned + ",'scale':[0.5,0.5,0.5]", wander),
        travelling(turned + ",'scale':[-1,1,1]", wander),
        travelling(turned + ",'scale':[2,1,0.5]", wander), travelling("", wander, 0)}) {
    const Prepared source = prepare(bytes, {}), baked = prepare(bytes, with_root_motion);
    for (const double time : {0.0, 0.31, 0.5, 0.77, 1.0}) {
      const Matrix played =
          entity_motion(baked.clip("go").root_motion, time) * baked.matrix(2, time);
      CHECK(transform_point(played, {1, 2, 3}) ==
            near(transform_point(source.matrix(2, time), {1, 2, 3})));
    }
    const Vec3 drift = baked.matrix(1, 1).position() - baked.matrix(1, 0).position();
    CHECK(Vec3{drift.x, 0, drift.z} == near(Vec3{}));
  }
}

TEST_CASE("root motion: under a mirror, the turn is the one that is seen") {
  const auto spin = [](float t) { return Transform{{}, about({0, 1, 0}, 90 * t)}; };
  const Prepared mirrored = prepare(travelling(",'scale':[-1,1,1]", spin), with_root_motion);
  CHECK(mirrored.clip("go").root_motion.back().yaw == Approx(radians(-90)));
}

Transform along_an_arc(float t) {
  const float angle = radians(90 * t);
  return {{5 - 4 * std::cos(angle), 1 + t, 4 * std::sin(angle)}, about({0, 1, 0}, 90 * t)};
}

Prepared prepare_arc(const ClipRequest& clip) {
  return prepare(travelling("", along_an_arc), {.clips = {clip}});
}

TEST_CASE("root motion: a cut stands on its entity as the whole clip does") {
  const Prepared whole = prepare_arc({.name = "go", .root_motion = Root{{"hips"}}});
  const Prepared cut =
      prepare_arc({.name = "go", .range = {{{0.5, 1}}}, .root_motion = Root{{"hips"}}});
  for (const double time : {0.0, 0.2, 0.5}) {
    CHECK(cut.matrix(2, time).position() == near(whole.matrix(2, 0.5 + time).position()));
  }
  CHECK(cut.clip("go").root_motion.back().yaw == Approx(radians(45)));
}

TEST_CASE("root motion: turn, height and recenter choose what leaves the pose") {
  const Prepared straight =
      prepare_arc({.name = "go", .root_motion = Root{{"hips"}, importers::RootTurn::none}});
  CHECK(straight.clip("go").root_motion.back().yaw == 0);
  CHECK(straight.matrix(1, 1).position() == near(Vec3{1, 2, 0}));
  CHECK(straight.local(1, 1).rotation == near(about({0, 1, 0}, 90)));

  const Prepared climb =
      prepare_arc({.name = "go", .root_motion = Root{.joint = {"hips"}, .height = true}});
  CHECK(climb.clip("go").root_heights.back() == Approx(1));
  CHECK(climb.matrix(1, 1).position() == near(Vec3{1, 1, 0}));
  CHECK(climb.codes() == "far-from-entity");

  const Prepared centred = prepare_arc({.name = "go",
                                        .range = {{{0.5, 1}}},
                                        .root_motion = Root{.joint = {"hips"}, .recenter = true}});
  CHECK(centred.matrix(1, 0).position() == near(Vec3{0, 1.5F, 0}));
  CHECK(centred.local(1, 0).rotation == near(Quat{}));
  CHECK(centred.codes() == "");
}

TEST_CASE("root motion: a smooth turn leaves a stride's swing in the pose") {
  const auto swinging = [](float t) {
    return Transform{{0, 1, 2 * t}, about({0, 1, 0}, 10 * std::sin(radians(360 * t)))};
  };
  const ClipRequest clip{.name = "go",
                         .loop = LoopMode::loop,
                         .root_motion = Root{{"hips"}, importers::RootTurn::smooth}};
  const Prepared walk = prepare(travelling("", swinging), {.clips = {clip}});
  for (const source::RootKey& key : walk.clip("go").root_motion) {
    CHECK(std::abs(key.yaw) < radians(5));
  }
  CHECK(walk.clip("go").root_motion.back().yaw == near(0.0F));
}

TEST_CASE("root motion: a loop that drifts in heading is warned of, and a curve is not") {
  const auto codes_for = [](float turn) {
    const auto hips_at = [&](float t) { return Transform{{0, 1, t}, about({0, 1, 0}, turn * t)}; };
    const ClipRequest clip{.name = "go", .loop = LoopMode::loop, .root_motion = Root{{"hips"}}};
    return prepare(travelling("", hips_at), {.clips = {clip}}).codes();
  };
  CHECK(codes_for(0) == "");
  CHECK(codes_for(3) == "heading-drift");
  CHECK(codes_for(90) == "");
}

TEST_CASE("close loop: the ends meet halfway, and the middle stays") {
  const auto leaning = [](float t) { return Transform{{0, 1, 0}, about({1, 0, 0}, 20 * t)}; };
  const Prepared closed =
      prepare(travelling("", leaning), {.clips = {{.name = "go", .close_loop = true}}});
  for (const double time : {0.0, 0.5, 1.0}) {
    CHECK(closed.local(1, time).rotation == near(about({1, 0, 0}, 10)));
  }
  CHECK(closed.local(1, 0.2).rotation == near(about({1, 0, 0}, 4)));

  const auto falling = [](float t) { return Transform{{0, 1, 0}, about({1, 0, 0}, 60 * t)}; };
  CHECK(prepare(travelling("", falling), {.clips = {{.name = "go", .close_loop = true}}}).codes() ==
        "loop-seam");
}

}  // namespace
}  // namespace animkiln::test
