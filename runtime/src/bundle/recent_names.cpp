#include "runtime/src/bundle/recent_names.h"

#include <algorithm>
#include <array>

namespace animkiln::detail {
namespace {

/// A spelling outlasts at least half as many other names: enough for all of a `FootPlanting`.
constexpr std::size_t kept_names = 64;

struct RecentNames {
  struct Entry {
    std::uint64_t hash;
    std::array<char, 55> letters;
    std::uint8_t size;
  };

  std::array<Entry, kept_names> ring;
  /// Hashes in the newer half of the ring, so that a name made in every frame costs one comparison.
  std::array<std::uint64_t, 2 * kept_names> newer;
  std::size_t next;

  std::uint64_t& slot_of(std::uint64_t hash) { return newer[hash % newer.size()]; }
};

thread_local RecentNames recent;

}  // namespace

void remember_name(std::uint64_t hash, std::string_view spelling) {
  RecentNames& names = recent;
  if (names.slot_of(hash) == hash || spelling.empty()) return;
  const std::uint64_t ageing = names.ring[(names.next + kept_names / 2) % kept_names].hash;
  if (names.slot_of(ageing) == ageing) names.slot_of(ageing) = 0;
  names.slot_of(hash) = hash;

  RecentNames::Entry& entry = names.ring[names.next++ % kept_names];
  std::size_t size = std::min(spelling.size(), entry.letters.size());
  // A long name is cut between UTF-8 characters.
  while (size > 0 && size < spelling.size() && (spelling[size] & 0xC0) == 0x80) --size;
  entry.hash = hash;
  entry.size = static_cast<std::uint8_t>(spelling.copy(entry.letters.data(), size));
}

std::string_view spelling_of(Name name) {
  for (const RecentNames::Entry& entry : recent.ring) {
    if (entry.hash == name.hash) return {entry.letters.data(), entry.size};
  }
  return {};
}

}  // namespace animkiln::detail
