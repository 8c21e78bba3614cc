#include <glm/gtc/matrix_transform.hpp>

#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

const glm::dvec3 x_axis(1, 0, 0), y_axis(0, 1, 0), z_axis(0, 0, 1);

glm::dmat4 moved(glm::dvec3 by) { return glm::translate(glm::dmat4(1), by); }
glm::dmat4 scaled(glm::dvec3 by) { return glm::scale(glm::dmat4(1), by); }

/// Turns about the axes in the order of their letters.
glm::dmat4 turned(glm::dvec3 degrees, const std::string& order = "XYZ") {
  glm::dmat4 result(1);
  for (const char letter : order) {
    const int axis = letter - 'X';
    result = glm::rotate(glm::dmat4(1), glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * result;
  }
  return result;
}

double difference(const glm::dmat4& a, const glm::dmat4& b) {
  double sum = 0;
  for (int column = 0; column < 4; ++column) sum += glm::distance(a[column], b[column]);
  return sum;
}

TEST_CASE("fbx graph: joints are the bones, meshes and animated nodes, with their ancestors") {
  FbxFile file;
  const FbxRecord& group = file.node("group", nullptr, "Null");
  file.node("locator", &group, "Null");
  file.node("ns:bone", &group);
  file.geometry(file.node("mesh", nullptr, "Mesh"), {0, 0, 0, 1, 0, 0, 0, 1, 0}, {{0, 1, 2}});
  const FbxRecord& camera = file.node("camera", nullptr, "Camera");
  file.node("below a loose node", &file.object("Model", "loose", "LimbNode"));
  file.take("without curves", 0, 1);
  file.curve_node(group, "Lcl Translation");
  file.take("flat", 0, 1);
  file.animate(camera, "Lcl Translation", "X", {{0, 2}, {1, 2}});

  const Imported imported = import_both_ways(file);
  std::vector<std::string> names;
  names.reserve(imported.model.joints.size());
  for (const source::Joint& joint : imported.model.joints) names.push_back(joint.name);
  CHECK(names == std::vector<std::string>{"group", "ns:bone", "mesh", "camera"});
  CHECK(imported.model.joints[1].parent == 0);
  REQUIRE(imported.model.clips.size() == 1);
  CHECK(imported.model.clips[0].name.compare("flat") == 0);
  CHECK(imported.model.clips[0].animated_joints == std::vector{3});
  CHECK(imported.diagnostics.all().empty());
}

TEST_CASE("fbx graph: a missing property comes from the template") {
  FbxFile file;
  file.root["Definitions"]
      .add("ObjectType", {"Model"})
      .add("PropertyTemplate", {"FbxNode"})
      .set("Lcl Translation", {1, 2, 3});
  file.node("plain");
  file.node("own").set("Lcl Translation", {4, 5, 6});
  const Imported imported = import_both_ways(file);
  CHECK(imported.point("plain") == near(Vec3{1, 2, 3}));
  CHECK(imported.point("own") == near(Vec3{4, 5, 6}));
}

TEST_CASE("fbx graph: repeated names are numbered, with a warning") {
  FbxFile file;
  file.node("bone", &file.node("bone"));
  const Imported imported = import_both_ways(file);
  CHECK(imported.joint("bone#2") == 1);
  CHECK(imported.reports("repeated-name"));
}

TEST_CASE("fbx space: Z up and centimetres become Y up and metres, without a scale") {
  FbxFile file;
  file.root["GlobalSettings"]
      .set("UnitScaleFactor", {1})
      .set("UpAxis", {2})
      .set("FrontAxis", {1})
      .set("FrontAxisSign", {-1});
  const FbxRecord& hips = file.node("hips").set("Lcl Translation", {10, 20, 100});
  file.node("head", &hips).set("Lcl Translation", {0, 0, 50});
  const Imported imported = import_both_ways(file);
  CHECK(imported.point("hips") == near(Vec3{0.1F, 1, -0.2F}));
  CHECK(imported.point("head") == near(Vec3{0.1F, 1.5F, -0.2F}));
  for (const source::Joint& joint : imported.model.joints) CHECK(joint.rest.scale == glm::dvec3(1));
}

TEST_CASE("fbx space: a root scaled by 100 in centimetres has a scale of 1") {
  FbxFile file;
  file.root["GlobalSettings"].set("UnitScaleFactor", {1});
  const FbxRecord& armature =
      file.node("armature").set("Lcl Scaling", {100, 100, 100}).set("Lcl Translation", {50, 0, 0});
  file.node("hips", &armature).set("Lcl Translation", {0, 1, 0});
  const Imported imported = import_both_ways(file);
  CHECK(difference(imported.matrix("hips"), moved({0.5, 1, 0})) < 1e-9);
}

TEST_CASE("fbx space: a left-handed file is mirrored") {
  FbxFile file;
  file.root["GlobalSettings"].set("FrontAxisSign", {-1});
  file.node("a").set("Lcl Translation", {1, 2, 3}).set("Lcl Rotation", {10, 20, 30});
  const glm::dmat4 expected = scaled({1, 1, -1}) * moved({1, 2, 3}) * turned({10, 20, 30});
  CHECK(difference(import_both_ways(file).matrix("a"), expected) < 1e-9);
}

TEST_CASE("fbx space: impossible axes and units are a warning") {
  FbxFile file;
  file.root["GlobalSettings"].set("UpAxis", {0}).set("UnitScaleFactor", {0});
  file.node("a").set("Lcl Translation", {0, 100, 0});
  const Imported imported = import_both_ways(file);
  CHECK(imported.reports("bad-units", "axes"));
  CHECK(imported.reports("bad-units", "UnitScaleFactor"));
  CHECK(imported.point("a") == near(Vec3{0, 1, 0}));
}

TEST_CASE("fbx transform: pivots, offsets, and pre- and post-rotation") {
  FbxFile file;
  file.node("a")
      .set("Lcl Translation", {1, 2, 3})
      .set("RotationOffset", {0.1, 0.2, 0.3})
      .set("RotationPivot", {-1, 0.5, 2})
      .set("PreRotation", {15, 25, 35})
      .set("Lcl Rotation", {40, -50, 60})
      .set("RotationOrder", {5})
      .set("PostRotation", {-70, 5, 10})
      .set("ScalingOffset", {0.4, -0.6, 0.8})
      .set("ScalingPivot", {3, 1, -2})
      .set("Lcl Scaling", {2, 3, 0.5});
  const glm::dmat4 expected =
      moved({1, 2, 3}) * moved({0.1, 0.2, 0.3}) * moved({-1, 0.5, 2}) * turned({15, 25, 35}) *
      turned({40, -50, 60}, "ZYX") * glm::inverse(turned({-70, 5, 10})) * moved({1, -0.5, -2}) *
      moved({0.4, -0.6, 0.8}) * moved({3, 1, -2}) * scaled({2, 3, 0.5}) * moved({-3, -1, 2});
  CHECK(difference(import_both_ways(file).matrix("a"), expected) < 1e-9);
}

TEST_CASE("fbx transform: every rotation order, also when a layer composes with it") {
  const std::vector<std::string> orders = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
  FbxFile file;
  file.take("take", 0, 1);
  file.layer();
  for (std::size_t i = 0; i < orders.size(); ++i) {
    const FbxRecord& node = file.node(orders[i])
                                .set("RotationOrder", {static_cast<double>(i)})
                                .set("Lcl Rotation", {20, 30, 40});
    file.curve(file.curve_node(node, "Lcl Rotation").set("d|Y", {0}).set("d|Z", {0}), "X",
               {{0, 70}});
  }
  const Imported imported = import_both_ways(file);
  for (const std::string& order : orders) {
    const glm::dmat4 rest = turned({20, 30, 40}, order);
    CHECK(difference(imported.matrix(order), rest) < 1e-9);
    CHECK(difference(imported.matrix(order, 0), rest * turned({70, 0, 0})) < 1e-9);
  }
}

TEST_CASE("fbx transform: two switches turn off the order, and pre- and post-rotation") {
  FbxFile file;
  for (const auto& [name, value] :
       {std::pair{"RotationActive", 0.0}, {"RotationSpaceForLimitOnly", 1.0}}) {
    file.node(name)
        .set(name, {value})
        .set("RotationOrder", {4})
        .set("PreRotation", {90, 0, 0})
        .set("PostRotation", {0, 90, 0})
        .set("Lcl Rotation", {20, 30, 40});
  }
  const Imported imported = import_both_ways(file);
  CHECK(difference(imported.matrix("RotationActive"), turned({20, 30, 40})) < 1e-9);
  CHECK(difference(imported.matrix("RotationSpaceForLimitOnly"), turned({20, 30, 40})) < 1e-9);
}

/// A scaled parent, and for each inherit type a child one along X and turned a quarter about Z.
void add_family(FbxFile& file, const std::vector<double>& parent_scale, double degrees = 90) {
  const FbxRecord& parent = file.node("parent").set("Lcl Scaling", parent_scale);
  for (const int type : {0, 1, 2}) {
    const FbxRecord& child = file.node("type" + std::to_string(type), &parent)
                                 .set("InheritType", {static_cast<double>(type)})
                                 .set("Lcl Translation", {1, 0, 0})
                                 .set("Lcl Rotation", {0, 0, degrees});
    file.node("below" + std::to_string(type), &child).set("InheritType", {2});
  }
}

TEST_CASE("fbx inherit: each type takes an uneven scale its own way") {
  FbxFile file;
  add_family(file, {2, 3, 1}, 30);
  const Imported imported = import_both_ways(file);
  const glm::dmat4 placed = moved({2, 0, 0}) * turned({0, 0, 30});
  const glm::dmat4 plain = scaled({2, 3, 1}) * moved({1, 0, 0}) * turned({0, 0, 30});
  CHECK(difference(imported.matrix("type0"), placed * scaled({2, 3, 1})) < 1e-9);
  CHECK(difference(imported.matrix("type1"), plain) < 1e-9);
  CHECK(difference(imported.matrix("type2"), placed) < 1e-9);
  // Type 2 keeps what its parent had inherited.
  CHECK(difference(imported.matrix("below0"), placed * scaled({2, 3, 1})) < 1e-9);
  CHECK(difference(imported.matrix("below2"), placed) < 1e-9);
  CHECK(imported.model.joints[imported.joint("type2#unscale")].helper);
  CHECK(imported.model.joints.size() == 9);
}

TEST_CASE("fbx inherit: no helper is added where a plain transform will do") {
  FbxFile even, square;
  add_family(even, {2, 2, 2}, 30);
  add_family(square, {2, 3, 1});
  const Imported a = import_both_ways(even), b = import_bytes(square.bytes(Encoding::binary));
  CHECK(a.model.joints.size() == 7);
  CHECK(difference(a.matrix("type2"), moved({2, 0, 0}) * turned({0, 0, 30})) < 1e-9);
  CHECK(b.model.joints.size() == 7);
  CHECK(b.point("type0", -1, x_axis) == near(Vec3{2, 2, 0}));
  CHECK(b.point("type2", -1, y_axis) == near(Vec3{1, 0, 0}));
}

TEST_CASE("fbx inherit: a scale that only a take makes uneven, down to zero, is undone") {
  FbxFile file;
  const FbxRecord& parent = file.node("parent");
  file.node("child", &parent)
      .set("InheritType", {2})
      .set("Lcl Translation", {1, 0, 0})
      .set("Lcl Rotation", {0, 0, 45});
  file.take("squash", 0, 2);
  file.animate(parent, "Lcl Scaling", "X", {{0, 1}, {1, 0}, {2, 1}});
  const Imported imported = import_both_ways(file);
  for (const double time : {0.0, 0.5, 1.0}) {
    const glm::dmat4 expected = moved({1 - time, 0, 0}) * turned({0, 0, 45});
    CHECK(difference(imported.matrix("child", time), expected) < 1e-5);
  }
  CHECK(imported.point("child", 1, z_axis) == near(Vec3{0, 0, 1}));
}

TEST_CASE("fbx warnings: what cannot be reproduced is named") {
  FbxFile file;
  FbxRecord& hand = file.node("hand").set("RotationOrder", {6});
  file.connect(hand, &file.object("Constraint", "grip", "Parent-Child"), "Constrained Object");
  file.object("Constraint", "off", "Aim").set("Active", {0});
  file.object("Constraint", "Hero", "Character");
  file.connect(file.node("ball", nullptr, "Null"), &hand, "LookAtProperty");
  file.part(file.node("hull", nullptr, "NurbsSurface"), "Geometry", "", "NurbsSurface");
  const FbxRecord& cape = file.node("cape", nullptr, "Mesh");
  const FbxRecord& cloth = file.geometry(cape, {0, 0, 0, 1, 0, 0, 0, 1, 0}, {{0, 1, 2}});
  file.part(cloth, "Deformer", "", "VertexCacheDeformer");
  file.part(cloth, "Deformer", "", "Skin").add("SkinningType", {"DualQuaternion"});
  file.take("take", 0, 1);
  file.animate(file.node("control", nullptr, "IKEffector"), "Lcl Translation", "X",
               {{0, 0}, {1, 1}});

  const Imported imported = import_both_ways(file);
  CHECK(imported.reports("constraint", "\"grip\" (Parent-Child) is not applied to \"hand\""));
  CHECK_FALSE(imported.reports("constraint", "\"off\""));
  CHECK(imported.reports("unbaked-rig", "Hero"));
  CHECK(imported.reports("unsupported-animation", "look at \"ball\""));
  CHECK(imported.reports("unsupported-animation", "spheric"));
  CHECK(imported.reports("unsupported-geometry", "hull"));
  CHECK(imported.reports("unsupported-geometry", "vertex cache"));
  CHECK(imported.reports("unsupported-skin", "dual-quaternion"));
  CHECK(imported.diagnostics.error_count() == 0);
}

TEST_CASE("fbx: custom properties, visibility, materials and lenses become curves") {
  FbxFile file;
  file.take("take", 0, 1);
  FbxRecord& hand = file.node("hand");
  hand["Properties70"].add("P", {"grip", "Number", "", "A+U", 0.0});
  file.animate(hand, "grip", "grip", {{0, 0}, {1, 4}});
  file.animate(hand, "Visibility", "Visibility", {{0, 1}, {1, 1}});
  file.animate(file.node("cape"), "Visibility", "Visibility",
               {{0, 1, key_flag::constant}, {0.5, 0, key_flag::constant}, {1, 0}});
  file.animate(file.object("Material", "lava", ""), "DiffuseColor", "Y", {{0, 0}, {1, 1}});
  FbxRecord& lens = file.object("NodeAttribute", "", "Camera");
  file.connect(lens, &file.node("view", nullptr, "Camera"));
  file.animate(lens, "FieldOfView", "FieldOfView", {{0, 30}, {1, 50}});

  const Imported imported = import_both_ways(file);
  std::map<std::string, source::Curve> curves;
  for (const source::Curve& curve : imported.model.clips[0].curves) curves[curve.name] = curve;
  CHECK(curves.size() == 6);
  CHECK(curves.at("hand/grip").at(0.25) == doctest::Approx(1));
  CHECK(curves.at("cape/Visibility").at(0.499) == 1);
  CHECK(curves.at("cape/Visibility").at(0.501) == 0);
  CHECK(curves.at("lava/DiffuseColor.y").at(0.5) == doctest::Approx(0.5));
  CHECK(curves.at("view/FieldOfView").at(0.5) == doctest::Approx(40));
}

}  // namespace
}  // namespace animkiln::test
