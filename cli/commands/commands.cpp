#include "cli/commands/commands.h"

namespace animkiln::cli {

// Each is defined in the file of its name, as `std::unique_ptr<Command> bake_command()`.

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  return commands;
}

}  // namespace animkiln::cli
