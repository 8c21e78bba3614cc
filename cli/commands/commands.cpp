#include "cli/commands/commands.h"

namespace animkiln::cli {

// Each is defined in the file of its name.
std::unique_ptr<Command> bake_command();
std::unique_ptr<Command> validate_command();
std::unique_ptr<Command> dump_command();
std::unique_ptr<Command> sample_command();
std::unique_ptr<Command> preview_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> graph_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> play_command();
std::unique_ptr<Command> new_command();

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(bake_command());
  commands.push_back(validate_command());
  commands.push_back(dump_command());
  commands.push_back(sample_command());
  commands.push_back(play_command());
  commands.push_back(preview_command());
  commands.push_back(export_command());
  commands.push_back(graph_command());
  commands.push_back(diff_command());
  commands.push_back(new_command());
  return commands;
}

}  // namespace animkiln::cli
