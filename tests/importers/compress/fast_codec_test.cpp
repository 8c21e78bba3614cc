#include <animkiln/pose.h>
#include <animkiln/skinning.h>

#include "tests/importers/compress/baked.h"
#include "tests/support/dice.h"
#include "tests/support/simd.h"

namespace animkiln::importers {
namespace {

const CompressSettings fast{.codec = ClipCodec::fast};

TEST_CASE("fast codec: the tolerance holds, however tight, with morphs and far travel") {
  const source::Model model = chain(11);
  for (const double tolerance : {0.02, 0.1, 2.0}) {
    const Baked baked(model, clip_of(model, 3, sway),
                      {.tolerance_mm = tolerance, .codec = ClipCodec::fast});
    CHECK(baked.clip.codec() == ClipCodec::fast);
    CHECK(baked.worst_mm() <= tolerance + noise_mm);
    CHECK(std::abs(baked.clip.max_error_mm() - baked.worst_mm()) <= 2 * noise_mm);
  }
  const Baked exact(model, clip_of(model, 0.5, sway), {.exact = true, .codec = ClipCodec::fast});
  CHECK(exact.worst_mm(997) <= 0.1 + noise_mm);
}

TEST_CASE("fast codec: steps, spins, scale and a pose of no length") {
  const source::Model model = chain(4);
  source::Clip clip = clip_of(model, 1, [](double time, source::Pose& pose) {
    pose.joints[0].rotation *= turn(50 * time, {0, 1, 0});
    pose.joints[1].scale = {1 + time, 1 - 2 * time, 1};
    pose.joints[2].position.x = time >= 0.41 ? 1 : 0;
  });
  clip.steps = {0.41};
  const Baked baked(model, clip, fast);
  CHECK(baked.worst_mm() <= 0.1 + noise_mm);
  CHECK(baked.error_mm(0.41) <= 0.1 + noise_mm);
  CHECK(baked.error_mm(0.4099) <= 1);
  CHECK(Baked(model, clip_of(model, 0, sway), fast).worst_mm() <= 0.1 + noise_mm);
}

TEST_CASE("fast codec: what never changes takes no room in a row") {
  const source::Model model = chain(200, 0.01);
  const Baked baked(model,
                    clip_of(model, 10,
                            [](double time, source::Pose& pose) {
                              pose.joints[190].rotation *= turn(time, {1, 0, 0});
                              pose.joints[3].position.x = 0.5;
                            }),
                    fast);
  CHECK(baked.worst_mm() <= 0.1 + noise_mm);
  CHECK(baked.clip.stored_size() < 301 * 8 * 4 * 2 * 1.2);
}

/// A branching skeleton, whose clips each move other joints, in both codecs.
struct Repertoire {
  Repertoire() {
    source::Model rig = chain(21, 0.1);
    for (int j = 7; j < 21; j += 7) rig.joints[j].parent = 2;
    rig.skins = {{"skin", {20, 0, 9}, std::vector(3, glm::dmat4(2))}};
    BundleBuilder builder;
    builder.add("model", encode_model(rig));
    for (int number = 0; number < 4; ++number) {
      source::Clip clip = clip_of(rig, 1, [number](double time, source::Pose& pose) {
        if (number == 3) pose = {std::vector<source::Transform>(21), {0}};
        for (int j = number; j < 21; j += 3 + 5 * number)
          pose.joints[j].rotation *= turn(std::sin(4 * time + j), {j, 1, number});
        pose.joints[5 * number].position.z += time;
        pose.joints[17].scale.x += number % 2 * time;
        pose.morphs[0] += time * number;
      });
      clip.additive = number == 3;
      builder.add("compact" + std::to_string(number), compress_clip(rig, clip, {}), "model");
      builder.add("fast" + std::to_string(number), compress_clip(rig, clip, fast), "model");
    }
    const Bundle bundle = must(builder.finish());
    model = must(bundle.model("model"));
    for (const char* codec : {"compact", "fast"}) {
      for (int number = 0; number < 4; ++number)
        clips.push_back(must(bundle.clip(codec + std::to_string(number))));
    }
  }

  /// One, two or three clips, and sometimes a masked layer and an additive one.
  std::vector<PoseStep> steps(std::uint64_t seed, int codecs) const {
    test::Dice dice(seed);
    const auto sample = [&](std::size_t number, std::uint8_t slot) {
      const std::size_t codec = dice.below(2);
      return PoseStep{.slot = slot,
                      .weight = static_cast<float>(dice.between(0.1, 1)),
                      .clip = &clips[number + 4 * (codecs == 2 ? codec : codecs)],
                      .time = dice.below(61) / 60.0};
    };
    std::vector<PoseStep> list;
    for (std::size_t count = 1 + dice.below(3); count > 0; --count)
      list.push_back(sample(dice.below(3), 0));
    if (dice.below(3) == 0) {
      list.push_back(sample(dice.below(3), 1));
      list.push_back({.kind = PoseStep::Kind::override_layer, .weight = 0.7F, .mask = mask});
    }
    if (dice.below(3) == 0) {
      list.push_back(sample(3, 1));
      list.push_back({.kind = PoseStep::Kind::additive_layer, .weight = 0.4F});
    }
    return list;
  }

  /// Each job's joints, and then its bones.
  std::vector<Matrix> pose(const std::vector<std::vector<PoseStep>>& lists) const {
    std::vector<Matrix> matrices(24 * lists.size());
    std::vector<PoseJob> jobs(lists.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const std::span<Matrix> own = std::span(matrices).subspan(24 * i, 24);
      jobs[i] = {lists[i], own.first(21), {}, own.last(3), model->skin(0)};
      if (lists[i].size() == 3) jobs[i].lod = lod;
    }
    std::vector<float> scratch(pose_scratch_size(*model, 2), std::nanf(""));
    REQUIRE(pose_batch(*model, jobs, scratch));
    return matrices;
  }

  std::optional<Model> model;
  std::vector<Clip> clips;
  std::vector<float> mask{0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0.5F, 1, 1, 1, 1, 1, 1};
  std::vector<std::uint8_t> lod{1, 1, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
};

TEST_CASE("fast codec: it blends and layers as the compact one does, and with it") {
  const Repertoire repertoire;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::vector<Matrix> all = repertoire.pose(
        {repertoire.steps(seed, 0), repertoire.steps(seed, 1), repertoire.steps(seed, 2)});
    for (std::size_t j = 0; j < 21; ++j) {
      CHECK(all[24 + j].position() == test::near(all[j].position(), 5e-4F));
      CHECK(all[48 + j].position() == test::near(all[j].position(), 5e-4F));
    }
    std::vector<Matrix> bones(3);
    REQUIRE(skinning_matrices(repertoire.model->skin(0), all, bones));
    CHECK(std::equal(bones.begin(), bones.end(), all.begin() + 21));
  }
}

TEST_CASE("pose_batch: a character's bits depend on neither its batch nor the SIMD target") {
  const Repertoire repertoire;
  std::vector<std::vector<PoseStep>> lists;
  std::vector<Matrix> alone;
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    lists.push_back(repertoire.steps(seed, 2));
    std::ranges::copy(repertoire.pose({lists.back()}), std::back_inserter(alone));
  }
  test::on_each_simd_target([&] {
    for (const std::size_t count : {1, 2, 3, 5, 7, 13, 16, 80}) {
      const std::vector<Matrix> together = repertoire.pose({lists.begin(), lists.begin() + count});
      CHECK(std::ranges::equal(std::as_bytes(std::span(together)),
                               std::as_bytes(std::span(alone).first(together.size()))));
    }
  });
}

}  // namespace
}  // namespace animkiln::importers
