#include <animkiln/ik_solvers.h>

#include <algorithm>

#include "runtime/src/math/seeds.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

struct Limb {
  Vec3 root, middle, end;

  Limb solved(Vec3 target, Vec3 pole, float weight = 1) const {
    const auto [upper, lower] = solve_two_bone(root, middle, end, target, pole, weight);
    const Vec3 bent = middle + rotate(lower, end - middle);
    return {root, root + rotate(upper, middle - root), root + rotate(upper, bent - root)};
  }
};

constexpr Limb straight{{0, 2, 0}, {0, 1, 0}, {0, 0, 0}};
constexpr Limb bent{{0, 2, 0}, {0, 1.2F, 0.6F}, {0, 0.4F, 0}};

void check_lengths(const Limb& after, const Limb& before) {
  REQUIRE(distance(after.root, after.middle) == near(distance(before.root, before.middle)));
  REQUIRE(distance(after.middle, after.end) == near(distance(before.middle, before.end)));
}

TEST_CASE("ik: random limbs keep their lengths, come as near as they can and bend to the pole") {
  detail::SeededRandom random(1);
  const auto point = [&] {
    return Vec3{random.signed_unit(), random.signed_unit(), random.signed_unit()};
  };
  for (int round = 0; round < 5000; ++round) {
    Limb limb{point(), point(), point()};
    if (round % 4 == 0) limb.end = lerp(limb.root, limb.middle, 2 * random.signed_unit());
    const Vec3 target = point() * 1.5F;
    const Vec3 pole = point();
    const Limb after = limb.solved(target, pole);
    check_lengths(after, limb);
    check_lengths(limb.solved(target, pole, std::abs(random.signed_unit())), limb);

    const float upper = distance(limb.root, limb.middle);
    const float lower = distance(limb.middle, limb.end);
    const float reach =
        std::clamp(distance(limb.root, target), std::abs(upper - lower), upper + lower);
    REQUIRE(after.end == near(limb.root + normalize(target - limb.root) * reach, 1e-3F));
    const Vec3 bend = after.middle - nearest_on_line(limb.root, target, after.middle);
    const Vec3 side = normalize(pole - nearest_on_line(limb.root, target, pole));
    REQUIRE(bend == near(side * length(bend), 1e-3F));
  }
}

TEST_CASE("ik: a straight limb bends to the pole, and out of reach points at the target") {
  const float diagonal = std::sqrt(0.5F);
  CHECK(straight.solved({0, 2 - 2 * diagonal, 0}, {0, 1, 5}).middle ==
        near(Vec3{0, 2 - diagonal, diagonal}));
  CHECK(bent.solved({5, 2, 0}, {0, 1, 5}).middle == near(Vec3{1, 2, 0}, 1e-5F));
  CHECK(straight.solved({0, 9, 0}, {0, 1, 5}).end == near(Vec3{0, 4, 0}, 1e-5F));
}

TEST_CASE("ik: the middle joint turns only about its own hinge") {
  const Quat lower =
      solve_two_bone(bent.root, bent.middle, bent.end, {0.7F, 1.5F, 0.2F}, {-3, 0, -2}).lower;
  CHECK(Vec2{lower.y, lower.z} == near(Vec2{}));
}

TEST_CASE("ik: a target on the root, a pole on the axis and bones of no length give sound poses") {
  const Limb stumps[] = {{{0, 2, 0}, {0, 2, 0}, {0, 1, 0}},
                         {{0, 2, 0}, {0, 1, 0}, {0, 1, 0}},
                         {{0, 2, 0}, {0, 2, 0}, {0, 2, 0}}};
  const Limb folded{{0, 2, 0}, {0, 1, 0}, {0, 2, 0}};
  const Vec3 points[] = {{0, 2, 0}, {0, 1, 0}, {0, 3, 0}, {1, 1, 1}, {0, -1e30F, 0}};
  for (const Limb& limb : {straight, bent, folded, stumps[0], stumps[1], stumps[2]}) {
    for (const Vec3 target : points) {
      for (const Vec3 pole : points) check_lengths(limb.solved(target, pole), limb);
    }
  }
  CHECK(straight.solved({0, 2, 0}, {0, 1, 5}).end == near(Vec3{0, 2, 0}));
  CHECK(straight.solved({0, 1, 0}, {0, -5, 0}).end == near(Vec3{0, 1, 0}));
  CHECK(bent.solved({0, 1, 0}, {0, -5, 0}).middle == near(Vec3{0, 1.5F, std::sqrt(0.75F)}));
}

TEST_CASE("ik: a weight gives a share of the turn, and NaN gives none") {
  CHECK(straight.solved({5, 2, 0}, {0, 1, 5}, 0.5F).end ==
        near(Vec3{std::sqrt(2.0F), 2 - std::sqrt(2.0F), 0}));
  CHECK(straight.solved({5, 2, 0}, {0, 1, 5}, 0).end == straight.end);
  CHECK(straight.solved({5, 2, 0}, {0, 1, 5}, NAN).end == straight.end);
  CHECK(straight.solved({NAN, 2, 0}, {0, 1, 5}).end == straight.end);
  CHECK(straight.solved({5, 2, 0}, {0, INFINITY, 5}).end == straight.end);
  CHECK(solve_look_at({}, {0, 0, 1}, {NAN, 0, 0}) == Quat{});
}

TEST_CASE("ik: a look-at takes the shortest arc, up to its limit") {
  const auto about_y = [](float angle) { return near(from_axis_angle({0, 1, 0}, radians(angle))); };
  const Vec3 eye{0, 3, 0};
  CHECK(solve_look_at(eye, {0, 0, 2}, {5, 3, 0}) == about_y(90));
  CHECK(solve_look_at(eye, {0, 0, 1}, {5, 3, 0}, radians(30)) == about_y(30));
  CHECK(solve_look_at(eye, {0, 0, 1}, {-5, 3, 0}, radians(120)) == about_y(-90));
  CHECK(solve_look_at(eye, {0, 0, 1}, {5, 3, 0}, radians(30), 0.5F) == about_y(15));
  CHECK(rotate(solve_look_at(eye, {0, 0, 1}, {0, 3, -4}), {0, 0, 1}) == near(Vec3{0, 0, -1}));
  CHECK(solve_look_at(eye, {0, 0, 1}, eye) == Quat{});
}

}  // namespace
}  // namespace animkiln::test
