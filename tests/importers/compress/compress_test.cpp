#include "importers/compress/compress.h"

#include <animkiln/bundle.h>
#include <animkiln/limits.h>
#include <animkiln/pose.h>
#include <animkiln/pose_batch.h>

#include <atomic>

#include "importers/bake/check_tolerance.h"
#include "importers/compress/mesh_meter.h"
#include "importers/write/model_writer.h"
#include "tests/importers/compress/baked.h"
#include "tests/support/simd.h"

namespace animkiln::importers {
namespace {

TEST_CASE("compress: the tolerance holds at frames and half frames, and a looser one is smaller") {
  const source::Model model = chain(6);
  std::size_t last_size = 181 * 6 * 28;
  for (const double tolerance : {0.02, 0.1, 2.0}) {
    const Baked baked(model, clip_of(model, 3, sway), {.tolerance_mm = tolerance});
    CHECK(baked.worst_mm() <= tolerance + noise_mm);
    CHECK(std::abs(baked.clip.max_error_mm() - baked.worst_mm()) <= noise_mm);
    CHECK(baked.clip.stored_size() < std::exchange(last_size, baked.clip.stored_size()));
  }
}

TEST_CASE("compress: the order of the shared work does not change the bytes") {
  const source::Model model = chain(3);
  const source::Clip clip = clip_of(model, 9, sway);
  for (const bool exact : {false, true}) {
    std::size_t widest = 0;
    const ForEach backwards = [&](std::size_t count, const IndexedTask& task) {
      widest = std::max(widest, count);
      while (count > 0) task(--count);
    };
    CHECK(compress_clip(model, clip, {.exact = exact}, backwards).bytes ==
          compress_clip(model, clip, {.exact = exact}).bytes);
    CHECK(widest > 1);
  }
}

TEST_CASE("compress: a clip that ends between frames keeps to its grid") {
  const source::Model model = chain(3);
  for (const double duration : {0.0, 0.004, 0.025, 0.51, 0.527, 9.01}) {
    CAPTURE(duration);
    CHECK(Baked(model, clip_of(model, duration, sway)).worst_mm() <= 0.1 + noise_mm);
  }
}

TEST_CASE("compress: exact holds between frames, at corners off the grid and through fast motion") {
  const source::Model model = chain(3);
  source::Clip clip = clip_of(model, 0.7, [](double time, source::Pose& pose) {
    sway(time, pose);
    pose.joints[1].position.x = 3 * std::abs(time - 0.2137);
    pose.joints[2].rotation = turn(3 * std::tanh(200 * (time - 0.45)), {0, 0, 1});
  });
  for (int frame = 0; frame <= 21; ++frame) clip.keys.push_back(frame / 30.0);
  clip.keys.insert(clip.keys.begin() + 7, 0.2137);
  const Baked baked(model, clip, {.tolerance_mm = 0.02, .exact = true});
  CHECK(baked.worst_mm(3001) <= 0.02 + noise_mm);
  CHECK(baked.error_mm(0.2137) <= 0.02 + noise_mm);
}

/// A capture at 60 Hz, with noise on each key, in a file that states 30.
source::Clip capture(const source::Model& model) {
  source::Clip clip = clip_of(model, 4, [](double time, source::Pose& pose) {
    const double key = std::floor(60 * time);
    const auto angle = [](double at) { return std::sin(at / 20) + 0.002 * std::sin(at * at); };
    for (source::Transform& joint : pose.joints)
      joint.rotation *= turn(std::lerp(angle(key), angle(key + 1), 60 * time - key), {1, 2, 0});
  });
  for (int key = 0; key <= 240; ++key) clip.keys.push_back(key / 60.0);
  return clip;
}

TEST_CASE("compress: keys on half frames hold, and exact does not cost a block for each") {
  const source::Model model = chain(5);
  const Baked usual(model, capture(model));
  const Baked exact(model, capture(model), {.exact = true});
  CHECK(usual.worst_mm(60) <= 0.1 + noise_mm);
  CHECK(exact.worst_mm(997) <= 0.1 + noise_mm);
  CHECK(exact.clip.stored_size() < 3 * usual.clip.stored_size());
}

TEST_CASE("compress: a clip records its error between frames, and on the mesh") {
  source::Model model = chain(1);
  model.meshes.push_back({.positions = {{3, 0, 0}}});
  // No frame or half frame sees this swing.
  const source::Clip clip = clip_of(model, 1, [](double time, source::Pose& pose) {
    pose.joints[0].rotation *= turn(0.1 * std::sin(60 * 3.14159265358979 * time), {0, 1, 0});
  });
  const MeshMeter meshes(model);
  const ClipErrors errors = compress_clip(model, clip, {.meshes = &meshes}).errors;
  CHECK(errors.joint.amount <= 1e-4);
  CHECK(errors.any_time == doctest::Approx(0.03 * 0.1).epsilon(0.05).scale(0));
  CHECK(errors.mesh == doctest::Approx(3 * 0.1).epsilon(0.05).scale(0));
}

TEST_CASE("compress: steps stay steps, on a frame, between frames and at the end") {
  const source::Model model = chain(2);
  const std::vector<double> steps = {0.2, 0.4567, 1};
  source::Clip clip = clip_of(model, 1, [&](double time, source::Pose& pose) {
    for (const double step : steps) pose.joints[1].position.x += time >= step ? 1 : 0;
    pose.joints[0].position.z = time;
  });
  clip.keys = clip.steps = steps;
  for (const bool exact : {false, true}) {
    const Baked baked(model, clip, {.exact = exact});
    CHECK(baked.worst_mm() <= 0.1 + noise_mm);
    for (const double step : steps) {
      CHECK(baked.error_mm(step - 1e-5) <= 0.1 + noise_mm);
      CHECK(baked.error_mm(step) <= 0.1 + noise_mm);
    }
  }
}

TEST_CASE("compress: spins, mirrors, stretched and giant parents, and a scale through zero") {
  source::Model model = chain(5);
  model.joints[0].rest.scale = {-1, 1, 1};
  model.joints[1].rest.scale = {3, 1, 0.5};
  model.joints[3].rest.scale = glm::dvec3(200);
  model.joints[4].rest.position /= 200;
  const Baked baked(model, clip_of(model, 1, [](double time, source::Pose& pose) {
                      sway(time, pose);
                      pose.joints[2].rotation = turn(25 * time, {0, 1, 0.2});
                      pose.joints[2].scale = {1 - 2 * time, 1, 1 + time};
                      pose.joints[4].position.x = 0.0005 * time;
                    }));
  CHECK(baked.worst_mm() <= 0.1 + noise_mm);
}

TEST_CASE("compress: a wider shell holds points farther out") {
  const source::Model model = chain(2);
  CHECK(Baked(model, clip_of(model, 1, sway)).worst_mm(60, 1) > 0.1);
  CHECK(Baked(model, clip_of(model, 1, sway), {.shell_mm = {1000, 1000}}).worst_mm(60, 1) <=
        0.1 + noise_mm);
}

TEST_CASE("compress: a tolerance that floats cannot meet gives the error reached") {
  const source::Model model = chain(2, 30000);
  const Baked baked(model, clip_of(model, 0.2, sway), {.tolerance_mm = 0.001, .exact = true});
  CHECK(baked.clip.max_error_mm() > 0.001);
  CHECK(baked.clip.max_error_mm() < 100);
}

TEST_CASE("compress: a tolerance out of reach costs about what the frames do as floats") {
  struct Case {
    const char* name;
    double lever;
    double offset;
    double tolerance_mm;
  };
  for (const Case each : {Case{"a long lever", 2000, 0, 0.1},
                          {"a lever at the edge of reach", 120, 0, 0.1},
                          {"far from the origin", 1, 20'000, 0.1},
                          {"a tolerance below rounding", 1, 0, 1e-7}}) {
    CAPTURE(std::string(each.name));
    source::Model model = chain(5, 0);
    model.joints[0].rest.position.x = each.offset;
    model.joints[4].rest.position.x = each.lever;
    source::Clip clip = clip_of(model, 4, [](double time, source::Pose& pose) {
      for (int j = 0; j < 4; ++j) pose.joints[j].rotation = turn(0.5 * time, {0, 0, 1});
    });
    std::atomic<std::size_t> samples = 0;
    clip.sample = [&samples, sample = clip.sample](double time, source::Pose& pose) {
      ++samples;
      sample(time, pose);
    };
    const std::size_t frames = 120, as_floats = frames * 5 * 40;
    const CompressedClip baked =
        compress_clip(model, clip, {.tolerance_mm = each.tolerance_mm, .exact = true});
    CHECK(baked.bytes.size() < 4 * as_floats);
    CHECK(samples < 500 * frames);
    // Giving up must leave the clip within a few dozen roundings.
    const double rounding = (each.lever + each.offset) * 0x1p-24;
    CHECK(baked.errors.joint.amount < std::max(each.tolerance_mm / 1000, 64 * rounding));
  }
}

TEST_CASE("compress: a joint that is out of reach does not cost the others their tolerance") {
  source::Model model = chain(3);
  model.joints.push_back({"far", -1, {{1e6, 0, 0}}});
  const Baked baked(model, clip_of(model, 1, [](double time, source::Pose& pose) {
                      sway(time, pose);
                      pose.joints[3].position.x += time;
                    }));
  CHECK(baked.clip.max_error_mm() > 0.1);
  for (int half = 0; half <= 60; ++half)
    CHECK(baked.error_mm(half / 60.0, 0.03, 3) <= 0.1 + noise_mm);
}

std::string warnings_of(const source::Model& model, const source::Clip& clip) {
  Diagnostics diagnostics;
  check_tolerance(model, clip, {}, compress_clip(model, clip, {}).errors, diagnostics);
  std::string messages;
  for (const Diagnostic& each : diagnostics.all()) messages += each.message + " " + each.advice;
  return messages;
}

TEST_CASE("compress: a morph weight that misses its tolerance is warned of") {
  const source::Model model = chain(1);
  const auto swelling = [&](double size) {
    return clip_of(model, 1, [size](double time, source::Pose& pose) {
      pose.morphs[0] = size * std::sin(5 * time);
    });
  };
  CHECK(warnings_of(model, swelling(100)).empty());
  CHECK(warnings_of(model, swelling(1e6)).find("\"face/smile\"") != std::string::npos);

  // A blink on one key, among keys that follow no grid.
  source::Clip blink = clip_of(model, 1, [](double time, source::Pose& pose) {
    pose.morphs[0] = std::max(0.0, 1 - std::abs(time - 0.508) / 0.005);
  });
  blink.rate = 0;
  blink.keys = {0,     0.071, 0.19, 0.233, 0.31, 0.417, 0.503,
                0.508, 0.513, 0.64, 0.777, 0.85, 0.93,  1};
  CHECK(warnings_of(model, blink).find("at 0.508 s The key there lies between frames") !=
        std::string::npos);
}

TEST_CASE("compress: a chain of the most joints, with more channels than one part holds") {
  const source::Model model = chain(max_joints, 0.0002);
  CHECK(Baked(model, clip_of(model, 0.1, sway)).worst_mm() <= 0.1 + noise_mm);
}

TEST_CASE("compress: every SIMD target writes and reads the same bits") {
  const source::Model model = chain(20, 0.1);
  const Baked first(model, clip_of(model, 1, sway));
  const auto sampled = [&] {
    std::vector<float> values(LocalPose::size_for(first.model));
    const LocalPose pose(first.model, values);
    sample_clip(first.model, first.clip, 0.4321, pose);
    std::vector<Matrix> matrices(first.model.joint_count());
    model_matrices(first.model, pose, matrices);
    return matrices;
  };
  const std::vector<Matrix> wanted = sampled();
  test::on_each_simd_target([&] {
    CHECK(first.build({}).content_hash() == first.bundle.content_hash());
    CHECK((sampled() == wanted));
  });
}

TEST_CASE("compress: the frame rate is the grid that the keys follow, or else 30") {
  const auto rate_of = [](std::vector<double> keys) {
    return frame_rate({.duration = keys.back(), .keys = keys});
  };
  const auto frames = [](double rate) {
    std::vector<double> keys(100);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<float>(i / rate);
    return keys;
  };
  for (const double rate : {24.0, 25.0, 29.97, 60.0, 120.0})
    CHECK(rate_of(frames(rate)) == doctest::Approx(rate));
  CHECK(rate_of({0, 1}) == 30);
  CHECK(rate_of({0, 7 / 24.0, 1}) == 24);
  CHECK(rate_of({0, 0.123, 0.5678, 1}) == 30);
  CHECK(rate_of({0, 0.043}) == 30);
  CHECK(rate_of({0, 0.04, 0.08, 0.12, 0.16, 0.177}) == 25);
  CHECK(rate_of({0.51, 0.55, 0.59, 0.63, 0.67, 0.71}) == 25);
}

TEST_CASE("compress: the tolerance holds at keys on a slow grid, or on one that misses time 0") {
  const source::Model model = chain(3);
  for (const auto& grid :
       {std::pair{0.0, 7.0}, {0.51, 24.0}, {0.013, 60.0}, {1.0004, 30.0}, {2.00005, 24.0}}) {
    const double first = grid.first, rate = grid.second;
    CAPTURE(rate);
    source::Clip clip = clip_of(model, first + 12 / rate, [=](double time, source::Pose& pose) {
      const double frame = std::max(time - first, 0.0) * rate;
      pose.joints[0].rotation = turn(0.2 * std::abs(std::fmod(frame, 2) - 1), {1, 0, 1});
    });
    clip.rate = 0;
    for (int frame = 0; frame <= 12; ++frame) clip.keys.push_back(first + frame / rate);
    const Baked baked(model, clip);
    CHECK(baked.worst_mm() <= 0.1 + noise_mm);
    for (int half = 0; half <= 24; ++half)
      CHECK(baked.error_mm(first + half / rate / 2) <= 0.1 + noise_mm);
  }
}

TEST_CASE("compress: exact does not chase the rounding of a joint that is tiny at rest") {
  source::Model model = chain(2);
  model.joints[0].rest.scale = glm::dvec3(1e-5);
  const source::Clip clip = clip_of(model, 0.5, [](double time, source::Pose& pose) {
    pose.joints[0].scale = glm::dvec3(1 + time);
    pose.joints[1].rotation = turn(time, {1, 0, 1});
  });
  const std::size_t as_floats = 16 * 2 * 40;
  CHECK(Baked(model, clip, {.exact = true}).clip.stored_size() < 2 * as_floats);
}

TEST_CASE("compress: the cache key follows the motion and the settings, and not the name") {
  const source::Model model = chain(2);
  const auto key = [&](const source::Clip& clip, const CompressSettings& settings = {}) {
    return clip_key(model, clip, settings).low;
  };
  const source::Clip clip = clip_of(model, 1, sway);
  source::Clip other = clip;
  other.name = "renamed";
  CHECK(key(other) == key(clip));
  other.events = {{0.5, "step"}};
  CHECK(key(other) != key(clip));
  CHECK(key(clip, {.tolerance_mm = 0.2}) != key(clip));
  CHECK(key(clip_of(model, 1, [](double time, source::Pose& pose) {
          sway(time == 0.5 ? 0 : time, pose);
        })) != key(clip));
}

}  // namespace
}  // namespace animkiln::importers
