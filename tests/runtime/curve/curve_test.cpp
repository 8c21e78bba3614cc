#include <animkiln/curve.h>
#include <animkiln/flipbook.h>
#include <animkiln/property_clip.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <string>

#include "tests/support/assets.h"

namespace animkiln::test {
namespace {

constexpr double exact_pi = std::numbers::pi;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

double penner_out_bounce(double t) {
  const auto arc = [&](double middle, double floor) {
    return 7.5625 * (t - middle / 2.75) * (t - middle / 2.75) + floor;
  };
  if (t < 1 / 2.75) return arc(0, 0);
  if (t < 2 / 2.75) return arc(1.5, 0.75);
  return t < 2.5 / 2.75 ? arc(2.25, 0.9375) : arc(2.625, 0.984375);
}

/// The usual `out_` ease of a family. Its `in_out_` form has other constants if `halved`.
double penner_out(std::string_view family, double t, bool halved) {
  if (family == "sine") return std::sin(t * exact_pi / 2);
  if (family == "expo") return 1 - std::pow(2, -10 * t);
  if (family == "circ") return std::sqrt(1 - (t - 1) * (t - 1));
  if (family == "bounce") return penner_out_bounce(t);
  if (family == "back") {
    const double s = halved ? 1.70158 * 1.525 : 1.70158;
    return 1 + (s + 1) * std::pow(t - 1, 3) + s * std::pow(t - 1, 2);
  }
  if (family == "elastic") {
    const double period = halved ? 0.45 : 0.3;
    return std::pow(2, -10 * t) * std::sin((t - period / 4) * 2 * exact_pi / period) + 1;
  }
  const int power = family == "quad" ? 2 : family == "cubic" ? 3 : family == "quart" ? 4 : 5;
  return 1 - std::pow(1 - t, power);
}

double penner(std::string_view name, double t) {
  const std::string_view family = name.substr(name.rfind('_') + 1);
  if (name.starts_with("out_")) return penner_out(family, t, false);
  if (!name.starts_with("in_out_")) return 1 - penner_out(family, 1 - t, false);
  return t < 0.5 ? (1 - penner_out(family, 1 - 2 * t, true)) / 2
                 : (1 + penner_out(family, 2 * t - 1, true)) / 2;
}

struct Fraction {
  int numerator = 0;
};
Fraction lerp(Fraction a, Fraction b, float t) { return t < 0.5F ? a : b; }

}  // namespace

TEST_CASE("ease: the thirty usual ones follow their formulas") {
  for (std::uint32_t kind = Ease::in_quad; kind <= Ease::in_out_bounce; ++kind) {
    const Ease ease(static_cast<Ease::Kind>(kind));
    CAPTURE(std::string(ease.name()));
    for (int step = 1; step < 37; ++step) {
      const float t = static_cast<float>(step) / 37;
      CHECK(ease(t) == near(static_cast<float>(penner(ease.name(), t)), 1e-5F));
    }
  }
}

TEST_CASE("ease: the others follow theirs") {
  for (const double t : {0.1, 0.3, 0.55, 0.9}) {
    const auto check = [&](Ease ease, double value) {
      CHECK(ease(static_cast<float>(t)) == near(static_cast<float>(value), 1e-5F));
    };
    check(Ease::linear, t);
    check(Ease::clerp, t);
    check(Ease::step, 0);
    check(Ease::hermite, 3 * t * t - 2 * t * t * t);
    check(Ease::sinerp, std::sin(exact_pi * t / 2));
    check(Ease::coserp, 1 - std::cos(exact_pi * t / 2));
    check(Ease::bounce, std::abs(std::sin(2 * exact_pi * (t + 1) * (t + 1)) * (1 - t)));
    check(Ease::berp,
          (std::sin(exact_pi * t * (0.2 + 2.5 * t * t * t)) * std::pow(1 - t, 2.2) + t) *
              (2.2 - 1.2 * t));
  }
}

TEST_CASE("ease: every one is exact at its ends, and clamps its input") {
  for (std::uint32_t kind = 0; kind <= Ease::in_out_bounce; ++kind) {
    const Ease ease(static_cast<Ease::Kind>(kind));
    for (const float t : {0.0F, -1.0F, not_a_number}) CHECK(ease(t) == 0);
    for (const float t : {1.0F, 2.0F}) CHECK(ease(t) == (kind == Ease::bounce ? 0 : 1));
  }
}

TEST_CASE("ease: a cubic Bezier passes through its own points, also where x stands still") {
  for (const Ease ease : {Ease::cubic_bezier(0.25F, 0.1F, 0.25F, 1), Ease::cubic_bezier(1, 0, 0, 1),
                          Ease::cubic_bezier(0, 2, 0, -1), Ease::cubic_bezier(1, 0, 1, 0)}) {
    for (const float s : {0.05F, 0.3F, 0.5F, 0.8F}) {
      const auto at = [&](float a, float b) {
        return 3 * (1 - s) * (1 - s) * s * a + 3 * (1 - s) * s * s * b + s * s * s;
      };
      CHECK(ease(at(ease.x1, ease.x2)) == near(at(ease.y1, ease.y2)));
    }
  }
  CHECK_FALSE(Ease::cubic_bezier(1.5F, 0, 1, 1).valid());
  CHECK_FALSE(Ease::cubic_bezier(0, not_a_number, 1, 1).valid());
}

TEST_CASE("curve: keys sort stably, and the ends hold") {
  Assets assets;
  const auto curve = assets.make<Curve>(CurveDesc{{{2, 9}, {1, 4}, {1, 7}, {0, 2}}});
  CHECK(curve.sample<float>(-5) == 2);
  CHECK(curve.sample<float>(not_a_number) == 2);
  CHECK(curve.sample<float>(0.5) == 3);
  CHECK(curve.sample<float>(1) == 7);
  CHECK(curve.sample<float>(1.5) == 8);
  CHECK(curve.sample<float>(1e300) == 9);
  CHECK(curve.end_time() == 2);
  CHECK(curve.key(1).value == Value(4));
}

TEST_CASE("curve: an empty one is zero, and a zero quaternion is no rotation") {
  Assets assets;
  const auto empty = assets.make<Curve>(CurveDesc{.type = ValueType::color});
  CHECK(empty.sample<Color>(1) == Color{0, 0, 0, 0});
  CHECK(empty.sample<Quat>(1) == Quat{});
  const auto zero = assets.make<Curve>(CurveDesc{{{0, Quat{0, 0, 0, 0}}, {1, Quat{0, 2, 0, 0}}}});
  CHECK(zero.sample<Quat>(0) == Quat{});
  CHECK(zero.sample<Quat>(0.5) == near(from_axis_angle({0, 1, 0}, pi / 2)));
}

TEST_CASE("curve: a key's ease shapes the way to it, and overshoot is kept") {
  Assets assets;
  const auto curve = assets.make<Curve>(CurveDesc{{{0, Vec2{0, 0}, Ease::step},
                                                   {2, Vec2{4, 8}, Ease::in_quad},
                                                   {3, Vec2{5, 8}, Ease::out_back}}});
  CHECK(curve.sample<Vec2>(1) == Vec2{1, 2});
  CHECK(curve.sample<Vec2>(2.6).x > 5.09F);
}

TEST_CASE("curve: a step changes when its key is reached, to a microsecond") {
  Assets assets;
  const auto curve =
      assets.make<Curve>(CurveDesc{{{0, 1}, {100.3, 2}, {200, 3}}, Interpolation::step});
  CHECK(curve.sample<float>(100.29999) == 1);
  CHECK(curve.sample<float>(100.2999995) == 2);
}

TEST_CASE("curve: rotations take the short arc at a steady speed, and colours mix per channel") {
  Assets assets;
  const Quat end = from_axis_angle({0, 0, 1}, radians(120));
  const Color numbers{-end.x, -end.y, -end.z, -end.w};
  const auto curve = assets.make<Curve>(CurveDesc{{{0, Color{0, 0, 0, 1}}, {1, numbers}}});
  CHECK(curve.sample<Quat>(0.25) == near(from_axis_angle({0, 0, 1}, radians(30))));
  CHECK(curve.sample<Color>(0.5) == near(Color{0, 0, -end.z / 2, 0.25F}));
}

TEST_CASE("curve: clerp goes the short way round, in the curve's own unit") {
  Assets assets;
  const std::vector<CurveKey> keys{{0, 350}, {1, 10, Ease::clerp}};
  CHECK(assets.make<Curve>(CurveDesc{.keys = keys, .turn = 360}).sample<float>(0.25) == 355);
  CHECK(assets.make<Curve>(CurveDesc{.keys = keys, .turn = 0}).sample<float>(0.25) == 265);
}

TEST_CASE("curve: a cubic one is a Catmull-Rom spline") {
  Assets assets;
  const auto even =
      assets.make<Curve>(CurveDesc{{{0, 0}, {1, 1}, {2, 4}, {3, 9}}, Interpolation::cubic});
  CHECK(even.sample<float>(1.25) == near(1.25F * 1.25F));

  const auto uneven =
      assets.make<Curve>(CurveDesc{{{0, 0}, {1, 5}, {4, 2}, {4, 7}, {5, 9}}, Interpolation::cubic});
  const auto slope = [&](double from) {
    return (uneven.sample<float>(from + 1e-3) - uneven.sample<float>(from)) * 1e3F;
  };
  CHECK(uneven.sample<float>(1) == 5);
  CHECK(slope(0.999) == near(0.5F, 0.02F));
  CHECK(slope(1) == near(0.5F, 0.02F));
  CHECK(uneven.sample<float>(4.5) == near(8.0F));
}

TEST_CASE("curve: a cubic rotation does not depend on the signs of its keys") {
  Assets assets;
  CurveDesc desc{.interpolation = Interpolation::cubic};
  for (int i = 0; i < 4; ++i) {
    const Quat q = from_axis_angle({0, 1, 0}, static_cast<float>(i));
    desc.keys.push_back({static_cast<double>(i), i % 2 == 0 ? q : Quat{-q.x, -q.y, -q.z, -q.w}});
  }
  CHECK(assets.make<Curve>(desc).sample<Quat>(1.5) == near(from_axis_angle({0, 1, 0}, 1.5F)));
}

TEST_CASE("curve: in code it takes any type and its own interpolation") {
  const auto typewriter = [](const std::string& a, const std::string& b, float t) {
    return b.substr(
        0, a.size() + static_cast<std::size_t>(static_cast<float>(b.size() - a.size()) * t));
  };
  CurveOf<std::string, decltype(typewriter)> text(typewriter);
  CHECK(text.sample(0).empty());
  text.add(2, "kiln", Ease::in_quad).add(0, "").add(not_a_number, "ignored");
  CHECK(text.sample(1) == "k");
  CHECK(text.sample(9) == "kiln");

  CHECK(CurveOf<Fraction>().add(0, {1}).add(1, {2}).sample(0.6).numerator == 2);
  CHECK(CurveOf<float>().add(1, 3).add(1, 5).add(0, 1).sample(0.5) == 2);
  CHECK(CurveOf<Color>().sample(0) == Color{0, 0, 0, 0});
}

TEST_CASE("curve: descriptions that cannot play are refused with their cause") {
  CHECK(refusal(CurveDesc{{{0, 1}, {1, Vec2{}}}}) == doctest::Contains("not all of its type"));
  CHECK(refusal(CurveDesc{{{not_a_number, 1}, {0, 1}}}) == doctest::Contains("not finite"));
  CHECK(refusal(CurveDesc{{{0, not_a_number}}}) == doctest::Contains("not finite"));
  CHECK(refusal(CurveDesc{{{0, 1, Ease::cubic_bezier(2, 0, 0, 0)}}}) == doctest::Contains("ease"));
  CHECK(refusal(PropertyClipDesc{{{"a"}, {"a"}}}) == doctest::Contains("two tracks for \"a\""));
  CHECK(refusal(PropertyClipDesc{{{""}}}) == doctest::Contains("without a target"));
  CHECK(refusal(PropertyClipDesc{.events = {{1, "late"}}}) == doctest::Contains("event outside"));
  CHECK(refusal(PropertyClipDesc{.length = -1}) == doctest::Contains("length"));
  CHECK(refusal(FlipbookDesc{.columns = 0}) == doctest::Contains("columns"));
  CHECK(refusal(FlipbookDesc{.frames = {1}}) == doctest::Contains("not on its sheet"));
  CHECK(refusal(FlipbookDesc{.fps = not_a_number}) == doctest::Contains("frame rate"));
}

TEST_CASE("curve: with any byte changed, a clip is refused or gives finite values") {
  const CurveDesc curve{
      {{0, Vec3{}}, {1, Vec3{1, 2, 3}, Ease::cubic_bezier(0, 2, 1, 1)}, {3, Vec3{}}},
      Interpolation::cubic};
  const EncodedAsset sound = encode(PropertyClipDesc{{{"a", curve}}, {{1, "hit", 2.0F}}});
  int refused = 0;
  for (std::size_t place = 0; place < sound.bytes.size(); ++place) {
    for (const int byte : {0x00, 0x04, 0x7F, 0xFF}) {
      EncodedAsset damaged = sound;
      damaged.bytes[place] = static_cast<std::byte>(byte);
      BundleBuilder builder;
      builder.add("clip", damaged);
      const Result<Bundle> bundle = builder.finish();
      refused += bundle ? 0 : 1;
      if (!bundle) continue;
      const CurveView view = must(bundle->find<PropertyClip>("clip")).track(0).curve;
      for (const double time : {0.0, 0.4, 2.0, 9.0}) REQUIRE(is_finite(view.sample(time)));
    }
  }
  CHECK(refused > 0);
}

}  // namespace animkiln::test
