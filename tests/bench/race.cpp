#include "tests/bench/race.h"

#include <algorithm>
#include <stdexcept>

namespace animkiln::bench {
namespace {

std::function<void()> checked(const std::shared_ptr<Peer>& peer, const std::vector<Vec3>& wanted,
                              const std::function<Side(Peer&)>& side_of) {
  const Side side = peer != nullptr ? side_of(*peer) : Side{};
  if (!side.run) return {};
  side.run();
  const std::vector<Vec3> got = side.result ? side.result() : wanted;
  float size = 0;
  float off = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    size = std::max(size, distance(wanted[i], wanted[0]));
    off = std::max(off, distance(wanted[i], got.at(i)));
  }
  // The peers draw straight lines between frames, where we follow the source's own curves.
  if (!(off <= 0.01F * size + 0.001F)) {
    throw std::runtime_error("the sides' poses differ by " + std::to_string(off) + " m");
  }
  return [peer, run = side.run] { run(); };
}

}  // namespace

Workload against_peers(const Subject& subject, std::string unit, double items, const Side& ours,
                       const std::function<Side(Peer&)>& side_of) {
  ours.run();
  const std::vector<Vec3> wanted = ours.result ? ours.result() : std::vector<Vec3>();
  return {std::move(unit),
          items,
          ours.run,
          "plain scalar code",
          checked(plain_peer(subject), wanted, side_of),
          checked(ozz_peer(subject), wanted, side_of)};
}

std::vector<Vec3> positions(std::span<const Matrix> matrices) {
  std::vector<Vec3> points(matrices.size());
  std::transform(matrices.begin(), matrices.end(), points.begin(), std::mem_fn(&Matrix::position));
  return points;
}

}  // namespace animkiln::bench
