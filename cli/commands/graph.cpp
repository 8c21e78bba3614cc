#include <animkiln/scene.h>
#include <fmt/format.h>

#include <memory>

#include "cli/preview/graph_picture.h"
#include "cli/preview/output_file.h"
#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "cli/shell/output.h"

namespace animkiln::cli {
namespace {

class GraphCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"graph",
                "Show a scene's playable graphs and state machines at a given time",
                {"animkiln graph game.akb --scene main --time 1.5",
                 "animkiln graph game.akb --scene main -o main.dot"}};
    usage.positional("BUNDLE", &path_, "The bundle to read").required();
    usage.option("--scene", "NAME", &scene_, "The scene to run").required();
    usage.option("--time", "T", &time_, "Seconds to run it for").between(0, 3600);
    usage.option("-o,--output", "OUT", &output_,
                 "Also write it for Graphviz (.dot, .gv) or as the tree (.txt)");
    return usage;
  }

  Exit run() override {
    const std::string format =
        output_.empty() ? ""
                        : preview::known_extension(output_, "a graph", {".dot", ".gv", ".txt"});
    const Bundle bundle = open_bundle(path_);
    const auto stage = take(preview::Stage::make(take(bundle.find<Scene>(scene_))));
    stage->advance_to(time_);
    const std::string tree = preview::graph_as_tree(*stage);
    const std::string title = fmt::format("{} at {:g} s", scene_, time_);
    if (tree.empty()) log_info("nothing plays in " + title);
    if (!format.empty())
      preview::write_output(output_,
                            format == ".txt" ? tree : preview::graph_as_dot(*stage, title));
    return finish(tree, Exit::done);
  }

 private:
  std::string path_, scene_, output_;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<Command> graph_command() { return std::make_unique<GraphCommand>(); }

}  // namespace animkiln::cli
