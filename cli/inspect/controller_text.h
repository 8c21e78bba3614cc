#pragma once

#include <animkiln/controller.h>

#include <string>

namespace animkiln::cli {

/// Such as "plays chop at pace, enters with raised".
std::string describe(const ControllerState& state);
/// Its conditions and its fade, without its states.
std::string describe(const Transition& transition);

}  // namespace animkiln::cli
