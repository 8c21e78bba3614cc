#pragma once

#include <animkiln/bundle.h>
#include <animkiln/result.h>

#include <string>
#include <utility>

#include "cli/shell/command.h"

namespace animkiln::cli {

/// Ends a command from any depth. The command line catches it, and logs its message if it has one.
struct Failure {
  Exit status = Exit::bad_input;
  std::string message;
};

/// The message names the file, and the cause.
[[noreturn]] void fail(std::string message);
[[noreturn]] void fail_usage(std::string message);

/// The value of a result; its error ends the command.
template <class T>
  requires(!std::is_void_v<T>)
T take(Result<T> result) {
  if (!result) fail(result.error().message);
  return *std::move(result);
}
inline void take(const Result<>& result) {
  if (!result) fail(result.error().message);
}

/// Opens and verifies a bundle, or ends the command with a diagnostic.
Bundle open_bundle(const std::string& path);

}  // namespace animkiln::cli
