#pragma once

#include <animkiln/bundle.h>
#include <animkiln/limits.h>
#include <animkiln/pose_batch.h>

#include "importers/compress/compress.h"
#include "importers/write/model_writer.h"
#include "tests/support/near.h"

namespace animkiln::importers {

using test::must;
using Motion = std::function<void(double, source::Pose&)>;

inline glm::dquat turn(double angle, glm::dvec3 axis) {
  return glm::angleAxis(angle, glm::normalize(axis));
}

inline source::Model chain(int joints, double bone = 0.3) {
  source::Model model{.morphs = {{"face/smile", 0.25}}};
  for (int j = 0; j < joints; ++j)
    model.joints.push_back(
        {std::to_string(j), j - 1, {{0, bone, 0}, turn(0.1 * (j % 7), {1, 2, 3})}});
  return model;
}

inline source::Clip clip_of(const source::Model& model, double duration, const Motion& motion) {
  return {.duration = duration,
          .rate = 30,
          .sample = [rest = source::rest_pose(model), motion](double time, source::Pose& pose) {
            pose = rest;
            motion(time, pose);
          }};
}

/// A slow sway, a quick one, and one with a corner at each frame.
inline void sway(double time, source::Pose& pose) {
  for (std::size_t j = 0; j < std::min<std::size_t>(pose.joints.size(), 100); ++j) {
    const double angles[] = {std::sin(time + j), 0.5 * std::sin(9 * time + j),
                             0.2 * std::abs(std::fmod(30 * time, 2) - 1)};
    pose.joints[j].rotation *= turn(angles[j % 3], {1, j, -1});
  }
  pose.joints[0].position += glm::dvec3(2 * time, 0.5, std::cos(3 * time));
  pose.morphs[0] = std::sin(5 * time);
}

/// A clip as the runtime plays it, held to the contract's metric.
struct Baked {
  Baked(source::Model from, source::Clip motion, const CompressSettings& settings = {})
      : source_model(std::move(from)), source_clip(std::move(motion)), bundle(build(settings)) {}

  Bundle build(const CompressSettings& settings) const {
    BundleBuilder builder;
    builder.add("model", encode_model(source_model));
    builder.add("clip", compress_clip(source_model, source_clip, settings), "model");
    return must(builder.finish());
  }

  double error_mm(double time, double shell = 0.03, std::size_t joints = max_joints) const {
    source::Pose pose = source::rest_pose(source_model);
    const auto rest = source::model_matrices(source_model, pose);
    source_clip.sample(time, pose);
    const auto truth = source::model_matrices(source_model, pose);

    std::vector<Matrix> matrices(model.joint_count());
    std::vector<float> scratch(pose_scratch_size(model, 1));
    float morph = 0;
    const PoseStep step{.clip = &clip, .time = time};
    const PoseJob job{{&step, 1}, matrices, {&morph, 1}};
    REQUIRE(pose_batch(model, {&job, 1}, scratch));
    REQUIRE(std::abs(morph - pose.morphs[0]) <= 0.001);
    double worst = 0;
    for (std::size_t j = 0; j < std::min(joints, matrices.size()); ++j) {
      for (int axis = 0; axis < 3; ++axis) {
        const double reach = shell / glm::length(rest[j][axis]);
        const Vec3 got = matrices[j].position() + matrices[j].column(axis) * reach;
        worst = std::max(worst, glm::distance(glm::dvec3(got.x, got.y, got.z),
                                              glm::dvec3(truth[j][3] + truth[j][axis] * reach)));
      }
    }
    return worst * 1000;
  }

  double worst_mm(double checks_a_second = 60, double shell = 0.03) const {
    double worst = error_mm(source_clip.duration, shell);
    for (int i = 0; i / checks_a_second < source_clip.duration; ++i)
      worst = std::max(worst, error_mm(i / checks_a_second, shell));
    return worst;
  }

  source::Model source_model;
  source::Clip source_clip;
  Bundle bundle;
  Model model = must(bundle.model("model"));
  Clip clip = must(bundle.clip("clip"));
};

/// The test's own float sums add this much.
inline constexpr double noise_mm = 0.001;

}  // namespace animkiln::importers
