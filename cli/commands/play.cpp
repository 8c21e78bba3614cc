#include <animkiln/sequence.h>
#include <animkiln/tasks.h>

#include <memory>

#include "cli/play/frame_writer.h"
#include "cli/shell/failure.h"
#include "cli/shell/output.h"
#include "samples/viewer/stage/staged_scene.h"

namespace animkiln::cli {
namespace {

class Play final : public Command {
 public:
  Usage usage() override {
    Usage usage{"play",
                "Run a scene, and print a line of JSON after each update",
                {"animkiln play game.akb --scene main --dt 0.1 --frames 10 --joints",
                 "animkiln play game.akb --scene barrage --dt 2 --frames 1 --trace"}};
    usage.positional("BUNDLE", &bundle_, "The bundle").required();
    usage.option("--scene", "NAME", &scene_, "The scene to spawn").required();
    usage.option("--dt", "SECONDS", &dt_, "The length of each update").between(0, 1e9).required();
    usage.option("--frames", "N", &frames_, "How many updates to run").required();
    usage.flag("--joints", &parts_.joints, "Show each joint in model space, and morph weights");
    usage.flag("--particles", &parts_.particles, "List each particle in world space, oldest first");
    usage.flag("--trace", &parts_.trace, "Show the start and the end of each step of a sequence");
    usage.option("--threads", "N", &threads_, "Threads to update on; 0 is one for each core")
        .between(0, 256);
    return usage;
  }

  Exit run() override {
    const Bundle bundle = open_bundle(bundle_);
    ThreadPool pool(static_cast<std::size_t>(threads_));
    World world({.parallel_for = pool.parallel_for()});
    trace_sequences(world, parts_.trace);
    const preview::StagedScene staged = take(preview::stage_scene(world, bundle, scene_));

    FrameWriter writer(world, staged, parts_);
    for (std::uint64_t done = 0; done < frames_; ++done) {
      world.update(dt_);
      print(writer.line(done + 1, static_cast<double>(done + 1) * dt_));
    }
    return Exit::done;
  }

 private:
  std::string bundle_;
  std::string scene_;
  double dt_ = 0;
  std::uint64_t frames_ = 0;
  FrameParts parts_;
  int threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> play_command() { return std::make_unique<Play>(); }

}  // namespace animkiln::cli
