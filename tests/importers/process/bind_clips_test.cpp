#include "importers/process/bind_clips.h"

#include <cmath>

#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

const glm::dquat quarter_about_x = glm::angleAxis(glm::radians(90.0), glm::dvec3(1, 0, 0));

/// Hips a metre up, a spine and a head above them, and a tail. All are in a skin.
Imported character(const std::string& prefix = "") {
  Imported result;
  result.model = {.name = "hero", .file = "hero.glb"};
  result.model.joints = {{prefix + "Hips", -1, {{0, 1, 0}}},
                         {prefix + "Spine", 0, {{0, 0.25, 0}}},
                         {prefix + "Head", 1, {{0, 0.25, 0}}},
                         {prefix + "Tail", 0, {{0, 0, -0.5}}}};
  result.model.skins = {{"skin", {0, 1, 2, 3}, std::vector(4, glm::dmat4(1))}};
  return result;
}

/// Puts a node above all joints, and leaves them where they were in the model.
void add_top_node(source::Model& model, const source::Transform& top) {
  for (source::Joint& joint : model.joints) {
    joint.rest.position /= top.scale;
    if (joint.parent++ >= 0) continue;
    joint.rest.position = glm::conjugate(top.rotation) * joint.rest.position;
    joint.rest.rotation = glm::conjugate(top.rotation);
  }
  model.joints.insert(model.joints.begin(), {"Armature", -1, top});
  for (int& joint : model.skins[0].joints) ++joint;
}

void bind(const source::Model& moves, Imported& hero, const importers::BindOptions& options = {}) {
  for (source::Clip& clip : importers::bind_clips(hero.model, moves, options, hero.diagnostics)) {
    hero.model.clips.push_back(std::move(clip));
  }
}

/// A meshless file in centimetres, whose hips walk 2 m along Z while its spine bends to -X.
struct Walk {
  FbxFile file;
  FbxRecord* top = nullptr;
  FbxRecord *hips, *spine, *head;

  explicit Walk(const std::string& prefix = "", const std::string& top_name = "") {
    file.root["GlobalSettings"].set("UnitScaleFactor", {1});
    if (!top_name.empty()) top = &file.node(top_name, nullptr, "Null");
    hips = &file.node(prefix + "Hips", top).set("Lcl Translation", {0, 100, 0});
    spine = &file.node(prefix + "Spine", hips).set("Lcl Translation", {0, 25, 0});
    head = &file.node(prefix + "Head", spine).set("Lcl Translation", {0, 25, 0});
    file.take("mixamo.com", 0, 1);
    file.animate(*hips, "Lcl Translation", "Z", {{0, 0}, {1, 200}});
    file.animate(*spine, "Lcl Rotation", "Z", {{0, 0}, {1, 90}});
  }

  void bind_to(Imported& hero, const importers::BindOptions& options = {}) const {
    source::Model moves = import_bytes(file.bytes(Encoding::binary)).model;
    moves.file = "walk.fbx";
    bind(moves, hero, options);
  }
};

const Vec3 head_at_end{-0.25F, 1.25F, 2};

TEST_CASE("bind clips: namespaces do not matter") {
  for (const std::string ours : {"", "mixamorig:", "mixamorig_"}) {
    for (const char* theirs : {"", "mixamorig:", "mixamorig1:", "scene:rig:"}) {
      Imported hero = character(ours);
      Walk(theirs).bind_to(hero);
      CHECK(hero.point(ours + "Head", 1) == near(head_at_end));
    }
  }
}

TEST_CASE("bind clips: the file's values hold without a curve, and a joint that it lacks rests") {
  Imported hero = character();
  Walk walk;
  walk.head->set("Lcl Translation", {0, 40, 0}).set("Lcl Scaling", {2, 2, 2});
  walk.bind_to(hero);
  CHECK(hero.point("Head", 0, {1, 0, 0}) == near(Vec3{2, 1.65F, 0}));
  CHECK(hero.point("Tail", 1) == near(Vec3{0, 1, 1.5F}));
  CHECK(hero.point("Head") == near(Vec3{0, 1.5F, 0}));
}

TEST_CASE("bind clips: an armature node with a turn and a scale, on either side or both") {
  for (const char* their_top : {"", "Armature", "Reference"}) {
    Imported hero = character();
    add_top_node(hero.model, {.rotation = quarter_about_x, .scale = glm::dvec3(0.01)});
    Walk("", their_top).bind_to(hero);
    CHECK(hero.point("Head", 1) == near(head_at_end));
    // The skin was bound to joints whose unit is a centimetre.
    CHECK(hero.point("Head", 1, {100, 0, 0}) == near(head_at_end + Vec3{0, 1, 0}));
    // The armature stays as the character has it, so that fades to its own clips stay right.
    CHECK(hero.point("Armature", 1, {0, 100, 0}) == near(Vec3{0, 0, 1}));
    CHECK(hero.diagnostics.all().empty());
  }
}

TEST_CASE("bind clips: a character whose centimetres were exported as metres") {
  Imported hero = character();
  for (source::Joint& joint : hero.model.joints) joint.rest.position *= 100;
  Walk().bind_to(hero);
  CHECK(hero.point("Head", 1, {1, 0, 0}) == near(head_at_end * 100 + Vec3{0, 1, 0}, 1e-3F));
}

TEST_CASE("bind clips: animated joints without a match are one warning, and still carry others") {
  Imported hero = character();
  Walk walk("", "Reference");
  walk.file.animate(*walk.top, "Lcl Translation", "X", {{0, 0}, {1, 300}});
  walk.file.animate(walk.file.node("Hat", walk.head), "Lcl Rotation", "Y", {{0, 0}, {1, 9}});
  walk.file.node("Still", walk.head);
  walk.bind_to(hero);
  CHECK(hero.diagnostics.all().size() == 1);
  CHECK(hero.reports("unmatched-joints", "\"Reference\", \"Hat\"\n"));
  CHECK(hero.point("Head", 1) == near(head_at_end + Vec3{3, 0, 0}));
}

TEST_CASE("bind clips: no match, another hierarchy, and other bone axes") {
  Imported stranger = character("Bip01 "), rewired = character(), turned = character();
  Walk().bind_to(stranger);
  CHECK(stranger.reports("no-matching-joints", "walk.fbx"));
  CHECK(stranger.model.clips.empty());

  rewired.model.joints[2].parent = 0;
  Walk().bind_to(rewired);
  CHECK(rewired.reports("different-hierarchy", "\"Head\""));
  CHECK(rewired.model.clips.empty());

  for (source::Joint& joint : turned.model.joints) joint.rest.position = {0.25, 0, 0};
  Walk with_tail;
  with_tail.file.node("Tail", with_tail.hips).set("Lcl Translation", {0, 0, -50});
  with_tail.bind_to(turned);
  CHECK(turned.reports("different-bone-axes"));
}

TEST_CASE("bind clips: other bone axes are made up for, where the files share a pose") {
  // The same figure, with each bone's X where the clip has Y.
  Imported hero = character();
  const glm::dquat turn = glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 0, 1));
  hero.model.joints[0].rest.rotation = turn;
  hero.model.joints[1].rest.position = hero.model.joints[2].rest.position = {0.25, 0, 0};
  hero.model.joints[3].rest.position = {-0.5, 0, 0};
  Walk walk;
  walk.file.node("Tail", walk.hips).set("Lcl Translation", {0, -50, 0});
  walk.bind_to(hero);
  CHECK(hero.diagnostics.all().empty());
  CHECK(hero.point("Spine", 1, {0.25, 0, 0}) == near(head_at_end));
  CHECK(hero.point("Head", 1) == near(head_at_end));
}

TEST_CASE("bind clips: bones that differ only in roll do not twist the skin") {
  Imported hero = character();
  hero.model.joints[1].rest.rotation = glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 1, 0));
  hero.model.joints[2].rest.rotation = glm::conjugate(hero.model.joints[1].rest.rotation);
  const Vec3 on_the_skin = Vec3{0, 1.25F, -0.1F};
  Walk().bind_to(hero);
  CHECK(hero.diagnostics.all().empty());
  CHECK(hero.point("Spine", 0, {0.1F, 0, 0}) == near(on_the_skin));
}

TEST_CASE("bind clips: a map pairs joints of other names") {
  Imported hero = character();
  hero.model.joints[1].name = "Back";
  const std::vector<importers::NamePair> map = {{{"Spine"}, {"Back"}}};
  Walk().bind_to(hero, {map});
  CHECK(hero.diagnostics.all().empty());
  CHECK(hero.point("Head", 1) == near(head_at_end));
}

TEST_CASE("bind clips: other bone lengths are a warning") {
  Imported hero = character();
  Walk walk;
  walk.head->set("Lcl Translation", {0, 30, 0});
  walk.bind_to(hero);
  CHECK(hero.reports("different-bone-lengths", "\"Head\" by +20%"));
}

TEST_CASE("bind clips: a file of which only the root matches is an error") {
  Imported hero = character("Bip01 ");
  add_top_node(hero.model, {});
  Walk walk("", "Armature");
  for (FbxRecord* joint : {walk.top, walk.head, &walk.file.node("Hat", walk.head)}) {
    walk.file.animate(*joint, "Lcl Rotation", "Y", {{0, 0}, {1, 9}});
  }
  walk.bind_to(hero);
  CHECK(hero.reports("no-matching-joints", "only \"Armature\""));
}

TEST_CASE("bind clips: the skinned mesh's node may hang anywhere") {
  Imported hero = character();
  hero.model.joints.push_back({"Body"});
  Walk walk;
  walk.file.node("Body", walk.hips);
  walk.bind_to(hero);
  CHECK(hero.diagnostics.all().empty());
  CHECK(hero.point("Body", 1) == Vec3{});
}

TEST_CASE("bind clips: a clip that needs a helper joint gives the character one") {
  Imported hero = character();
  Walk().bind_to(hero);
  Walk squash;
  squash.spine->set("InheritType", {2});
  squash.file.animate(*squash.hips, "Lcl Scaling", "Y", {{0, 2}});
  squash.bind_to(hero);
  CHECK(hero.model.skins[0].joints == std::vector{0, 2, 3, 4});
  CHECK(hero.point("Head", 1) == near(head_at_end));

  std::swap(hero.model.clips[0], hero.model.clips[1]);
  const float lean = 0.25F * std::sqrt(0.5F);
  CHECK(hero.point("Head", 0.5) == near(Vec3{-lean, 1.5F + lean, 1}));
}

TEST_CASE("bind clips: morph weights bind by name, also under another mesh's name") {
  Imported hero = character();
  hero.model.morphs = {{"Body/frown", 0.5}, {"Body/smile"}};
  source::Model talk = character().model;
  talk.morphs = {{"ns:Face/smile"}};
  talk.clips = {{.name = "take",
                 .duration = 1,
                 .sample = [rest = source::rest_pose(talk)](double time, source::Pose& pose) {
                   pose = {rest.joints, {time}};
                 }}};
  bind(talk, hero);
  CHECK(hero.pose(0.75).morphs == std::vector{0.5, 0.75});
}

}  // namespace
}  // namespace animkiln::test
