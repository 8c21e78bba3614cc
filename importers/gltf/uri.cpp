#include "importers/gltf/uri.h"

#include <array>
#include <charconv>
#include <cstdint>

namespace animkiln::importers::gltf {
namespace {

/// Replaces each `prefix` that two hex digits follow with their byte.
std::string decode_hex_escapes(std::string_view encoded, std::string_view prefix) {
  std::string result;
  for (std::size_t at = 0; (at = encoded.find(prefix)) != encoded.npos;) {
    result += encoded.substr(0, at);
    encoded.remove_prefix(at + prefix.size());
    unsigned char byte = 0;
    const char* digits = encoded.data();
    if (encoded.size() >= 2 && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      result += static_cast<char>(byte);
      encoded.remove_prefix(2);
    } else {
      result += prefix;
    }
  }
  return result += encoded;
}

constexpr std::uint8_t not_base64 = 0xFF;
constexpr auto base64_values = [] {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  values.fill(not_base64);
  for (std::uint8_t value = 0; value < 64; ++value) values[digits[value]] = value;
  return values;
}();

std::optional<std::string> decode_base64(std::string_view encoded) {
  std::string bytes;
  bytes.reserve(encoded.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (std::size_t at = 0; at < encoded.size() && encoded[at] != '='; ++at) {
    // JSON writers escape slashes, and some encoders wrap their lines.
    if (encoded[at] == '\\') {
      ++at;
      if (at == encoded.size() || encoded[at] == 'n' || encoded[at] == 'r') continue;
    }
    const std::uint8_t value = base64_values[static_cast<unsigned char>(encoded[at])];
    if (value == not_base64) return std::nullopt;
    bits = (bits << 6 | value) & 0xFFFF;
    bit_count += 6;
    if (bit_count >= 8) bytes += static_cast<char>(bits >> (bit_count -= 8));
  }
  return bytes;
}

}  // namespace

std::string decode_percents(std::string_view encoded) { return decode_hex_escapes(encoded, "%"); }

std::optional<std::string> decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == uri.npos) return std::nullopt;
  std::string_view content = uri.substr(comma + 1);
  std::string unescaped;
  if (content.find('%') != uri.npos || content.find("\\u00") != uri.npos) {
    content = unescaped = decode_percents(decode_hex_escapes(content, "\\u00"));
  }
  if (uri.substr(0, comma).ends_with(";base64")) return decode_base64(content);
  return std::string(content);
}

}  // namespace animkiln::importers::gltf
