#include "tests/bench/race.h"

#include <animkiln/pose.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace animkiln::bench {
namespace {

float largest_gap(std::span<const Vec3> a, std::span<const Vec3> b) {
  if (a.size() != b.size()) throw std::runtime_error("the sides' results differ in size");
  float gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!(distance(a[i], b[i]) <= gap)) gap = distance(a[i], b[i]);
  }
  return gap;
}

std::vector<Vec3> our_joints(const Subject& subject, ClipTime at) {
  std::vector<float> values(LocalPose::size_for(subject.model));
  std::vector<Matrix> matrices(subject.model.joint_count());
  const LocalPose pose(subject.model, values);
  sample_clip(subject.model, subject.clips[at.clip], at.time, pose);
  model_matrices(subject.model, pose, matrices);
  return positions(matrices);
}

}  // namespace

Workload against_peers(const Subject& subject, std::string unit, double items, const Side& ours,
                       const std::function<Side(Peer&)>& side_of, const Check& check) {
  ours.run();
  const auto checked = [&](const std::shared_ptr<Peer>& peer) -> std::function<void()> {
    const Side side = peer != nullptr ? side_of(*peer) : Side{};
    if (!side.run) return {};
    side.run();
    if (check) check(*peer, side);
    return [peer, run = side.run] { run(); };
  };
  return {std::move(unit),
          items,
          ours.run,
          "plain scalar code",
          checked(plain_peer(subject)),
          checked(ozz_peer(subject)),
          checked(acl_peer(subject))};
}

float allowed_gap(const Subject& subject, Peer& peer, std::span<const ClipTime> blended) {
  std::vector<std::vector<Transform>> sources;
  float errors = 0;
  for (const ClipTime& at : blended) {
    const std::vector<Transform> pose = source_pose(subject, at);
    for (const std::vector<Transform>& other : sources) {
      for (std::size_t j = 0; j < pose.size(); ++j) {
        if (std::abs(dot(pose[j].rotation, other[j].rotation)) < 0.02F)
          return std::numeric_limits<float>::infinity();
      }
    }
    const std::vector<Vec3> truth = joint_positions(subject.model, pose);
    errors += largest_gap(truth, peer.joints_at(at)) + largest_gap(truth, our_joints(subject, at));
    sources.push_back(pose);
  }
  return 2 * errors + 0.001F;
}

void require_near(std::span<const Vec3> ours, std::span<const Vec3> theirs, float allowed) {
  if (const float gap = largest_gap(ours, theirs); !(gap <= allowed)) {
    throw std::runtime_error("the sides' results differ by " + std::to_string(gap) + " m, past " +
                             std::to_string(allowed));
  }
}

std::vector<Vec3> skinned_joints(const Skin& skin, std::span<const Matrix> bones) {
  std::vector<Vec3> points(bones.size());
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const Matrix& inverse_bind = skin.inverse_binds[i % skin.inverse_binds.size()];
    points[i] = transform_point(bones[i], inverse(inverse_bind).position());
  }
  return points;
}

std::vector<Vec3> positions(std::span<const Matrix> matrices) {
  std::vector<Vec3> points(matrices.size());
  std::transform(matrices.begin(), matrices.end(), points.begin(), std::mem_fn(&Matrix::position));
  return points;
}

}  // namespace animkiln::bench
