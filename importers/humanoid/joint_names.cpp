#include "importers/humanoid/joint_names.h"

#include <algorithm>
#include <array>

namespace animkiln::importers {
namespace {

using source::Side;

/// The left and the right spelling of each side marker, the least ambiguous first.
constexpr std::array<std::array<std::string_view, 2>, 5> markers = {
    {{"left", "right"}, {"左", "右"}, {"lft", "rgt"}, {"lf", "rt"}, {"l", "r"}}};

/// What may follow a marker with no break, as in "Lefthand" and "rfemur". A list, because most
/// words that start like a marker have no side: "leftover", "root", "rear".
constexpr std::string_view sided_words[] = {
    "ankle",   "arm",   "ball",   "brow",     "calf",    "clav",   "collar", "elbow",
    "eye",     "femur", "finger", "foot",     "forearm", "hand",   "heel",   "hip",
    "humerus", "index", "knee",   "leg",      "lower",   "middle", "pinky",  "radius",
    "ring",    "shin",  "shldr",  "shoulder", "step",    "thigh",  "thumb",  "tibia",
    "toe",     "upleg", "upper",  "wing",     "wrist"};

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

struct Word {
  std::size_t start = 0;
  std::string lower;
  int marker = -1;  ///< Its row of `markers`.
  Side side = Side::left;
};

std::size_t kanji_marker_size(std::string_view rest) {
  for (const std::string_view marker : markers[1]) {
    if (rest.starts_with(marker)) return marker.size();
  }
  return 0;
}

/// Words end at anything but a letter, and at a change of case: "HumanLThigh" has three.
std::size_t word_end(std::string_view name, std::size_t start) {
  if (const std::size_t size = kanji_marker_size(name.substr(start))) return start + size;
  std::size_t end = start + 1;
  for (; end < name.size(); ++end) {
    const char c = name[end];
    if (!is_ascii(name[start])) {
      if (is_ascii(c) || kanji_marker_size(name.substr(end)) > 0) break;
    } else if (is_upper(c)) {
      if (is_lower(name[end - 1]) || (end + 1 < name.size() && is_lower(name[end + 1]))) break;
    } else if (!is_lower(c)) {
      break;
    }
  }
  return end;
}

/// Adds a word, or two if it is a marker joined to a sided word.
void add_word(std::size_t start, const std::string& lower, std::vector<Word>& words) {
  for (int row = 0; row < static_cast<int>(markers.size()); ++row) {
    for (const Side side : source::both_sides) {
      const std::string_view marker = markers[row][static_cast<int>(side)];
      if (!lower.starts_with(marker)) continue;
      const std::string rest = lower.substr(marker.size());
      const auto starts_rest = [&](std::string_view word) { return rest.starts_with(word); };
      if (!rest.empty() && std::ranges::none_of(sided_words, starts_rest)) continue;
      words.push_back({start, std::string(marker), row, side});
      if (!rest.empty()) words.push_back({start + marker.size(), rest});
      return;
    }
  }
  words.push_back({start, lower});
}

std::vector<Word> split(std::string_view name) {
  std::vector<Word> words;
  const std::size_t colon = name.find_last_of(":|");
  for (std::size_t at = colon == std::string_view::npos ? 0 : colon + 1; at < name.size();) {
    if (is_ascii(name[at]) && !is_upper(name[at]) && !is_lower(name[at])) {
      ++at;
      continue;
    }
    const std::size_t end = word_end(name, at);
    std::string lower(name.substr(at, end - at));
    std::ranges::transform(lower, lower.begin(), to_lower);
    add_word(at, lower, words);
    at = end;
  }
  return words;
}

}  // namespace

std::optional<std::string> opposite_name(std::string_view name) {
  std::string opposite;
  std::size_t copied = 0;
  for (const Word& word : split(name)) {
    if (word.marker < 0) continue;
    const std::string_view written = name.substr(word.start, word.lower.size());
    std::string other(markers[word.marker][word.side == Side::left ? 1 : 0]);
    if (is_upper(written.back())) std::ranges::transform(other, other.begin(), to_upper);
    if (is_upper(written.front())) other[0] = to_upper(other[0]);
    opposite.append(name.substr(copied, word.start - copied)).append(other);
    copied = word.start + written.size();
  }
  if (copied == 0) return std::nullopt;
  return opposite.append(name.substr(copied));
}

bool is_twist_name(std::string_view name) {
  return std::ranges::any_of(split(name), [](const Word& word) {
    const std::string& lower = word.lower;
    return lower.find("twist") != std::string::npos || lower.find("捩") != std::string::npos ||
           lower == "roll" || lower.ends_with("armroll") || lower.ends_with("legroll") ||
           lower == "twst";
  });
}

std::optional<Side> side_of_name(std::string_view name) {
  std::optional<Side> side;
  int best = static_cast<int>(markers.size());
  for (const Word& word : split(name)) {
    if (word.marker < 0 || word.marker > best) continue;
    best = word.marker;
    side = word.side;
  }
  return side;
}

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  for (Word& word : split(name)) {
    if (word.marker < 0) words.push_back(std::move(word.lower));
  }
  return words;
}

}  // namespace animkiln::importers
