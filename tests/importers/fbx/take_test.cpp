#include <cmath>

#include "tests/importers/fbx/fbx_file.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

using namespace key_flag;
using doctest::Approx;
using Times = std::vector<double>;

/// One node whose X follows one curve.
struct Slide {
  FbxFile file;
  FbxRecord* curve = nullptr;
  Imported imported;

  Slide(const std::vector<FbxKey>& keys, double start, double stop) {
    file.take("slide", start, stop);
    curve = &file.animate(file.node("a"), "Lcl Translation", "X", keys);
  }
  explicit Slide(const std::vector<FbxKey>& keys) : Slide(keys, 0, keys.back().seconds) {}

  void extrapolate(const char* side, const char* letter, std::int64_t count = -1) const {
    FbxRecord& record = curve->add(std::string(side) + "-Extrapolation");
    record.add("Type", {letter});
    record.add("Repetition", {count});
  }
  void read(Encoding encoding = Encoding::binary) { imported = import_bytes(file.bytes(encoding)); }
  void read_both_ways() { imported = import_both_ways(file); }

  const source::Clip& clip() const { return imported.model.clips.at(0); }
  double at(double time) const { return imported.pose(time).joints[0].position.x; }
  /// Negative `side` is just before `time`.
  double slope(double time, double side = 1) const {
    return (at(time + side * 1e-7) - at(time)) / (side * 1e-7);
  }
};

double slope_of_middle_key(FbxKey middle, double last_value = 7, float left_bias = 0) {
  Slide slide({{0, 0, user, 0, left_bias}, middle, {4, last_value, user}});
  slide.read();
  return slide.slope(middle.seconds, left_bias == 0 ? 1 : -1);
}

TEST_CASE("fbx time: a take runs from its start to its stop, shaped by keys outside it") {
  Slide slide({{0, 0}, {10, 10}}, 2, 5);
  slide.read_both_ways();
  CHECK(slide.clip().duration == 3);
  CHECK(slide.at(0) == Approx(2));
  CHECK(slide.at(3) == Approx(5));
  CHECK(slide.clip().keys.empty());
}

TEST_CASE("fbx time: the tick depends on the header's version and timecode") {
  const auto duration = [](std::int64_t header, std::int64_t timecode) {
    FbxFile file;
    file.ticks_per_second = 141'120'000;
    file.root["FBXHeaderExtension"].add("FBXHeaderVersion", {header});
    file.root["FBXHeaderExtension"]["OtherFlags"].add("TCDefinition", {timecode});
    file.take("take", 0, 1);
    file.animate(file.node("a"), "Lcl Translation", "X", {{0, 0}});
    return import_bytes(file.bytes(Encoding::ascii)).model.clips.at(0).duration;
  };
  CHECK(duration(1004, 0) == 1);
  CHECK(duration(1004, 127) == 141'120'000 / 46'186'158'000.0);
  CHECK(duration(1003, 0) == 141'120'000 / 46'186'158'000.0);
}

TEST_CASE("fbx time: a stack without a range takes it from the list of takes, or from its keys") {
  Slide slide({{1, 0}, {4, 3}});
  slide.file.root["Objects"]["AnimationStack"].children.clear();
  slide.read();
  CHECK(slide.clip().duration == 3);
  slide.file.root["Takes"].add("Take", {"slide"}).add("LocalTime", {0.0, 2 * 46'186'158'000.0});
  slide.read();
  CHECK(slide.clip().duration == 2);
}

TEST_CASE("fbx frame rate: every time mode") {
  const Times rates = {30,    120, 100, 60,   50,     48,   30, 30, 29.97,
                       29.97, 25,  24,  1000, 23.976, 12.5, 96, 72, 59.94};
  for (std::size_t mode = 0; mode < rates.size(); ++mode) {
    Slide slide({{0, 0}, {1, 1}});
    slide.file.root["GlobalSettings"]
        .set("TimeMode", {static_cast<double>(mode)})
        .set("CustomFrameRate", {12.5});
    slide.read();
    CHECK(slide.clip().rate == Approx(rates[mode]));
  }
}

TEST_CASE("fbx curves: angles interpolate, and an axis without a curve takes the node's default") {
  FbxFile file;
  file.take("spin", 0, 1);
  const FbxRecord& node = file.node("a").set("Lcl Translation", {9, 9, 9});
  file.animate(node, "Lcl Rotation", "Z", {{0, 0}, {1, 360}});
  file.curve(file.curve_node(node, "Lcl Translation").set("d|Y", {2}).set("d|Z", {3}), "X",
             {{0, 1}});
  const Imported imported = import_both_ways(file);
  CHECK(imported.point("a", 0.25, {1, 0, 0}) == near(Vec3{1, 3, 3}));
  CHECK(imported.point("a", 0.5, {1, 0, 0}) == near(Vec3{0, 2, 3}));
}

TEST_CASE("fbx keys: constant keys are steps, which have jumped at their time") {
  Slide slide({{0, 1, constant}, {1, 2, constant}, {2, 2, linear}, {3, 4, constant}, {4, 5}});
  slide.read_both_ways();
  CHECK(slide.at(std::nextafter(1.0, 0.0)) == 1);
  CHECK(slide.at(1) == 2);
  CHECK(slide.at(2.5) == Approx(3));
  CHECK(slide.at(4) == 5);
  CHECK(slide.clip().keys == Times{0, 1, 2, 3, 4});
  CHECK(slide.clip().steps == Times{1, 4});
}

TEST_CASE("fbx keys: a key that holds the next value shows its own on its frame") {
  Slide slide({{0, 1, constant_next}, {1, 2, constant_next}, {2, 3}});
  slide.read_both_ways();
  CHECK(slide.at(0) == 1);
  CHECK(slide.at(0.5) == 2);
  CHECK(slide.at(1) == 2);
  REQUIRE(slide.clip().steps.size() == 2);
  CHECK(slide.clip().steps[1] == Approx(1).epsilon(1e-3));
  CHECK(slide.at(slide.clip().steps[1]) == 3);
}

TEST_CASE("fbx keys: stored slopes give a Hermite curve, however text writes them") {
  for (const int version : {7100, 7200}) {
    Slide slide({{0, 0, user, 3, -1}, {2, 4, user}});
    slide.file.version = version;
    slide.read(Encoding::ascii);
    // Halfway, Hermite is the mean of the values plus an eighth of the tangents' difference.
    CHECK(slide.at(1) == Approx(2 + (3 + 1) * 2 / 8.0));
  }
}

TEST_CASE("fbx keys: a weighted segment is a Bézier in time too") {
  Slide slide({{0, 0, user | weighted, 2, 0.5F, packed_weights(0.8, 0.1)}, {1, 1, user}});
  slide.read_both_ways();
  for (const double t : {0.1, 0.5, 0.9}) {
    const double b1 = 3 * (1 - t) * (1 - t) * t, b2 = 3 * (1 - t) * t * t, b3 = t * t * t;
    CHECK(slide.at(b1 * 0.8 + b2 * 0.9 + b3) == Approx(b1 * 1.6 + b2 * 0.95 + b3));
  }
}

TEST_CASE("fbx keys: tension, continuity and bias") {
  Slide slide({{0, 0, tcb}, {1, 1, tcb, 0.5F, 0.2F, -0.4F}, {2, 4, tcb}});
  slide.read_both_ways();
  const double before = 0.25 * 0.6 * 1, after = 0.25 * 1.4 * 3;
  CHECK(slide.slope(1, -1) == Approx(before * 0.8 + after * 1.2).epsilon(1e-4));
  CHECK(slide.slope(1) == Approx(before * 1.2 + after * 0.8).epsilon(1e-4));
  CHECK(slide.slope(0) == Approx(1).epsilon(1e-4));
}

TEST_CASE("fbx keys: automatic slopes") {
  const auto about = [](double slope) { return Approx(slope).epsilon(1e-4); };
  // With keys (0, 0), (1, 4) and (4, 7), the secants are 4 and 1.
  const double across = 7 / 4.0, mixed = (across + 4 * 0.75 + 1 * 0.25) / 2;
  CHECK(slope_of_middle_key({1, 4, automatic | time_independent}) == about(across));
  CHECK(slope_of_middle_key({1, 4, automatic}) == about(mixed));
  CHECK(slope_of_middle_key({1, 4, automatic, 50}) == about((mixed + 1) / 2));
  CHECK(slope_of_middle_key({1, 4, automatic}, 7, 100) == about(4));
  CHECK(slope_of_middle_key({1, 4, automatic, -700}) == about(mixed + (4 - mixed) * 7 + 40 * 4));
  CHECK(slope_of_middle_key({1, 4, automatic | clamp}, 4) == about(0));
  const int capped = automatic | time_independent | no_overshoot;
  CHECK(slope_of_middle_key({1, 4, capped}, 4.3) == about(0.3));
  CHECK(slope_of_middle_key({1, 4, capped}, 3) == about(0));

  Slide ends({{0, 0, automatic}, {1, 4, automatic}, {4, 7, capped}});
  ends.read_both_ways();
  CHECK(ends.slope(0) == about(4));
  CHECK(ends.slope(4, -1) == about(0));
}

TEST_CASE("fbx extrapolation: every mode, on both sides") {
  struct Case {
    const char* letter;
    double before, after;  // 1.25 s outside the keys
  };
  for (const Case& each : {Case{"C", 1, 3}, Case{"K", -1.5, 5.5}, Case{"R", 2.5, 1.5},
                           Case{"M", 2.5, 1.5}, Case{"A", -1.5, 5.5}}) {
    Slide slide({{2, 1}, {3, 3}}, 0, 5);
    slide.extrapolate("Pre", each.letter);
    slide.extrapolate("Post", each.letter);
    slide.read(Encoding::ascii);
    CHECK(slide.at(0.75) == Approx(each.before));
    CHECK(slide.at(4.25) == Approx(each.after));
    CHECK(slide.clip().steps.size() == (*each.letter == 'R' ? 6 : 0));  // At each second.
  }
}

TEST_CASE("fbx extrapolation: a mirror runs backwards, with its corners, as often as it is told") {
  Slide slide({{0, 0}, {0.25, 2}, {1, 5}}, 0, 4);
  slide.extrapolate("Post", "M", 1);
  slide.read_both_ways();
  CHECK(slide.at(1.75) == Approx(2));
  CHECK(slide.at(3.5) == 0);
  CHECK(slide.clip().keys == Times{0, 0.25, 1, 1.75, 2});
}

TEST_CASE("fbx extrapolation: a take that ends on the last key ends on its value") {
  Slide slide({{0, 0}, {1, 5}});
  slide.extrapolate("Post", "R");
  slide.read_both_ways();
  CHECK(slide.at(1) == 5);
  CHECK(slide.clip().steps.empty());
}

TEST_CASE("fbx extrapolation: a wheel's repeat is no step") {
  FbxFile file;
  file.take("roll", 0, 3);
  file.animate(file.node("wheel"), "Lcl Rotation", "X", {{0, 0}, {1, 360}})
      .add("Post-Extrapolation")
      .add("Type", {"R"});
  CHECK(import_both_ways(file).model.clips.at(0).steps.empty());
}

/// A node at x = 4, turned 90° about X and scaled by 4, under a layer that has 2, 90° about Y,
/// and 9.
FbxRecord& add_two_layers(FbxFile& file) {
  const FbxRecord& node = file.node("a");
  file.take("take", 0, 1).set("Weight", {10});
  file.animate(node, "Lcl Translation", "X", {{0, 4}});
  file.animate(node, "Lcl Rotation", "X", {{0, 90}});
  file.animate(node, "Lcl Scaling", "X", {{0, 4}});
  FbxRecord& layer = file.layer();
  file.animate(node, "Lcl Translation", "X", {{0, 2}});
  file.animate(node, "Lcl Rotation", "Y", {{0, 90}});
  file.animate(node, "Lcl Scaling", "X", {{0, 9}});
  return layer;
}

TEST_CASE("fbx layers: adding, replacing and mixing, composed or channel by channel") {
  struct Case {
    double mode, by_channel, position, scale;
  };
  for (const Case& each : {Case{0, 0, 5, 12}, Case{0, 1, 5, 8.5}, Case{1, 0, 2, 9},
                           Case{2, 0, 3, 6}, Case{2, 1, 3, 6.5}}) {
    FbxFile file;
    add_two_layers(file)
        .set("Weight", {50})
        .set("BlendMode", {each.mode})
        .set("ScaleAccumulationMode", {each.by_channel});
    const source::Transform joint = import_bytes(file.bytes(Encoding::binary)).pose(0).joints[0];
    CHECK(joint.position.x == Approx(each.position));
    CHECK(joint.scale.x == Approx(each.scale));
  }
}

TEST_CASE("fbx layers: rotations compose in the node's space, or add as angles") {
  const auto x_axis_with = [](double by_channel) {
    FbxFile file;
    add_two_layers(file).set("RotationAccumulationMode", {by_channel});
    const glm::dquat turn = import_bytes(file.bytes(Encoding::ascii)).pose(0).joints[0].rotation;
    return source::to_runtime(turn * glm::dvec3(1, 0, 0));
  };
  CHECK(x_axis_with(0) == near(Vec3{0, 1, 0}));
  CHECK(x_axis_with(1) == near(Vec3{0, 0, -1}));
}

TEST_CASE("fbx layers: a weight has keys and steps of its own, and a muted layer is left out") {
  FbxFile file;
  FbxRecord& layer = add_two_layers(file);
  file.animate(layer, "Weight", "Weight", {{0, 0}, {0.5, 100, constant}, {0.75, 0}});
  const Imported imported = import_both_ways(file);
  CHECK(imported.point("a", 0.25).x == Approx(5));
  CHECK(imported.model.clips[0].keys == Times{0, 0.5, 0.75});
  CHECK(imported.model.clips[0].steps == Times{0.75});
  layer.set("Mute", {1});
  CHECK(import_bytes(file.bytes(Encoding::binary)).point("a", 0.5).x == 4);
}

TEST_CASE("fbx keys: bad ones are errors that name the clip and the curve") {
  Slide backward({{0, 0}, {2, 1}, {1, 2}}), endless({{0, 0}, {1, NAN}}), late({{0.5, 0}, {1, 1}});
  backward.read_both_ways();
  CHECK(backward.imported.reports("keys-out-of-order", "clip \"slide\""));
  CHECK(backward.imported.reports("keys-out-of-order", "Lcl Translation X of \"a\""));
  endless.read(Encoding::ascii);
  CHECK(endless.imported.reports("not-finite"));
  late.read();
  CHECK(late.imported.reports("late-first-key", "0.5 s"));
}

}  // namespace
}  // namespace animkiln::test
