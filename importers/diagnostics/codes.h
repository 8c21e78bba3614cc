#pragma once

#include <span>
#include <string_view>

namespace animkiln::importers {

/// Every code that a diagnostic can have. A test holds the list against the sources and the manual.
std::span<const std::string_view> diagnostic_codes();

}  // namespace animkiln::importers
