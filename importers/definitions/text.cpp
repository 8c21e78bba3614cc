#include "importers/definitions/text.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

namespace animkiln::importers::definitions {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' ||
         c == '+' || c == '-' || c == '_';
}

bool is_surrogate(std::uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  const int more = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(leads[more] | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// A broken pair or a last odd byte comes out as invalid UTF-8, for the check of that to place.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

/// The length of the character at `at`, or 0 if it is not UTF-8 text.
std::size_t character_length(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return lead == 0 ? 0 : 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || at + length > text.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if (!continues_character(text[at + i])) return 0;
    code = code << 6 | (static_cast<unsigned char>(text[at + i]) & 0x3FU);
  }
  constexpr std::uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && !is_surrogate(code) ? length : 0;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

bool is_not_finite(std::string_view token) {
  if (token.starts_with('-') || token.starts_with('+')) token.remove_prefix(1);
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    if (token == word) return true;
  }
  const std::size_t exponent = token.find_first_of("eE");
  if (exponent == nowhere ? token.size() < 300 : token.substr(exponent + 1).starts_with('-')) {
    return false;
  }
  double value = 0;
  return std::from_chars(token.data(), token.data() + token.size(), value).ec ==
         std::errc::result_out_of_range;
}

/// `nowhere` for a comment that never ends, and `start` if none starts there.
std::size_t comment_end(std::string_view text, std::size_t start) {
  if (text.substr(start, 2) == "//") return std::min(text.find('\n', start), text.size());
  if (text.substr(start, 2) != "/*") return start;
  const std::size_t close = text.find("*/", start + 2);
  return close == nowhere ? nowhere : close + 2;
}

/// One space for each character, so that columns stay.
void append_blanked(std::string& text, std::string_view comment) {
  for (const char c : comment) {
    if (!continues_character(c)) text += c == '\n' ? c : ' ';
  }
}

}  // namespace

void TextCursor::move_to(std::string_view text, std::size_t offset) {
  if (offset < offset_) *this = {};
  for (; offset_ < std::min(offset, text.size()); ++offset_) {
    if (text[offset_] == '\n') {
      ++line;
      column = 1;
    } else if (!continues_character(text[offset_])) {
      ++column;
    }
  }
}

std::size_t token_end(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  if (text[start] == '"') {
    while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
  }
  const auto goes_on = is_word_character(text[start]) ? is_word_character : continues_character;
  while (at < text.size() && goes_on(text[at])) ++at;
  return at;
}

std::optional<std::string> decode_text(const std::string& file, std::string bytes, Report& report) {
  // JSON starts with an ASCII character, so UTF-16 without a mark shows by its zero byte.
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == 0);
  std::string text = big_endian || little_endian ? from_utf16(bytes, big_endian) : std::move(bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  unify_line_ends(text);

  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = character_length(text, at);
    if (length == 0) {
      TextCursor cursor;
      cursor.move_to(text, at);
      report.error("bad-encoding", cursor.place(file), "the text here is not UTF-8 or UTF-16",
                   "Save the file as UTF-8.");
      return std::nullopt;
    }
    at += length;
  }
  return text;
}

bool make_strict(const std::string& file, std::string& text, Report& report) {
  std::string strict;
  strict.reserve(text.size());
  TextCursor cursor;
  std::size_t comma = nowhere;  // In `strict`, if the last token was a comma after a value.
  char previous = '[';
  for (std::size_t at = 0, end = 0; at < text.size() && !report.full(); at = end) {
    end = comment_end(text, at);
    if (end == nowhere) {
      cursor.move_to(text, at);
      report.error("syntax", cursor.place(file), "this comment never ends", "Close it with */.");
      return false;
    }
    if (end > at) {
      append_blanked(strict, std::string_view(text).substr(at, end - at));
      continue;
    }
    end = token_end(text, at);
    const std::string_view token = std::string_view(text).substr(at, end - at);
    const char first = token[0];
    if (first != ' ' && first != '\t' && first != '\n') {
      if ((first == ']' || first == '}') && comma != nowhere) strict[comma] = ' ';
      comma = first == ',' && previous != '[' && previous != '{' ? strict.size() : nowhere;
      previous = first;
    }
    if (token.size() > 2 && first != '"' && is_not_finite(token)) {
      cursor.move_to(text, at);
      report.error("not-finite", cursor.place(file),
                   std::string(token.substr(0, 24)) + " is not a finite number",
                   "Write an ordinary number.");
      strict.append(1, '1').append(token.size() - 1, ' ');
    } else {
      strict += token;
    }
  }
  text = std::move(strict);
  return !report.full();
}

}  // namespace animkiln::importers::definitions
