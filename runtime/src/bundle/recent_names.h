#pragma once

#include <animkiln/name.h>

#include <string_view>

namespace animkiln::detail {

/// The spelling of a name that this thread made lately, or its start if it is long. Else empty.
std::string_view spelling_of(Name name);

}  // namespace animkiln::detail
