#include "cli/shell/failure.h"

namespace animkiln::cli {

void fail(std::string message) { throw Failure{Exit::bad_input, std::move(message)}; }

void fail_usage(std::string message) { throw Failure{Exit::bad_usage, std::move(message)}; }

}  // namespace animkiln::cli
