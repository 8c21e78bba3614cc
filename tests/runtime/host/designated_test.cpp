// Built with -Wall -Wextra -Werror: naming one field of an options struct or a description must not
// warn about the others.
#include <animkiln/animkiln.h>
#include <doctest/doctest.h>

namespace animkiln::test {
namespace {

template <class... Structs>
void accept(const Structs&... /*structs*/) {}

TEST_CASE("headers: designated initializers leave the other fields at their defaults") {
  accept(
      LayerOptions{.weight = 1}, WorldOptions{.release_after = 1}, TweenOptions{.duration = 1},
      TweenDesc{.type = TweenType::hover}, FollowOptions{.duration = 1},
      FollowDesc{.spline = "arc"}, SequenceOptions{.speed = 1}, Step{.name = "hit"},
      EmitterOptions{.delay = 1}, BurstOptions{.delay = 1}, TrailOptions{.from = {.joint = "hand"}},
      SpawnOptions{.roles = {}}, BlendTree{.clip = "walk"}, BlendDesc{.model = "hero"},
      ControllerDesc{.start = "idle"}, ControllerState{.name = "idle"}, Transition{.fade = 1},
      Condition{.value = 1}, CurveDesc{.turn = 1}, CurveKey{.time = 1}, FlipbookDesc{.fps = 1},
      PropertyClipDesc{.length = 1}, EventDesc{.time = 1}, SplineDesc{.constant_speed = true},
      ParticleDesc{.rate = 1}, EmitterShape{.radius = 1}, TrailDesc{.rate = 1},
      SceneEntity{.name = "hero"}, Cue{.time = 1}, IkGoal{.weight = 1}, FootPlanting{.weight = 1},
      PoseStep{.weight = 1}, Transform{.scale = {2, 2, 2}}, Sprite{.rotation = 1});
  const PlayOptions options{.fade = 0.2};
  CHECK(options.speed == 1);
  CHECK_FALSE(options.loop.has_value());
}

}  // namespace
}  // namespace animkiln::test
