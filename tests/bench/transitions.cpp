// A crowd in inertial transitions, against the same in crossfades.
#include <animkiln/animator.h>
#include <animkiln/character.h>

#include <memory>

#include "tests/bench/race.h"

namespace animkiln::bench {
namespace {

constexpr std::size_t crowd_size = 1000;

/// Each character starts another transition as its last one ends, and they take turns.
std::function<void()> changing_crowd(const Subject& subject, std::size_t updates, bool inertial) {
  const auto world = std::make_shared<World>();
  const auto change = [=, dice = Dice()](Animator animator) mutable {
    const auto [clip, time] = dice.clip_time(subject);
    animator.play(subject.clips[clip], {.fade = static_cast<double>(updates) * frame_time,
                                        .loop = LoopMode::loop,
                                        .time = time,
                                        .inertial = inertial});
  };
  auto update = [=, frame = std::size_t{0}, next = change]() mutable {
    const std::span<Animator> animators = world->pool<Animator>().components();
    for (std::size_t i = frame++ % updates; i < animators.size(); i += updates) next(animators[i]);
    world->update(frame_time);
  };
  auto start = change;
  for (std::size_t i = 0; i < crowd_size; ++i) {
    const Animator animator = world->get<Animator>(spawn_model(*world, subject.model));
    start(animator);
    start(animator);
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(updates, 60); ++i) update();
  return update;
}

auto against_crossfades(std::size_t updates) {
  return [=](const Subject& subject) {
    return Workload{"character in an inertial transition", crowd_size,
                    changing_crowd(subject, updates, true), "in a crossfade",
                    changing_crowd(subject, updates, false)};
  };
}

// The first leaves out nearly all of the switches, and the second has one every 0.2 s.
const WithEachCodec transitions[] = {{"inertial", against_crossfades(100'000)},
                                     {"inertial_switching", against_crossfades(12)}};

}  // namespace
}  // namespace animkiln::bench
