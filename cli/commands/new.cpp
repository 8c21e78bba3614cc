#include <memory>

#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "cli/shell/output.h"
#include "cli/starters/starters.h"
#include "importers/process/animations.h"
#include "importers/process/prepare_model.h"

namespace animkiln::cli {
namespace {

class New final : public Command {
 public:
  Usage usage() override {
    Usage usage{"new",
                "Print definitions to start from",
                {"animkiln new model hero.glb > hero.json", "animkiln new effect > sparks.json",
                 "animkiln new ability --seed 7 > missile.json"}};
    usage.positional("KIND", &kind_, "What to start")
        .one_of({"model", "effect", "ability"})
        .required();
    usage.positional("FILE", &file_, "For a model, its file");
    usage
        .option("--animations", "FILE", &animations_,
                "More clips for the model; globs are expanded")
        .greedy();
    usage.option("--seed", "N", &seed_, "Picks one of many effects or abilities");
    return usage;
  }

  Exit run() override {
    if (kind_ == "model") return print_model();
    if (!file_.empty() || !animations_.empty()) fail_usage("only `new model` takes a file");
    return finish(kind_ == "effect" ? effect_starter(seed_) : ability_starter(seed_), Exit::done);
  }

 private:
  Exit print_model() const {
    if (file_.empty()) fail_usage("`new model` needs the model's file");
    importers::InputFiles files;
    importers::Diagnostics diagnostics;
    const importers::ModelRequest request{
        .file = {file_}, .animations = importers::propose_animations(file_, animations_, files)};
    const auto prepared = importers::prepare_model(request, files, diagnostics);
    for (const Diagnostic& diagnostic : diagnostics.all()) log_diagnostic(diagnostic);
    return prepared ? finish(model_starter(prepared->model, request), Exit::done) : Exit::bad_input;
  }

  std::string kind_;
  std::string file_;
  std::vector<std::string> animations_;
  std::uint64_t seed_ = 1;
};

}  // namespace

std::unique_ptr<Command> new_command() { return std::make_unique<New>(); }

}  // namespace animkiln::cli
