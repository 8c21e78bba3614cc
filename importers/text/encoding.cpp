#include "importers/text/encoding.h"

#include <utf8.h>

#include <iterator>

namespace animkiln::importers {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto first = static_cast<unsigned char>(bytes[2 * i]);
    const auto second = static_cast<unsigned char>(bytes[2 * i + 1]);
    units[i] = static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first);
  }
  std::string decoded;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(decoded));
    if (bytes.size() % 2 == 0) return decoded;
  } catch (const utf8::exception&) {  // NOLINT(bugprone-empty-catch): it is marked below
  }
  return decoded + '\xFF';
}

}  // namespace

std::string decode_file(std::string bytes) {
  // Each format starts with an ASCII character, so UTF-16 without a mark shows by its zero byte.
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == 0);
  if (big_endian || little_endian) bytes = from_utf16(bytes, big_endian);
  bytes.erase(0, bytes.size() - without_bom(bytes).size());
  return bytes;
}

std::string_view without_bom(std::string_view bytes) {
  return bytes.substr(utf8::starts_with_bom(bytes.begin(), bytes.end()) ? 3 : 0);
}

std::string decode_name(std::string_view bytes) {
  std::string name;
  for (std::size_t at = 0; (at = find_invalid_utf8(bytes)) != bytes.npos;) {
    name += bytes.substr(0, at);
    utf8::append(static_cast<unsigned char>(bytes[at]), std::back_inserter(name));
    bytes.remove_prefix(at + 1);
  }
  return name += bytes;
}

std::size_t find_invalid_utf8(std::string_view bytes) {
  const auto invalid = utf8::find_invalid(bytes.begin(), bytes.end());
  return invalid == bytes.end() ? bytes.npos : static_cast<std::size_t>(invalid - bytes.begin());
}

std::size_t character_length(std::string_view bytes) {
  if (bytes.empty() || find_invalid_utf8(bytes.substr(0, 4)) == 0) return 0;
  auto end = bytes.begin();
  utf8::unchecked::next(end);
  return static_cast<std::size_t>(end - bytes.begin());
}

}  // namespace animkiln::importers
