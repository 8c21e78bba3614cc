#include "cli/shell/output.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "cli/shell/failure.h"

namespace animkiln::cli {
namespace {

bool write(std::string_view text) {
  return text.empty() || std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
}

void fail_unless_reader_left() {
  if (errno == EPIPE) return;
  fail("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace

void print(std::string_view text) {
  if (write(text)) return;
  fail_unless_reader_left();
  throw Failure{Exit::done};
}

Exit finish(std::string_view text, Exit status) {
  if (!write(text) || std::fflush(stdout) != 0) fail_unless_reader_left();
  return status;
}

}  // namespace animkiln::cli
