#include "runtime/src/bundle/nearest_names.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace animkiln::detail {
namespace {

constexpr std::size_t most_suggested = 3;

/// At most a word's bits. Long names are paths, which differ at their ends.
std::string_view compared_part(std::string_view name) {
  return name.substr(name.size() - std::min<std::size_t>(name.size(), 64));
}

/// Compares one name with many, ignoring case, in a few operations for each of their letters.
class Matcher {
 public:
  /// `name` is not empty.
  explicit Matcher(std::string_view name) : size_(compared_part(name).size()) {
    for (const char c : compared_part(name)) {
      last_ = last_ == 0 ? 1 : last_ << 1;
      const auto letter = static_cast<unsigned char>(c);
      places_[letter] |= last_;
      if ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') places_[letter ^ 0x20] |= last_;
    }
  }

  std::size_t size() const { return size_; }

  /// Insertions, deletions, changes and swaps of neighbours, by Hyyro's bit-vector algorithm: a bit
  /// for each row says whether the table of distances rises or falls there.
  std::size_t edit_distance(std::string_view other) const {
    std::size_t distance = size_;
    std::uint64_t rises = ~std::uint64_t{0};
    std::uint64_t falls = 0;
    std::uint64_t diagonal = 0;
    std::uint64_t previous = 0;
    for (const char c : other) {
      const std::uint64_t matches = places_[static_cast<unsigned char>(c)];
      const std::uint64_t swaps = ((~diagonal & matches) << 1) & previous;
      diagonal = (((matches & rises) + rises) ^ rises) | matches | falls | swaps;
      const std::uint64_t grows = falls | ~(diagonal | rises);
      const std::uint64_t shrinks = diagonal & rises;
      distance += (grows & last_) != 0 ? 1 : 0;
      distance -= (shrinks & last_) != 0 ? 1 : 0;
      rises = shrinks << 1 | ~(diagonal | grows << 1 | 1);
      falls = (grows << 1 | 1) & diagonal;
      previous = matches;
    }
    return distance;
  }

  bool is_part_of(std::string_view other) const {
    std::uint64_t prefixes = 0;
    for (const char c : other) {
      prefixes = (prefixes << 1 | 1) & places_[static_cast<unsigned char>(c)];
      if ((prefixes & last_) != 0) return true;
    }
    return false;
  }

 private:
  std::array<std::uint64_t, 256> places_{};  ///< For each letter, where the name has it.
  std::uint64_t last_ = 0;
  std::size_t size_;
};

std::vector<std::string_view> nearest_names(std::string_view name,
                                            std::span<const std::string_view> known) {
  if (name.empty()) return {};
  const Matcher wanted(name);
  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  for (const std::string_view candidate : known) {
    const std::string_view part = compared_part(candidate);
    const std::pair entry(wanted.edit_distance(part), candidate);
    if (ranked.size() == most_suggested && entry >= ranked.back()) continue;
    if (entry.first > (wanted.size() + 2) / 3 && (wanted.size() < 3 || !wanted.is_part_of(part)))
      continue;
    const auto place = std::lower_bound(ranked.begin(), ranked.end(), entry);
    if (place == ranked.end() || *place != entry) ranked.insert(place, entry);
    if (ranked.size() > most_suggested) ranked.pop_back();
  }
  std::vector<std::string_view> nearest;
  nearest.reserve(ranked.size());
  for (const auto& entry : ranked) nearest.push_back(entry.second);
  return nearest;
}

std::string quoted_list(std::span<const std::string_view> names, std::string_view last_joint) {
  std::string string;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) string += i + 1 == names.size() ? last_joint : ", ";
    string.append("\"").append(names[i]).append("\"");
  }
  return string;
}

}  // namespace

std::string suggest_names(std::string_view name, std::span<const std::string_view> known) {
  if (known.empty()) return {};
  const std::vector<std::string_view> nearest = nearest_names(name, known);
  if (!nearest.empty()) return "did you mean " + quoted_list(nearest, " or ") + "?";

  constexpr std::size_t most_listed = 12;
  if (known.size() <= most_listed) return "use " + quoted_list(known, " or ");
  return "use " + quoted_list(known.first(most_listed), ", ") + " or one of " +
         std::to_string(known.size() - most_listed) + " more";
}

}  // namespace animkiln::detail
