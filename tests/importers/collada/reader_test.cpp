#include "tests/importers/loaded_model.h"

namespace animkiln::test {
namespace {

using doctest::Contains;

std::string source_of(const std::string& id, const std::string& values, int count, int stride,
                      const std::string& params, const std::string& kind = "float") {
  using std::to_string;
  return "<source id='" + id + "'><" + kind + "_array id='" + id + "-a' count='" +
         to_string(count * stride) + "'>" + values + "</" + kind +
         "_array><technique_common><accessor source='#" + id + "-a' count='" + to_string(count) +
         "' stride='" + to_string(stride) + "'>" + params +
         "</accessor></technique_common></source>";
}

const std::string xyz =
    "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>";

std::string slide(const std::string& node, const std::string& seconds, const std::string& kind) {
  return "<animation id='" + node + "-slide'>" +
         source_of(node + "-t", "0 " + seconds, 2, 1, "<param name='TIME' type='float'/>") +
         source_of(node + "-v", "0 0 0 0 0 100", 2, 3, xyz) +
         source_of(node + "-i", kind + ' ' + kind, 2, 1,
                   "<param name='INTERPOLATION' type='name'/>", "Name") +
         "<sampler id='" + node + "-s'><input semantic='INPUT' source='#" + node +
         "-t'/><input semantic='OUTPUT' source='#" + node +
         "-v'/><input semantic='INTERPOLATION' source='#" + node +
         "-i'/></sampler><channel source='#" + node + "-s' target='" + node +
         "/move'/></animation>";
}

/// A skinned quad on two bones that slide along Z.
std::string collada(const std::string& asset, const std::string& interpolation = "LINEAR") {
  return "<?xml version='1.0'?><COLLADA version='1.4.1'><asset>" + asset +
         "</asset><library_geometries><geometry id='quad'><mesh>" +
         source_of("p", "0 0 0 1 0 0 1 1 0 0 1 0", 4, 3, xyz) +
         "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='2'>"
         "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2 0 2 3</p></triangles></mesh>"
         "</geometry></library_geometries><library_controllers><controller id='skin'><skin "
         "source='#quad'>" +
         source_of("j", "knee", 1, 1, "<param name='JOINT' type='name'/>", "Name") +
         source_of("b", "1 0 0 -3 0 1 0 0 0 0 1 0 0 0 0 1", 1, 16,
                   "<param name='TRANSFORM' type='float4x4'/>") +
         source_of("w", "1", 1, 1, "<param name='WEIGHT' type='float'/>") +
         "<joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' "
         "source='#b'/></joints>"
         "<vertex_weights count='4'><input semantic='JOINT' source='#j' offset='0'/>"
         "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 "
         "0 0</v>"
         "</vertex_weights></skin></controller></library_controllers><library_animations>" +
         slide("id1", "1", interpolation) + slide("id2", "2", "LINEAR") +
         "</library_animations><library_visual_scenes><visual_scene id='Scene'>"
         "<node id='id1' name='Hip' type='JOINT'><translate sid='move'>0 0 0</translate>"
         "<node id='id2' sid='knee' name='Left Knee' type='JOINT'><translate sid='move'>0 0 "
         "0</translate>"
         "<node id='toe' type='JOINT'/></node></node><node id='empty'/>"
         "<node id='id3' name='Body'><instance_controller url='#skin'/></node></visual_scene>"
         "</library_visual_scenes><scene><instance_visual_scene url='#Scene'/></scene></COLLADA>";
}

TEST_CASE("collada: joints have their authored names, and curves of two lengths make one clip") {
  const LoadedModel read = load_bytes(collada(""), "a.dae");
  CHECK(read.codes() == "");
  CHECK(read.joint_names() == "Hip Left Knee toe Body");
  CHECK(read.clip_names() == "animation_0");
  CHECK(read.model().clips[0].duration == 2);
  CHECK(read.matrix(1, 1).position() == near(Vec3{0, 0, 150}));

  REQUIRE(read.model().meshes.size() == 1);
  const source::Mesh& mesh = read.model().meshes[0];
  CHECK((mesh.joint == 3 && mesh.skin == 0 && mesh.influences == 1));
  CHECK(mesh.indices == std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
  CHECK(mesh.weights == std::vector<float>(4, 1));
  CHECK(read.model().skins[0].joints == std::vector<int>{1});
  CHECK(source::to_runtime(read.model().skins[0].inverse_binds[0]).position() == Vec3{-3, 0, 0});
}

TEST_CASE("collada: a file's own clips keep their names, curves and ranges") {
  std::string text = collada("");
  text.insert(text.find("<library_visual_scenes>"),
              "<library_animation_clips><animation_clip name='hop'><instance_animation "
              "url='#id1-slide'/></animation_clip>"
              "<animation_clip name='kick' start='0.5' end='1.5'><instance_animation "
              "url='#id2-slide'/></animation_clip></library_animation_clips>");
  const LoadedModel read = load_bytes(text, "a.dae");
  CHECK(read.clip_names() == "hop kick");
  CHECK(read.matrix(1, 1, 0).position() == near(Vec3{0, 0, 100}));
  CHECK(read.clip("kick").duration == 1);
  CHECK(read.matrix(1, 0, 1).position() == near(Vec3{0, 0, 25}));
}

TEST_CASE("collada: the unit and the up axis are converted") {
  const LoadedModel read =
      load_bytes(collada("<unit meter='0.01'/><up_axis>Z_UP</up_axis>"), "a.dae");
  CHECK(read.joint_names() == "Scene Hip Left Knee toe Body");
  CHECK(read.matrix(2, 1).position() == near(Vec3{0, 1.5F, 0}));
}

TEST_CASE("collada: UTF-16, spaces before numbers and morph targets do not stop a file") {
  std::string text = collada("");
  text.replace(text.find("<skin source='#quad'>"), 21, "<skin source='#shapes'>");
  text.insert(text.find("<controller"),
              "<controller id='shapes'><morph source='#quad'/></controller>");

  text.insert(text.find("0 0 0</translate>"), "\n  ");
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  const LoadedModel read = load_bytes(wide, "a.dae");
  CHECK(read.codes() == "ignored-curve");
  CHECK(read.model().meshes.at(0).skin == 0);
}

TEST_CASE("collada: curves that are straightened are a warning, and a cut-off file an error") {
  CHECK(load_bytes(collada("", "BEZIER"), "a.dae").codes() == "approximate-curve");
  CHECK(load_bytes(collada("").substr(0, 900), "a.dae").codes() == "damaged-file");
}

/// An animation from 0 to 1 s. `tangents` are the in- and the out-tangents, two numbers a key.
std::string curve(const std::string& id, const std::string& target, const std::string& values,
                  const std::string& kind = "LINEAR", int width = 1,
                  const std::vector<std::string>& tangents = {}) {
  std::string sources = source_of(id + "INPUT", "0 1", 2, 1, "") +
                        source_of(id + "OUTPUT", values, 2, width, "") +
                        source_of(id + "INTERPOLATION", kind + ' ' + kind, 2, 1, "", "Name");
  if (!tangents.empty()) {
    sources += source_of(id + "IN_TANGENT", tangents[0], 2, 2, "") +
               source_of(id + "OUT_TANGENT", tangents[1], 2, 2, "");
  }
  std::string inputs;
  for (const char* semantic : {"INPUT", "OUTPUT", "INTERPOLATION", "IN_TANGENT", "OUT_TANGENT"})
    inputs.append("<input semantic='")
        .append(semantic)
        .append("' source='#")
        .append(id)
        .append(semantic)
        .append("'/>");
  return "<animation id='" + id + "'>" + sources + "<sampler id='" + id + "-s'>" + inputs +
         "</sampler><channel source='#" + id + "-s' target='" + target + "'/></animation>";
}

/// An arm whose tip, joint 1, is a metre along X.
LoadedModel load_arm(const std::string& animations) {
  return load_bytes(
      "<COLLADA version='1.4.1'><library_animations>" + animations +
          "</library_animations><library_visual_scenes><visual_scene id='s'>"
          "<node id='arm.L' type='JOINT'><translate sid='t'>0 0 0</translate>"
          "<rotate sid='rz'>0 0 1 0</rotate><rotate sid='ry'>0 1 0 0</rotate>"
          "<matrix sid='m'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>"
          "<node sid='tip' type='JOINT'><translate sid='t'>1 0 0</translate></node></node>"
          "</visual_scene></library_visual_scenes>"
          "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
      "a.dae");
}

Vec3 tip_at(const LoadedModel& read, double time) { return read.matrix(1, time).position(); }

TEST_CASE("collada: angles interpolate as angles, on two axes and past a full turn") {
  const LoadedModel read =
      load_arm(curve("a", "arm.L/rz.ANGLE", "0 120") + curve("b", "arm.L/ry(3)", "0 120"));
  CHECK(read.codes() == "");
  CHECK(read.joint_names() == "arm.L tip");
  CHECK(tip_at(read, 0.5) == near(Vec3{0.25F, 0.4330127F, -0.8660254F}));
  CHECK(tip_at(load_arm(curve("a", "arm.L/rz.ANGLE", "0 720")), 0.125) == near(Vec3{0, 1, 0}));
}

TEST_CASE("collada: animations are one clip, unless they drive the same number") {
  const std::string x = curve("x", "arm.L/t.X", "0 2"), y = curve("y", "arm.L/t.Y", "0 1");
  const LoadedModel one = load_arm(x + y + curve("z", "arm.L/tip/t.Z", "0 4"));
  CHECK(one.clip_names() == "animation_0");
  CHECK(tip_at(one, 1) == near(Vec3{3, 1, 4}));
  const LoadedModel two =
      load_arm("<animation name='walk'>" + x + y + "</animation><animation name='run'>" +
               curve("x2", "arm.L/t.X", "0 6") + "</animation>");
  CHECK(two.clip_names() == "walk run");
  CHECK(two.matrix(1, 1, 1).position() == near(Vec3{7, 0, 0}));
}

TEST_CASE("collada: step, Bezier and Hermite keys are followed, and an id is no interpolation") {
  CHECK(load_arm(curve("FOOTSTEP_BEZIER", "arm.L/t.Y", "0 1")).codes() == "");
  const LoadedModel step = load_arm(curve("a", "arm.L/t.Y", "0 1", "STEP"));
  CHECK(step.codes() == "");
  CHECK(step.model().clips[0].steps == std::vector<double>{1});
  CHECK(tip_at(step, 0.99) == near(Vec3{1, 0, 0}));
  // Halfway along a Bezier, time and value are each (p0 + 3 c0 + 3 c1 + p1) / 8.
  const LoadedModel bezier =
      load_arm(curve("a", "arm.L/t.Y", "0 8", "BEZIER", 1, {"0 0 0.2 8", "0.2 4 1 8"}));
  CHECK(tip_at(bezier, 0.275) == near(Vec3{1, 5.5F, 0}));
  // Halfway along a Hermite, they are (p0 + p1) / 2 + (t0 - t1) / 8.
  const LoadedModel hermite =
      load_arm(curve("a", "arm.L/t.Y", "0 8", "HERMITE", 1, {"0 0 1 0", "1 16 0 0"}));
  CHECK(tip_at(hermite, 0.5) == near(Vec3{1, 6, 0}));
}

TEST_CASE("collada: a matrix turns between its keys, and its numbers may have curves") {
  const LoadedModel read = load_arm(
      curve("a", "arm.L/m", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 0 1 0 0 0 0 0 1 3 0 0 0 1",
            "LINEAR", 16));
  CHECK(tip_at(read, 1.0 / 3) == near(Vec3{0.8660254F, 0.5F, 1}));
  CHECK(tip_at(load_arm(curve("a", "arm.L/m(3)(1)", "0 2")), 0.5) == near(Vec3{1, 1, 0}));
}

TEST_CASE("collada: damaged curves are errors, and those of other things a warning") {
  CHECK(load_arm(curve("a", "arm.L/t.X", "0 nan")).codes() == "not-finite");
  CHECK(load_arm(curve("a", "arm.L/t.X", "0")).text() == Contains("states 2 OUTPUT values"));
  CHECK(load_arm(curve("a", "arm.L/t.X", "0 one")).text() == Contains("\"one\""));
  for (const char* target : {"lamp/color.R", "arm.L/visibility", "arm.L/t(7)"})
    CHECK(load_arm(curve("a", target, "0 1")).codes() == "ignored-curve");
}

}  // namespace
}  // namespace animkiln::test
