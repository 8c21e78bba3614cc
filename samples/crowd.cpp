// Plays a thousand characters, each changing clips with a fade now and then, and prints what a
// frame costs.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

namespace {

constexpr std::size_t crowd_size = 1000;
constexpr std::size_t frames = 300;
constexpr std::size_t frames_between_changes = 100;

int fail(const animkiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

double timed_update(animkiln::World& world) {
  const auto start = std::chrono::steady_clock::now();
  world.update(1.0 / 60);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) return fail(bundle.error());
  const auto model = bundle->model("hero");
  if (!model) return fail(model.error());

  std::vector<animkiln::Clip> clips;
  for (const char* name : {"idle", "walk", "run", "crouch", "strafe_left"}) {
    const auto clip = model->clip(name);
    if (!clip) return fail(clip.error());
    clips.push_back(*clip);
  }

  animkiln::World world;
  std::vector<animkiln::Animator> crowd;
  for (std::size_t i = 0; i < crowd_size; ++i) {
    const animkiln::Entity hero = animkiln::spawn_model(world, *model);
    crowd.push_back(world.get<animkiln::Animator>(hero));
    crowd[i].play(clips[i % clips.size()], {.time = static_cast<double>(i) / crowd_size});
  }

  std::vector<double> milliseconds;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t i = frame % frames_between_changes; i < crowd_size;
         i += frames_between_changes) {
      crowd[i].play(clips[(i + 1 + frame / frames_between_changes) % clips.size()], {.fade = 0.3});
    }
    milliseconds.push_back(timed_update(world));
  }

  std::sort(milliseconds.begin(), milliseconds.end());
  const double median = milliseconds[frames / 2];
  std::printf("%zu characters of %zu joints, on one thread: %.3f ms a frame, %.0f ns a character\n",
              crowd_size, model->joint_count(), median, median * 1e6 / crowd_size);
}
