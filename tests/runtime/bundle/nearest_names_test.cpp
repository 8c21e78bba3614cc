#include "runtime/src/bundle/nearest_names.h"

#include <algorithm>
#include <vector>

#include "tests/support/allocations.h"
#include "tests/support/dice.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

using detail::suggest_names;

/// The textbook table, with swaps of neighbours.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& cell = table[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      cell = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                       table[i - 1][j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cell = std::min(cell, table[i - 2][j - 2] + 1);
    }
  }
  return table.back().back();
}

TEST_CASE(
    "nearest names: a name is offered within a third of its length in edits, or if it holds the "
    "other") {
  Dice dice(3);
  const auto word = [&](std::size_t size) {
    std::string letters(size, 'a');
    for (char& letter : letters) letter = static_cast<char>('a' + dice.below(2));
    return letters;
  };
  int offered = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::size_t size = round % 20 == 0 ? 64 : 1 + dice.below(12);
    const std::string wanted = word(size);
    const std::string known = word(size == 64 ? 50 + dice.below(15) : 1 + dice.below(12));
    const std::string_view only[] = {known};
    const bool is_near = edit_distance(wanted, known) <= (size + 2) / 3 ||
                         (size >= 3 && known.find(wanted) != std::string::npos);
    offered += is_near ? 1 : 0;
    REQUIRE(suggest_names(wanted, only).starts_with("did you mean") == is_near);
  }
  CHECK(offered > 200);
  CHECK(offered < 800);
}

TEST_CASE(
    "nearest names: the three nearest come in order, whatever their case, with no work kept for "
    "the rest") {
  std::vector<std::string> names = {"Left_Hand", "left_hnad", "Left_Hand", "left_hands_2",
                                    "left_hand_1"};
  for (int i = 0; i < 2000; ++i) names.push_back("left_hand_" + std::to_string(1000 + i));
  const std::vector<std::string_view> known(names.rbegin(), names.rend());
  const std::size_t before = allocation_count();
  const std::string advice = suggest_names("left_hand", known);
  CHECK(allocation_count() - before < 20);
  CHECK(advice == "did you mean \"Left_Hand\", \"left_hnad\" or \"left_hand_1\"?");
}

}  // namespace
}  // namespace animkiln::test
