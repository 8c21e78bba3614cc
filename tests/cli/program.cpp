#include "tests/cli/program.h"

#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

std::string shell_word(std::string_view word) {
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

}  // namespace

Run run_shell(const std::string& line, const std::string& folder) {
  const ScratchFolder scratch;
  const std::string script = "PATH=" + shell_word(build_path("bin")) + ":$PATH\ncd " +
                             shell_word(folder.empty() ? "." : folder) + " || exit 127\n" + line;
  const std::string command = "sh " + shell_word(scratch.write("script", script)) +
                              " </dev/null >" + shell_word(scratch.path("out")) + " 2>" +
                              shell_word(scratch.path("err"));
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(scratch.path("out")), read_file(scratch.path("err"))};
}

Run run_animkiln(const std::vector<std::string>& arguments, const std::string& folder) {
  std::string line = "animkiln";
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return run_shell(line, folder);
}

}  // namespace animkiln::test
