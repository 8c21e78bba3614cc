#include "importers/definitions/text.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "importers/text/encoding.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' ||
         c == '+' || c == '-' || c == '_';
}

void unify_line_ends(std::string& source) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < source.size(); ++at) {
    if (source[at] == '\r' && source[at + 1] == '\n') continue;
    source[kept++] = source[at] == '\r' ? '\n' : source[at];
  }
  source.resize(kept);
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
std::size_t comment_end(std::string_view source, std::size_t start) {
  if (source.substr(start, 2) == "//") return std::min(source.find('\n', start), source.size());
  if (source.substr(start, 2) != "/*") return start;
  const std::size_t close = source.find("*/", start + 2);
  return close == nowhere ? nowhere : close + 2;
}

/// One space for each character, so that columns stay.
void append_blanked(std::string& source, std::string_view comment) {
  for (const char c : comment) {
    if (!is_continuation(c)) source += c == '\n' ? c : ' ';
  }
}

}  // namespace

void TextCursor::move_to(std::string_view source, std::size_t offset) {
  if (offset < offset_) *this = {};
  for (; offset_ < std::min(offset, source.size()); ++offset_) {
    if (source[offset_] == '\n') {
      ++line;
      column = 1;
    } else if (!is_continuation(source[offset_])) {
      ++column;
    }
  }
}

std::size_t token_end(std::string_view source, std::size_t start) {
  std::size_t at = start + 1;
  if (source[start] == '"') {
    while (at < source.size() && source[at] != '"' && source[at] != '\n')
      at += source[at] == '\\' ? 2 : 1;
    return std::min(at + 1, source.size());
  }
  const auto goes_on = is_word_character(source[start]) ? is_word_character : is_continuation;
  while (at < source.size() && goes_on(source[at])) ++at;
  return at;
}

std::optional<std::string> decode_text(const std::string& file, std::string bytes, Report& report) {
  std::string source = decode_file(std::move(bytes));
  unify_line_ends(source);
  const std::size_t invalid = std::min(find_invalid_utf8(source), source.find('\0'));
  if (invalid == nowhere) return source;
  TextCursor cursor;
  cursor.move_to(source, invalid);
  report.error("bad-encoding", cursor.place(file), "the file is not UTF-8 or UTF-16 here",
               "Save the file as UTF-8.");
  return std::nullopt;
}

bool make_strict(const std::string& file, std::string& source, Report& report) {
  std::string strict;
  strict.reserve(source.size());
  TextCursor cursor;
  std::size_t comma = nowhere;  // In `strict`, if the last token was a comma after a value.
  char previous = '[';
  for (std::size_t at = 0, end = 0; at < source.size() && !report.full(); at = end) {
    end = comment_end(source, at);
    if (end == nowhere) {
      cursor.move_to(source, at);
      report.error("syntax", cursor.place(file), "this comment never ends", "Close it with */.");
      return false;
    }
    if (end > at) {
      append_blanked(strict, std::string_view(source).substr(at, end - at));
      continue;
    }
    end = token_end(source, at);
    const std::string_view token = std::string_view(source).substr(at, end - at);
    const char first = token[0];
    if (first != ' ' && first != '\t' && first != '\n') {
      if ((first == ']' || first == '}') && comma != nowhere) strict[comma] = ' ';
      comma = first == ',' && previous != '[' && previous != '{' ? strict.size() : nowhere;
      previous = first;
    }
    if (token.size() > 2 && first != '"' && is_not_finite(token)) {
      cursor.move_to(source, at);
      report.error("not-finite", cursor.place(file),
                   std::string(token.substr(0, 24)) + " is not a finite number",
                   "Write an ordinary number.");
      strict.append(1, '1').append(token.size() - 1, ' ');
    } else {
      strict += token;
    }
  }
  source = std::move(strict);
  return !report.full();
}

}  // namespace animkiln::importers::definitions
