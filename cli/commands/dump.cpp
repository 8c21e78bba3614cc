#include <memory>

#include "cli/baking/input.h"
#include "cli/inspect/contents.h"
#include "cli/shell/failure.h"
#include "cli/shell/output.h"

namespace animkiln::cli {
namespace {

class Dump : public Command {
 public:
  Usage usage() override {
    Usage usage{"dump",
                "Show what a bundle holds, where its bytes go, and each joint tree",
                {"animkiln dump hero.akb", "animkiln dump hero.glb --json"}};
    input_.add_argument(usage);
    usage.flag("--json", &json_, "Print JSON in place of tables");
    input_.add_options(usage);
    return usage;
  }

  Exit run() override {
    const Bundle bundle = input_.open();
    return finish(json_ ? contents_as_json(bundle) : contents_as_text(bundle), Exit::done);
  }

 private:
  Input input_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> dump_command() { return std::make_unique<Dump>(); }

}  // namespace animkiln::cli
