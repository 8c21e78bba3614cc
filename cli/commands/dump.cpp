#include <memory>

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
                {"animkiln dump hero.akb"}};
    usage.positional("BUNDLE", &path_, "The bundle to read").required();
    usage.flag("--json", &json_, "Print JSON in place of tables");
    return usage;
  }

  Exit run() override {
    const Bundle bundle = open_bundle(path_);
    return finish(json_ ? contents_as_json(bundle) : contents_as_text(bundle), Exit::done);
  }

 private:
  std::string path_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> dump_command() { return std::make_unique<Dump>(); }

}  // namespace animkiln::cli
