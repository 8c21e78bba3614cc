#pragma once

#include "tests/bench/peer.h"

namespace animkiln::bench {

/// Sets our side against the plain peer and ozz. First it runs each once, and throws if their
/// results differ by more than the peers' own interpolation explains.
Workload against_peers(const Subject& subject, std::string unit, double items, const Side& ours,
                       const std::function<Side(Peer&)>& side_of);

std::vector<Vec3> positions(std::span<const Matrix> matrices);

/// The same numbers on every platform, from 0 up to 1.
class Dice {
 public:
  double next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<double>(state_ >> 11) * 0x1p-53;
  }
  ClipTime clip_time(const Subject& subject) {
    const auto clip = static_cast<std::size_t>(next() * static_cast<double>(subject.clips.size()));
    return {clip, next() * subject.clips[clip].duration()};
  }

 private:
  std::uint64_t state_ = 1;
};

/// A crowd in which each member plays two clips at random, at its own times.
std::vector<Pair> random_crowd(const Subject& subject, std::size_t count);
/// That crowd, through `World::update`.
Side world_crowd(const Subject& subject, const std::vector<Pair>& members, std::size_t threads = 1);

}  // namespace animkiln::bench
