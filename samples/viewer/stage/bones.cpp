#include "bones.h"

#include <algorithm>

namespace animkiln::preview {
namespace {

/// The way from a root to a joint.
struct Chain {
  float last = 0, longest = 0, total = 0;
  int bones = 0;
};

}  // namespace

Bones find_body(std::span<const std::int16_t> parents, std::span<const Matrix> pose) {
  const int count = static_cast<int>(std::min(parents.size(), pose.size()));
  std::vector<Chain> chains(count);
  Bones body;
  int depth = 0;
  float longest_inner = 0;
  for (int joint = 0; joint < count; ++joint) {
    if (parents[joint] < 0) continue;
    const Chain& above = chains[parents[joint]];
    const float bone = distance(pose[joint].position(), pose[parents[joint]].position());
    const Chain& chain = chains[joint] = {bone, std::max(above.longest, bone), above.total + bone,
                                          above.bones + (bone > 1e-6F ? 1 : 0)};
    // Any chain may hold one tether, so its longest bone does not count.
    body.size = std::max(body.size, chain.total - chain.longest);
    depth = std::max(depth, chain.bones);
    if (chain.bones > 1) longest_inner = std::max(longest_inner, bone);
  }
  const auto is_tether = [&](const Chain& chain) {
    if (depth < 5) return body.size > 0 && chain.last > 4 * body.size;
    return chain.last > 0.75F * body.size ||
           (chain.bones == 1 && chain.last > 1.4F * longest_inner);
  };

  // Cutting the tethers leaves pieces, each known by its top joint.
  std::vector<int> piece(count), members(count);
  int largest = 0;
  for (int joint = 0; joint < count; ++joint) {
    piece[joint] = parents[joint] < 0 || is_tether(chains[joint]) ? joint : piece[parents[joint]];
    largest = std::max(largest, ++members[piece[joint]]);
  }
  for (int joint = 0; joint < count; ++joint) {
    const int size = members[piece[joint]];
    if (size * 4 <= largest || (size == 1 && largest > 2)) continue;
    body.joints.push_back(joint);
    if (piece[joint] != joint && chains[joint].last > 1e-6F) body.bones.push_back(joint);
  }
  return body;
}

}  // namespace animkiln::preview
