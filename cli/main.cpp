#include "cli/commands/commands.h"
#include "cli/shell/command_line.h"

int main(int argc, char** argv) {
  using namespace animkiln::cli;
  return static_cast<int>(run_command_line(all_commands(), {argv + 1, argv + argc}));
}
