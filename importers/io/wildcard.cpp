#include "importers/io/wildcard.h"

#include "importers/text/encoding.h"

namespace animkiln::importers {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Takes one UTF-8 character off the front. Such slices compare as their code points do.
std::string_view take_character(std::string_view& name) {
  std::size_t length = 1;
  while (length < name.size() && is_continuation(name[length])) ++length;
  const std::string_view character = name.substr(0, length);
  name.remove_prefix(length);
  return character;
}

bool is_in_set(std::string_view set, std::string_view character) {
  while (!set.empty()) {
    const std::string_view low = take_character(set);
    std::string_view high = low;
    if (set.size() > 1 && set[0] == '-') {
      set.remove_prefix(1);
      high = take_character(set);
    }
    if (low <= character && character <= high) return true;
  }
  return false;
}

/// Takes one element other than `*` off the pattern, and says whether the character fits it.
bool take_match(std::string_view& pattern, std::string_view character) {
  if (pattern.starts_with('[')) {
    const bool negated = pattern.starts_with("[!");
    const std::size_t first = negated ? 2 : 1;
    if (const std::size_t end = pattern.find(']', first + 1); end != none) {
      const bool found = is_in_set(pattern.substr(first, end - first), character);
      pattern.remove_prefix(end + 1);
      return found != negated;
    }
  }
  const std::string_view element = take_character(pattern);
  return element == "?" || element == character;
}

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  bool after_star = false;
  std::string_view retry_pattern, retry_name;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = true;
      retry_pattern = pattern;
      retry_name = name;
    } else if (pattern.empty() || !take_match(pattern, take_character(name))) {
      if (!after_star) return false;
      take_character(retry_name);
      pattern = retry_pattern;
      name = retry_name;
    }
  }
  return pattern.find_first_not_of('*') == none;
}

}  // namespace animkiln::importers
