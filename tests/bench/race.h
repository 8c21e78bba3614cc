#pragma once

#include <animkiln/character.h>

#include "tests/bench/peer.h"

namespace animkiln::bench {

/// Throws unless a peer's side, which has run once, agrees with ours.
using Check = std::function<void(Peer& peer, const Side& side)>;

/// Sets our side against the peers. First it runs each once, and checks it.
Workload against_peers(const Subject& subject, std::string unit, double items, const Side& ours,
                       const std::function<Side(Peer&)>& side_of, const Check& check);

/// How far apart a peer's pose and ours may be where both blend these clips: what each is off from
/// the source there, with room for a blend's longer levers. Infinite where two of the clips hold a
/// joint half a turn apart, since the way round is then a toss-up.
float allowed_gap(const Subject& subject, Peer& peer, std::span<const ClipTime> blended);
/// Throws if two points lie more than `allowed` apart.
void require_near(std::span<const Vec3> ours, std::span<const Vec3> theirs, float allowed);

std::vector<Vec3> positions(std::span<const Matrix> matrices);
/// Where each of some characters' skinning matrices puts its own bone's origin.
std::vector<Vec3> skinned_joints(const Skin& skin, std::span<const Matrix> bones);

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
Crowd random_crowd(const Subject& subject, std::size_t count);
/// That crowd, through `World::update`.
Side world_crowd(const Subject& subject, const Crowd& crowd, std::size_t threads = 1,
                 const LodOptions& lod = {});

}  // namespace animkiln::bench
