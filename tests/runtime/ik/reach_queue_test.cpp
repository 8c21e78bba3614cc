#include "runtime/src/ik/reach_queue.h"

#include <vector>

#include "runtime/src/math/seeds.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

TEST_CASE("ik: a queue of limbs makes the edits that each would get alone") {
  using Pose = std::array<Matrix, 4>;
  // A chain of three joints, and a pocket that hangs from the first.
  constexpr std::uint16_t subtree_ends[] = {4, 3, 3, 4};
  constexpr detail::Chain chain{0, 1, 2};
  detail::SeededRandom random(2);
  const auto point = [&] {
    return Vec3{random.signed_unit(), random.signed_unit(), random.signed_unit()};
  };
  detail::ReachQueue queue;
  for (std::size_t round = 0; round < 300; ++round) {
    std::vector<Pose> queued(1 + round % detail::ReachQueue::capacity);
    std::vector<Pose> alone;
    for (Pose& pose : queued) {
      const std::size_t oddity = (round + alone.size()) % 12;
      const Vec3 root = point();
      const Vec3 middle = oddity == 0 ? root : point();
      const Vec3 end = oddity == 1 ? lerp(root, middle, 2) : point();
      const Vec3 target = oddity == 2 ? root : point() * (oddity == 3 ? 1e30F : 2);
      const Vec3 pole = oddity == 4 ? lerp(root, target, 3) : point();
      const float weight = oddity == 5 ? 0.5F : 1;
      pose = {to_matrix({root}), to_matrix({middle}), to_matrix({end}), to_matrix({point()})};
      detail::PoseEditor(subtree_ends, alone.emplace_back(pose)).reach(chain, target, pole, weight);
      queue.add({subtree_ends, pose}, chain, target, pole, weight);
    }
    queue.flush();
    for (std::size_t i = 0; i < queued.size(); ++i) {
      for (int part = 0; part < 16; ++part) {
        REQUIRE(queued[i][part / 4].column(part % 4) ==
                near(alone[i][part / 4].column(part % 4), 1e-3F));
      }
    }
  }
}

}  // namespace
}  // namespace animkiln::test
