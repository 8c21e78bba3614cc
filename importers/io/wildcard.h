#pragma once

#include <string_view>

namespace animkiln::importers {

/// Whether the whole of `name` fits a pattern of `*`, `?`, `[a-z]` and `[!a-z]`.
bool matches_wildcard(std::string_view pattern, std::string_view name);

}  // namespace animkiln::importers
