#include "tests/cli/program.h"

#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

std::string quoted(std::string_view word) {
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

}  // namespace

Run run_shell(const std::string& line, const std::string& folder) {
  const ScratchFolder scratch;
  const std::string script = "PATH=" + quoted(build_path("bin")) + ":$PATH\ncd " +
                             quoted(folder.empty() ? "." : folder) + " || exit 127\n" + line;
  const std::string command = "sh " + quoted(scratch.write("script", script)) + " </dev/null >" +
                              quoted(scratch.path("out")) + " 2>" + quoted(scratch.path("err"));
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(scratch.path("out")), read_file(scratch.path("err"))};
}

Run run_animkiln(const std::vector<std::string>& arguments, const std::string& folder) {
  std::string line = "animkiln";
  for (const std::string& argument : arguments) line += ' ' + quoted(argument);
  return run_shell(line, folder);
}

}  // namespace animkiln::test
