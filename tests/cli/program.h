#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animkiln::test {

/// How a program ended. A signal gives a status of 128 and more, as in a shell.
struct Run {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the built `animkiln`, in `folder` if one is named.
Run run_animkiln(const std::vector<std::string>& arguments, const std::string& folder = {});

/// Runs a line of `sh`, in which `animkiln` is the built program.
Run run_shell(const std::string& line, const std::string& folder = {});

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace animkiln::test
