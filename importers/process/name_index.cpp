#include "importers/process/name_index.h"

#include <fmt/core.h>

#include "importers/io/wildcard.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::importers {
namespace {

/// Each suggestion reads every name, and nobody reads past this many errors.
constexpr int max_errors_with_suggestions = 100;

}  // namespace

void NameIndex::add(std::string_view name) {
  indices_.emplace(name, names_.size());
  names_.push_back(name);
}

std::optional<std::size_t> NameIndex::find(const Placed<std::string>& name) const {
  if (const auto found = indices_.find(name.value); found != indices_.end()) return found->second;
  report_unknown(name);
  return std::nullopt;
}

std::vector<bool> NameIndex::match(const std::vector<Placed<std::string>>& patterns) const {
  std::vector<bool> matched(names_.size());
  for (const Placed<std::string>& pattern : patterns) {
    bool any = contains(pattern.value);
    if (any) {
      matched[indices_.at(pattern.value)] = true;
      continue;
    }
    const bool has_wildcard = pattern.value.find_first_of("*?[") != std::string::npos;
    for (std::size_t i = 0; has_wildcard && i < names_.size(); ++i) {
      if (matches_wildcard(pattern.value, names_[i])) matched[i] = any = true;
    }
    if (!any) report_unknown(pattern);
  }
  return matched;
}

void NameIndex::report_unknown(const Placed<std::string>& name) const {
  const std::string nearest = diagnostics_.error_count() < max_errors_with_suggestions
                                  ? detail::suggest_names(name.value, names_)
                                  : "";
  diagnostics_.error("unknown-name", place_or(name.place, file_),
                     fmt::format("\"{}\" has no {} \"{}\"{}{}", file_, kind_, name.value,
                                 nearest.empty() ? "" : "; ", nearest),
                     fmt::format("Bake the bare model, and `animkiln dump` lists its {}s.", kind_));
}

}  // namespace animkiln::importers
