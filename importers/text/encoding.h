#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// The one way from bytes to UTF-8.
namespace animkiln::importers {

/// A file saved as UTF-8 or UTF-16, as UTF-8 without a byte-order mark. What is neither comes out
/// as invalid UTF-8, at the same place.
std::string decode_file(std::string bytes);

/// Drops UTF-8's byte-order mark, for a format that is read in place.
std::string_view without_bom(std::string_view bytes);

/// A name from a format that states no encoding: each byte that is not UTF-8 is read as Latin-1.
std::string decode_name(std::string_view bytes);

/// The offset of the first byte that is not UTF-8, or `npos`.
std::size_t find_invalid_utf8(std::string_view bytes);

/// The length of the UTF-8 character that `bytes` start with, or 0 if they start with none.
std::size_t character_length(std::string_view bytes);

/// Whether a byte of UTF-8 is not the first of its character.
constexpr bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace animkiln::importers
