#pragma once

#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>

#include <string>
#include <vector>

#include "tests/support/near.h"
#include "tests/support/rig.h"

namespace animkiln::test {

/// The stick figure, with clips that move its hand from where it rests:
///
///     idle    1 s, loops        not at all
///     walk    1 s               x by t; "step" at 0.2 and 0.7
///     run     0.5 s             y by 2t; "step" at 0.15 and 0.4
///     far     1 s               x by 10
///     pose    0 s               x by 2
///     kick    1 s               z by 1, and the foot likewise
///     lean    1 s, additive     y by 1
///     sing    1 s               the sound "la" from 0.25, with a gain of 0.5
///     stride  1 s, loops        its root travels 2 m along +Z
///     veer    1 s, loops        its root runs a quarter circle of radius 1 to the left
TestRig actor_rig();

/// The rig with the blend "move" (idle, walk and run at speeds 0, 1 and 2) and what `more` adds.
Bundle actor_bundle(const TestRig& rig = actor_rig(),
                    const std::function<void(BundleBuilder&)>& more = {});

BlendDesc line_of(const std::vector<BlendTree>& clips);

/// "ground" plays "move". The trigger "jump" leads to "air", which plays "far" once and returns.
ControllerDesc jumper(double fade = 0);

/// A world with one character, which keeps all that it reports.
struct Actor {
  explicit Actor(Bundle from = actor_bundle(), WorldOptions options = {});
  explicit Actor(const BlendDesc& blend, const TestRig& rig = actor_rig());
  explicit Actor(const ControllerDesc& controller);

  /// A clip, a blend or a controller. One given to the constructor is named "it".
  Asset asset(std::string_view name) const;
  void play(std::string_view name, const PlayOptions& options = {});
  Node add(std::string_view name, const PlayOptions& options = {});
  void run(double seconds, int updates = 1);

  /// How far a joint is from where it rests.
  Vec3 moved(stick::Joint joint = stick::hand) const;
  Transform& transform() { return world.get<Transform>(entity); }
  int count(std::string_view event_name) const;

  Bundle bundle;
  World world;
  Entity entity;
  Animator animator;
  Graph graph;
  std::vector<Event> events;
  std::vector<double> event_times;  ///< The world's time at each event.
};

/// Ways to cut a time into updates, which must not change a result.
inline constexpr int cuts[] = {1, 2, 7, 10, 60};

/// The same numbers with every standard library.
struct Draws {
  std::uint64_t state;

  double between(double low, double high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * static_cast<double>(state >> 11) / 0x1p53;
  }
  float real(double low, double high) { return static_cast<float>(between(low, high)); }
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(between(0, count)); }
};

}  // namespace animkiln::test
