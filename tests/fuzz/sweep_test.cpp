#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"
#include "tests/support/paths.h"

namespace animkiln::fuzz {
namespace {

/// The same on every platform, as the standard distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  std::size_t below(std::size_t count) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (state_ >> 33) % count;
  }

 private:
  std::uint64_t state_;
};

/// In text, a number becomes another. Anywhere, bytes become what counts and floats like least.
void change_once(std::string& bytes, Dice& dice) {
  using namespace std::string_view_literals;
  static constexpr std::string_view numbers[] = {"0",   "1",     "-1",   "2",     "7",
                                                 "0.5", "1e-30", "1e30", "65536", "4294967295"};
  static constexpr std::string_view words[] = {
      "\0\0\0\0"sv,     "\1\0\0\0"sv,         "\xFF\xFF\xFF\xFF"sv, "\xFF\xFF\xFF\x7F"sv,
      "\0\0\x80\x7F"sv, "\xFF\xFF\x7F\x7F"sv, "\0\0\x80\xBF"sv,     "\0\0\1\0"sv};
  const std::size_t at = dice.below(bytes.size());
  const std::size_t digit = bytes.find_first_of("0123456789", at);
  const bool is_text = bytes.find('\0') == bytes.npos;
  const std::size_t way = dice.below(4);
  if (way == 0) {
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << dice.below(8));
  } else if (digit != bytes.npos && is_text) {
    bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit,
                  numbers[dice.below(std::size(numbers))]);
  } else if (digit != bytes.npos && way == 1) {
    bytes[digit] = static_cast<char>('0' + dice.below(10));
  } else {
    const std::size_t size = bytes.size();
    bytes.replace(at / 4 * 4, 4, words[dice.below(std::size(words))]).resize(size);
  }
}

/// ANIMKILN_SWEEP=20 makes the sweep twenty times as long.
std::size_t rounds_for(const Input& seed) {
  const char* factor = std::getenv("ANIMKILN_SWEEP");
  const bool is_heavy = seed.bytes.size() > 20'000 || seed.bytes.find("hero.") != seed.bytes.npos;
  return (is_heavy ? 24 : 320) * (factor == nullptr ? 1 : std::strtoul(factor, nullptr, 10));
}

void write(const std::string& path, std::string_view bytes) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::filesystem::remove(path);  // some file systems flush a file that is overwritten
  std::ofstream(path, std::ios::binary) << bytes;
}

/// Leaves the input where it can be found after a crash.
bool run(const Target& target, std::string_view bytes) {
  write(test::build_path("fuzz/latest-" + std::string(target.name)), bytes);
  bool accepted = false;
  REQUIRE_NOTHROW(accepted = target.run(bytes));
  return accepted;
}

void sweep(const Target& target) {
  std::set<bool> outcomes;
  for (const Input& seed : seeds(target.name)) {
    CAPTURE(doctest::String(seed.name.c_str()));
    REQUIRE(run(target, seed.bytes));
    Dice dice(seed.bytes.size());
    for (std::size_t round = 0; round < rounds_for(seed); ++round) {
      std::string bytes = seed.bytes;
      if (round % 8 == 0) {
        bytes.resize(round < 160 ? round / 8 : dice.below(bytes.size()));
      } else {
        for (std::size_t left = 1 + dice.below(3); left > 0; --left) change_once(bytes, dice);
      }
      outcomes.insert(run(target, bytes));
    }
  }
  CHECK(outcomes.size() == 2);  // some changes get past the checks, and some do not
  for (const Input& input : regressions(target.name)) {
    CAPTURE(doctest::String(input.name.c_str()));
    run(target, input.bytes);
  }
}

TEST_CASE("fuzz: cut and changed inputs, and those that once found a fault, do no harm") {
  for (const Target& target : targets()) {
    SUBCASE(std::string(target.name).c_str()) { sweep(target); }
  }
}

TEST_CASE("fuzz: the seeds, written out for libFuzzer, include a bundle with most kinds of asset") {
  for (const Target& target : targets()) {
    for (const Input& seed : seeds(target.name)) {
      write(test::build_path("fuzz/seeds/" + std::string(target.name) + '/' + seed.name),
            seed.bytes);
    }
  }
  const Result<Bundle> bundle =
      Bundle::open(test::build_path("fuzz/seeds/bundle/everything.json.akb"));
  REQUIRE(bundle.ok());
  std::set<AssetKind> kinds;
  for (const Asset& asset : bundle->assets()) kinds.insert(asset.kind());
  CHECK(kinds.size() == 13);
}

}  // namespace
}  // namespace animkiln::fuzz
