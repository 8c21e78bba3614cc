#pragma once

#include <optional>
#include <string_view>

namespace animkiln::importers {

/// A whole word as a number, as exporters print one: with a plus sign, or with their locale's
/// decimal comma. "nan", "inf" and Visual C++'s "1.#IND" give a number that is not finite.
std::optional<double> parse_number(std::string_view word);

}  // namespace animkiln::importers
