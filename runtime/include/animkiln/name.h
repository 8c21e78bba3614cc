#pragma once

#include <animkiln/export.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace animkiln {

namespace detail {
/// Keeps the spelling of each thread's latest names, for error messages.
ANIMKILN_API void remember_name(std::uint64_t hash, std::string_view spelling);
}  // namespace detail

/// A name as a 64-bit hash: plain data that compares at once and outlives a reload.
struct Name {
  std::uint64_t hash = 0;

  constexpr Name() = default;
  constexpr Name(const char* string) : Name(std::string_view(string)) {}
  Name(const std::string& string) : Name(std::string_view(string)) {}
  /// The empty string gives the empty name.
  constexpr Name(std::string_view string) : hash(string.empty() ? 0 : 0xcbf29ce484222325U) {
    for (const char c : string) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
    if (!std::is_constant_evaluated()) detail::remember_name(hash, string);
  }

  constexpr bool empty() const { return hash == 0; }
  bool operator==(const Name&) const = default;
};

}  // namespace animkiln
