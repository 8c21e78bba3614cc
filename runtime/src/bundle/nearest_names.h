#pragma once

#include <span>
#include <string>
#include <string_view>

namespace animkiln::detail {

/// What to say about a name that is not among `known`: `did you mean "slide"?` with up to three
/// near ones, or else a few of those that there are. Empty if none are known.
std::string suggest_names(std::string_view name, std::span<const std::string_view> known);

}  // namespace animkiln::detail
