#include "importers/io/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace animkiln::importers {

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  const std::string_view rest = word.substr(end - word.data());
  if (rest.starts_with(',')) {
    std::string with_point(word);
    std::replace(with_point.begin(), with_point.end(), ',', '.');
    return parse_number(with_point);
  }
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (rest.starts_with('#')) return NAN;
  if (!rest.empty()) return std::nullopt;
  if (error == std::errc()) return value;
  return word.find('-', 1) == word.npos ? HUGE_VAL : 0;  // too large, or too small
}

}  // namespace animkiln::importers
