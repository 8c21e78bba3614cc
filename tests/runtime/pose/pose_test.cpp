#include <animkiln/pose.h>
#include <animkiln/pose_batch.h>
#include <animkiln/skinning.h>

#include <limits>

#include "tests/support/near.h"
#include "tests/support/rig.h"
#include "tests/support/simd.h"

// The kernels are held to plain scalar arithmetic on the functions that the clips were made from.
namespace animkiln::test {
namespace {

using Kind = PoseStep::Kind;
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

RigClip waving(const std::string& name, float pace, bool scales, bool additive = false) {
  return {.name = name,
          .motion =
              [=](float time, RigPose& pose) {
                for (std::size_t j = 0; j < pose.joints.size(); ++j) {
                  const float wave = std::sin(pace * time + j);
                  Transform& joint = pose.joints[j];
                  if (j % 5 != 4)
                    joint.rotation =
                        joint.rotation * from_euler({0.7F * wave, 0.1F * j * pace, pace * time});
                  if (j % 3 == 0) joint.position += {0.1F * wave, 0.2F, pace * time};
                  if (scales && j % 4 == 1)
                    joint.scale = joint.scale * Vec3{1 + 0.2F * wave, 1.1F, 1};
                }
                pose.morphs[1] = pace * time / 2;
              },
          .additive = additive};
}

TestRig branching_rig() {
  TestRig rig{.morphs = {"a", "b"}, .masks = {{"some", {}}}};
  const int parents[] = {-1, 0, 1, 2, 2, 1, 5, 6, 0, 8, 9, 9, 8, -1, 13, 14, 13, 16, 17};
  for (const int parent : parents) {
    const float j = rig.joints.size();
    rig.joints.push_back({"joint" + std::to_string(rig.joints.size()),
                          parent,
                          {{0.1F, 0.02F * j, -0.05F},
                           from_euler({j, 0.3F, -j / 2}),
                           {1, parent == 8 ? 1.5F : 1, 1}}});
    rig.masks[0].weights.push_back(static_cast<int>(j) % 3 / 2.0F);
  }
  rig.clips = {waving("slow", 0.5F, false), waving("fast", 0.9F, false),
               waving("stretch", 0.7F, true), waving("lean", 0.3F, true, true)};
  return rig;
}

struct Fixture {
  TestRig rig = branching_rig();
  Bundle bundle = rig.bundle();
  Model model = must(bundle.model("rig"));
  Clip clips[4] = {must(model.clip("slow")), must(model.clip("fast")), must(model.clip("stretch")),
                   must(model.clip("lean"))};
  std::vector<float> values[2] = {std::vector<float>(LocalPose::size_for(model)),
                                  std::vector<float>(LocalPose::size_for(model))};
  LocalPose pose{model, values[0]};
  LocalPose other{model, values[1]};
  std::span<const float> mask = model.mask(0).weights;

  RigPose rest(bool additive = false) const {
    RigPose result{{}, {0, 0}};
    for (const RigJoint& joint : rig.joints)
      result.joints.push_back(additive ? Transform{} : joint.rest);
    return result;
  }

  RigPose truth(std::size_t clip, float time) const {
    RigPose result = rest(rig.clips[clip].additive);
    rig.clips[clip].motion(time, result);
    return result;
  }

  void check(std::span<const Matrix> got, std::span<const float> morphs,
             const RigPose& want) const {
    std::vector<Matrix> matrices;
    for (std::size_t j = 0; j < rig.joints.size(); ++j) {
      const int parent = rig.joints[j].parent;
      matrices.push_back((parent < 0 ? Matrix{} : matrices[parent]) * to_matrix(want.joints[j]));
      for (int column = 0; column < 4; ++column)
        CHECK(got[j].column(column) == near(matrices[j].column(column)));
    }
    CHECK(morphs[1] == near(want.morphs[1]));
  }

  void check_pose(const RigPose& want) const {
    std::vector<Matrix> got(model.joint_count());
    REQUIRE(model_matrices(model, pose, got));
    check(got, pose.morphs(), want);
  }
};

RigPose blended(RigPose from, const RigPose& to, float weight, std::span<const float> mask = {}) {
  for (std::size_t j = 0; j < from.joints.size(); ++j) {
    const float t = mask.empty() ? weight : weight * mask[j];
    const auto& [position, rotation, scale] = from.joints[j];
    from.joints[j] = {lerp(position, to.joints[j].position, t),
                      nlerp(rotation, to.joints[j].rotation, t),
                      lerp(scale, to.joints[j].scale, t)};
  }
  if (mask.empty()) from.morphs[1] = lerp(from.morphs[1], to.morphs[1], weight);
  return from;
}

RigPose added(RigPose pose, const RigPose& difference, float weight) {
  const RigPose share =
      blended({std::vector<Transform>(pose.joints.size()), {0, 0}}, difference, weight);
  for (std::size_t j = 0; j < pose.joints.size(); ++j) {
    const auto& [position, rotation, scale] = share.joints[j];
    pose.joints[j] = {pose.joints[j].position + position, pose.joints[j].rotation * rotation,
                      pose.joints[j].scale * scale};
  }
  pose.morphs[1] += share.morphs[1];
  return pose;
}

TEST_CASE_FIXTURE(Fixture, "pose: one character is sampled, blended and layered") {
  on_each_simd_target([&] {
    REQUIRE(sample_clip(model, clips[0], 0.31, pose));
    check_pose(truth(0, 0.31F));
    REQUIRE(sample_clip(model, clips[2], 0.8, other));
    REQUIRE(blend_pose(pose, other, 0.6F, mask));
    const RigPose mixed = blended(truth(0, 0.31F), truth(2, 0.8F), 0.6F, mask);
    check_pose(mixed);
    REQUIRE(sample_clip(model, clips[3], 0.5, other));
    REQUIRE(add_pose(pose, other, 0.5F));
    check_pose(added(mixed, truth(3, 0.5F), 0.5F));
  });
}

TEST_CASE_FIXTURE(Fixture, "pose: time is clamped to the clip") {
  for (const auto& [asked, shown] :
       {std::pair{-3.0F, 0.0F}, {7.0F, 1.0F}, {nan, 0.0F}, {INFINITY, 1.0F}}) {
    REQUIRE(sample_clip(model, clips[1], asked, pose));
    check_pose(truth(1, shown));
  }
}

TEST_CASE_FIXTURE(Fixture, "pose: what does not fit is refused") {
  const Bundle stranger = stick_figure().bundle();
  const Model stick = must(stranger.model("rig"));
  std::vector<Matrix> too_few(3);
  CHECK_FALSE(sample_clip(stick, clips[0], 0, LocalPose(stick, values[0])));
  CHECK_FALSE(sample_clip(model, clips[0], 0, LocalPose(model, std::span(values[0]).first(9))));
  CHECK_FALSE(blend_pose(pose, LocalPose(stick, values[1]), 0.5F));
  CHECK_FALSE(blend_pose(pose, other, nan));
  CHECK_FALSE(model_matrices(model, pose, too_few));
  CHECK_FALSE(skinning_matrices(model.skin(0), too_few, too_few));
  std::vector<float> scratch(pose_scratch_size(model, 1));
  const PoseJob job{{}, too_few};
  CHECK_FALSE(pose_batch(model, {&job, 1}, scratch));
}

TEST_CASE_FIXTURE(Fixture,
                  "pose: skinning matrices are in the skin's order, and identities at rest") {
  std::vector<Matrix> joints(model.joint_count());
  std::vector<Matrix> bones(model.joint_count());
  REQUIRE(rest_pose(model, pose));
  Transform last = pose.joint(18);
  last.scale = {2, 2, 2};
  pose.set_joint(18, last);
  REQUIRE(model_matrices(model, pose, joints));
  REQUIRE(skinning_matrices(model.skin(0), joints, bones));
  CHECK(transform_vector(bones[0], {1, 2, 3}) == near(Vec3{2, 4, 6}));
  CHECK(transform_point(bones[1], {1, 2, 3}) == near(Vec3{1, 2, 3}));
}

struct Character {
  std::vector<PoseStep> steps;
  RigPose want;
  std::vector<Matrix> matrices;
  std::vector<float> morphs;
};

void raise_first_joint(void* /*context*/, LocalPose pose) {
  Transform joint = pose.joint(0);
  joint.position.y += 1;
  pose.set_joint(0, joint);
  pose.set_joint(1, {.position = {nan, 0, 0}});
}

Character make_character(const Fixture& f, std::size_t kind, float t) {
  const auto sample = [&](std::uint8_t slot, std::size_t clip, float weight) {
    return PoseStep{Kind::sample, slot, weight, &f.clips[clip], t};
  };
  const RigPose pair = blended(f.truth(0, t), f.truth(1, t), 0.75F);
  RigPose raised = f.truth(1, t);
  raised.joints[0].position.y += 1;
  const Character kinds[] = {
      {{sample(0, 0, 0.2F)}, f.truth(0, t)},
      {{sample(0, 0, 1), sample(0, 1, 3)}, pair},
      {{}, f.rest()},
      {{sample(0, 1, nan), sample(0, 0, 0), sample(0, 2, 1), sample(9, 0, 1)}, f.truth(2, t)},
      {{sample(0, 2, 1), {.weight = 1}}, blended(f.truth(2, t), f.rest(), 0.5F)},
      {{sample(0, 0, 1),
        sample(0, 1, 3),
        sample(1, 2, 1),
        {Kind::override_layer, 0, 0.8F, nullptr, 0, f.mask}},
       blended(pair, f.truth(2, t), 0.8F, f.mask)},
      {{sample(0, 2, 1), sample(1, 3, 1), {Kind::additive_layer, 0, 0.4F}},
       added(f.truth(2, t), f.truth(3, t), 0.4F)},
      {{sample(0, 2, 1), sample(1, 0, 1), sample(1, 1, 3), {Kind::mix, 0, 1}},
       blended(f.truth(2, t), pair, 0.5F)},
      {{sample(1, 2, 1), {Kind::override_layer, 0, 0}, sample(1, 0, 1), {Kind::mix, 0, 1}},
       f.truth(0, t)},
      {{sample(0, 1, 0.5F), {.kind = Kind::edit, .edit = raise_first_joint}}, raised},
  };
  return kinds[kind];
}

void run_batch(const Model& model, std::span<Character> crowd) {
  std::vector<PoseJob> jobs;
  for (Character& character : crowd) {
    character.matrices.assign(model.joint_count(), {});
    character.morphs.assign(model.morph_count(), 9);
    jobs.push_back({character.steps, character.matrices, character.morphs});
  }
  std::vector<float> scratch(pose_scratch_size(model, 2), nan);
  REQUIRE(pose_batch(model, jobs, scratch));
}

TEST_CASE_FIXTURE(Fixture,
                  "pose batch: unlike characters share a batch, and never affect each other") {
  for (const std::size_t kinds : {1, 5, 10}) {
    std::vector<Character> crowd(21);
    for (std::size_t i = 0; i < crowd.size(); ++i)
      crowd[i] = make_character(*this, i % kinds, i / 21.0F);
    std::vector<Character> alone = crowd;
    for (Character& character : alone) run_batch(model, {&character, 1});

    on_each_simd_target([&] {
      run_batch(model, crowd);
      for (std::size_t i = 0; i < crowd.size(); ++i) {
        CAPTURE(i);
        check(crowd[i].matrices, crowd[i].morphs, crowd[i].want);
        CHECK((crowd[i].matrices == alone[i].matrices));
      }
    });
  }
}

}  // namespace
}  // namespace animkiln::test
