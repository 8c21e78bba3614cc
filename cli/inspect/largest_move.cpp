#include "cli/inspect/largest_move.h"

#include <animkiln/bundle.h>
#include <animkiln/limits.h>

#include <algorithm>
#include <map>
#include <vector>

#include "cli/inspect/poser.h"

namespace animkiln::cli {
namespace {

constexpr float shell_metres = 0.03F;

/// A joint or a morph weight that both models have, and how far it has differed.
struct Pair {
  std::size_t before = 0, after = 0;
  double amount = 0, time = 0;

  void see(double seen, double when) {
    if (seen <= amount) return;
    amount = seen;
    time = when;
  }
};

using Count = std::size_t (Model::*)() const;
using NameAt = std::string_view (Model::*)(std::size_t) const;

std::vector<Pair> pair_by_name(const Model& before, const Model& after, Count count, NameAt name) {
  std::map<std::string_view, std::size_t> known;
  for (std::size_t i = 0; i < (before.*count)(); ++i) known[(before.*name)(i)] = i;
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < (after.*count)(); ++i) {
    const auto found = known.find((after.*name)(i));
    if (found != known.end()) pairs.push_back({found->second, i});
  }
  return pairs;
}

std::vector<double> half_frames(const Clip& before, const Clip& after) {
  std::vector<double> times;
  for (const Clip& clip : {before, after}) {
    const double halves =
        std::clamp(std::round(2 * clip.duration() * clip.rate()), 1.0, 2.0 * max_clip_frames);
    for (int half = 0; half <= halves; ++half) times.push_back(clip.duration() * half / halves);
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

Matrix travel(const Clip& clip, double time) {
  if (!clip.has_root_motion()) return {};
  const RootMotion motion = clip.root_motion(time);
  return to_matrix({motion.translation, from_axis_angle({0, 1, 0}, motion.yaw)});
}

// The shell's axes carry a joint's scale relative to its rest.
std::vector<Vec3> shells_of(const Model& model) {
  std::vector<float> values(LocalPose::size_for(model));
  std::vector<Matrix> rest(model.joint_count());
  rest_pose(model, {model, values});
  model_matrices(model, {model, values}, rest);
  std::vector<Vec3> shells;
  for (const Matrix& joint : rest) {
    const auto reach = [&](int axis) {
      const float scale = length(joint.column(axis));
      return scale > 1e-12F ? shell_metres / scale : shell_metres;
    };
    shells.push_back({reach(0), reach(1), reach(2)});
  }
  return shells;
}

double millimetres_apart(const Matrix& a, Vec3 shell_a, const Matrix& b, Vec3 shell_b) {
  float largest = 0;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    largest = std::max(
        largest, distance(transform_point(a, axis * shell_a), transform_point(b, axis * shell_b)));
  }
  return 1000.0 * largest;
}

// A joint carries all below it along. Of those that tie but for `noise`, the first is the cause.
Peak peak_of(const std::vector<Pair>& pairs, double noise, const Model& model, NameAt name) {
  double largest = 0;
  for (const Pair& pair : pairs) largest = std::max(largest, pair.amount);
  const double tie = largest - std::min(noise, largest / 20);
  for (const Pair& pair : pairs) {
    if (pair.amount >= tie) return {largest, std::string((model.*name)(pair.after)), pair.time};
  }
  return {};
}

}  // namespace

std::vector<bool> unseen_joints(const Model& model) {
  std::vector<bool> unseen(model.joint_count());
  std::vector<std::size_t> seen;
  for (const Asset& asset : model.bundle().assets(Mesh::asset_kind, &model)) {
    const Result<Mesh> mesh = Mesh::from(asset);
    if (!mesh) continue;
    const std::size_t joint = mesh->joint();
    unseen[joint] = model.subtree_ends()[joint] == joint + 1;
    if (!mesh->skin()) seen.push_back(joint);
  }
  for (std::size_t skin = 0; skin < model.skin_count(); ++skin) {
    for (const std::size_t joint : model.skin(skin).joints) seen.push_back(joint);
  }
  for (const std::size_t joint : seen) unseen[joint] = false;
  return unseen;
}

ClipMove largest_move(const Clip& before, const Clip& after, const std::vector<bool>& unseen) {
  Poser a(before);
  Poser b(after);
  const std::vector<Vec3> shells_a = shells_of(a.model());
  const std::vector<Vec3> shells_b = shells_of(b.model());
  auto joints = pair_by_name(a.model(), b.model(), &Model::joint_count, &Model::joint_name);
  auto morphs = pair_by_name(a.model(), b.model(), &Model::morph_count, &Model::morph_name);
  std::erase_if(joints, [&](const Pair& joint) { return unseen[joint.after]; });
  for (const double time : half_frames(before, after)) {
    a.pose_at(time);
    b.pose_at(time);
    const Matrix travel_a = travel(before, time);
    const Matrix travel_b = travel(after, time);
    for (Pair& joint : joints) {
      joint.see(millimetres_apart(travel_a * a.joints()[joint.before], shells_a[joint.before],
                                  travel_b * b.joints()[joint.after], shells_b[joint.after]),
                time);
    }
    for (Pair& morph : morphs) {
      morph.see(std::abs(a.morphs()[morph.before] - b.morphs()[morph.after]), time);
    }
  }
  const double noise = before.max_error_mm() + after.max_error_mm();
  return {peak_of(joints, noise, b.model(), &Model::joint_name),
          peak_of(morphs, 0, b.model(), &Model::morph_name)};
}

}  // namespace animkiln::cli
