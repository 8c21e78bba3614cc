#include "runtime/src/bundle/nearest_names.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace animkiln::detail {
namespace {

/// Lower case, and short enough that comparing costs little.
std::string folded(std::string_view name) {
  std::string text(name.substr(0, 96));
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return text;
}

/// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, last);
    std::swap(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string quoted_list(std::span<const std::string_view> names, std::string_view last_joint) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? last_joint : ", ";
    text.append("\"").append(names[i]).append("\"");
  }
  return text;
}

}  // namespace

std::string suggest_names(std::string_view name, std::span<const std::string_view> known) {
  if (known.empty()) return {};
  const std::string wanted = folded(name);
  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  for (const std::string_view candidate : known) {
    const std::string text = folded(candidate);
    const std::size_t distance = edit_distance(wanted, text);
    const bool is_part = wanted.size() >= 3 && text.find(wanted) != std::string::npos;
    if (is_part || distance <= (wanted.size() + 2) / 3) ranked.emplace_back(distance, candidate);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());

  std::vector<std::string_view> nearest;
  for (std::size_t i = 0; i < ranked.size() && i < 3; ++i) nearest.push_back(ranked[i].second);
  if (!nearest.empty()) return "did you mean " + quoted_list(nearest, " or ") + "?";

  constexpr std::size_t most_listed = 12;
  if (known.size() <= most_listed) return "use " + quoted_list(known, " or ");
  return "use " + quoted_list(known.first(most_listed), ", ") + " or one of " +
         std::to_string(known.size() - most_listed) + " more";
}

}  // namespace animkiln::detail
