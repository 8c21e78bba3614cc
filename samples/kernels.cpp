// The kernels alone, without a World: a game keeps its own structs, clocks and threads, and asks
// only for poses.
#include <animkiln/bundle.h>
#include <animkiln/pose_batch.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

namespace {

struct Runner {
  double phase = 0;
  float haste = 0;  ///< From walking at 0 to running at 1.
  std::vector<animkiln::Matrix> joints;
};

/// Views are only read, so every thread may share them.
struct Assets {
  animkiln::Model model;
  animkiln::Clip walk;
  animkiln::Clip run;
};

/// Allocates nothing: the scratch is the caller's, one for each thread.
void update(const Assets& assets, std::span<Runner> runners, double dt, std::span<float> scratch) {
  std::array<std::array<animkiln::PoseStep, 2>, animkiln::pose_batch_size> steps;
  std::array<animkiln::PoseJob, animkiln::pose_batch_size> jobs;
  for (std::size_t first = 0; first < runners.size(); first += jobs.size()) {
    const std::size_t count = std::min(jobs.size(), runners.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      Runner& runner = runners[first + i];
      const double walk = assets.walk.duration();
      const double run = assets.run.duration();
      runner.phase = std::fmod(runner.phase + dt / (walk + (run - walk) * runner.haste), 1.0);
      steps[i] = {{{.weight = 1 - runner.haste, .clip = &assets.walk, .time = runner.phase * walk},
                   {.weight = runner.haste, .clip = &assets.run, .time = runner.phase * run}}};
      jobs[i] = {steps[i], runner.joints};
    }
    animkiln::pose_batch(assets.model, std::span(jobs).first(count), scratch);
  }
}

void work(const Assets& assets, std::span<Runner> runners) {
  std::vector<float> scratch(animkiln::pose_scratch_size(assets.model, 1));
  for (int frame = 0; frame < 100; ++frame) update(assets, runners, 1.0 / 60, scratch);
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }
  const Assets assets{*bundle->model("hero"), *bundle->clip("walk"), *bundle->clip("run")};

  std::vector<Runner> runners(200);
  for (std::size_t i = 0; i < runners.size(); ++i) {
    runners[i].haste = static_cast<float>(i) / static_cast<float>(runners.size() - 1);
    runners[i].joints.resize(assets.model.joint_count());
  }

  std::thread other([&] { work(assets, std::span(runners).first(100)); });
  work(assets, std::span(runners).subspan(100));
  other.join();

  const std::size_t foot = *assets.model.find_joint("foot_l");
  for (const Runner* runner : {&runners.front(), &runners[100], &runners.back()}) {
    const animkiln::Vec3 at = runner->joints[foot].position();
    std::printf("haste %.2f, phase %.2f: left foot %.2f m up and %.2f m ahead\n", runner->haste,
                runner->phase, at.y, at.z);
  }
}
