// libFuzzer's hooks. `--target=NAME` chooses the target; libFuzzer leaves such flags alone.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/targets.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

const animkiln::fuzz::Target* chosen = nullptr;

/// The bytes of one of a bundle's assets, or none if it is no bundle.
std::span<std::uint8_t> one_asset(std::span<std::uint8_t> file, unsigned pick) {
  const auto bundle = animkiln::Bundle::view(std::as_bytes(file));
  if (!bundle) return {};
  const auto assets = bundle->assets();
  if (assets.empty()) return {};
  const std::span<const std::byte> bytes = assets[pick % assets.size()].bytes();
  return file.subspan(bytes.data() - bundle->bytes().data(), bytes.size());
}

/// Swaps one number of a text file for an awkward one, which a change of bytes would seldom reach.
std::string with_other_number(std::string text, unsigned pick) {
  static constexpr std::string_view numbers[] = {"0",          "1",          "2",
                                                 "3",          "-1",         "0.5",
                                                 "1e-6",       "1e-4",       "1e-30",
                                                 "255",        "4096",       "1e5",
                                                 "1e6",        "1e8",        "1e9",
                                                 "1e14",       "1e29",       "3e38",
                                                 "1e300",      "-1e9",       "7",
                                                 "-0.1",       "65535",      "65536",
                                                 "2147483647", "4294967295", "9223372036854775807"};
  std::vector<std::size_t> starts;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const auto is_among = [&](std::size_t at, std::string_view set) {
      return set.find(text[at]) != std::string_view::npos;
    };
    if (is_among(i - 1, " :,[") && is_among(i, "-0123456789")) starts.push_back(i);
  }
  if (starts.empty()) return text;
  const std::size_t start = starts[pick / std::size(numbers) % starts.size()];
  return text.replace(start, text.find_first_not_of("-+.e0123456789", start) - start,
                      numbers[pick % std::size(numbers)]);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, *count)) {
    for (const animkiln::fuzz::Target& target : animkiln::fuzz::targets()) {
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
    }
  }
  if (chosen != nullptr) return 0;
  std::fputs("usage: animkiln-fuzz --target=NAME [libFuzzer's arguments]\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

/// A binary file whose size has changed is refused at the door. So most changes keep the size, and
/// in a bundle they keep to one asset, which leaves the directory valid. Half of a text file's keep
/// its syntax.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (seed % 2 == 0 && text.find('\0') == std::string_view::npos) {
    return with_other_number(std::string(text), seed / 2).copy(reinterpret_cast<char*>(data), most);
  }
  std::span<std::uint8_t> part = one_asset({data, size}, seed / 8);
  if (text.starts_with("glTF") || text.starts_with("Kaydara") || text.starts_with("AKW") ||
      text.starts_with("AKC"))
    part = {data, size};
  if (part.empty() || seed % 8 == 0 || size > most) return LLVMFuzzerMutate(data, size, most);
  const std::vector<std::uint8_t> before(part.begin(), part.end());
  while (LLVMFuzzerMutate(part.data(), part.size(), part.size()) != part.size()) {
    std::copy(before.begin(), before.end(), part.begin());
  }
  return size;
}
