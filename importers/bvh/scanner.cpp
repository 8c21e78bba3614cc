#include "importers/bvh/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "importers/diagnostics/diagnostics.h"
#include "importers/io/number.h"

namespace animkiln::importers::bvh {
namespace {

/// Control characters count, since old tools end a file with Ctrl-Z or zeros.
bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_sign(char c) { return c == '{' || c == '}' || c == ':'; }

bool is_keyword(std::string_view word, std::string_view keyword) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(word, keyword, {}, lower, lower);
}

}  // namespace

void Scanner::skip_spaces() {
  for (; at_ < source_.size() && is_space(source_[at_]); ++at_) {
    if (!is_line_end(source_[at_]) || source_.substr(at_, 2) == "\r\n") continue;
    ++line_;
    line_start_ = at_ + 1;
  }
  word_start_ = at_;
}

std::string_view Scanner::peek() {
  skip_spaces();
  while (source_.substr(at_).starts_with('#') || source_.substr(at_).starts_with("//")) {
    while (at_ < source_.size() && !is_line_end(source_[at_])) ++at_;
    skip_spaces();
  }
  std::size_t end = at_;
  while (end < source_.size() && !is_space(source_[end]) && !is_sign(source_[end])) ++end;
  return source_.substr(at_, std::max<std::size_t>(end - at_, 1));
}

std::string_view Scanner::take() {
  const std::string_view word = peek();
  at_ += word.size();
  return word;
}

bool Scanner::accept(std::string_view keyword) {
  if (!is_keyword(peek(), keyword)) return false;
  at_ += keyword.size();
  return true;
}

void Scanner::expect(std::string_view keyword) {
  if (!accept(keyword)) refuse_word(fmt::format("\"{}\"", keyword));
}

double Scanner::number() {
  const std::string_view word = peek();
  const std::optional<double> value = parse_number(word);
  if (!value) refuse_word("a number");
  if (!(std::abs(*value) <= FLT_MAX)) {
    refuse("not-finite", place(), fmt::format("{} is not a finite number", word.substr(0, 40)),
           "Fix the value, or export the file again.");
  }
  at_ += word.size();
  return *value;
}

/// Any other brace is part of a name, such as `arm{L}`.
bool Scanner::opens_block(std::size_t at) const {
  return source_[at] == '{' &&
         (at == at_ || is_space(source_[at - 1]) || at + 1 == source_.size() ||
          is_space(source_[at + 1]) || is_keyword(source_.substr(at + 1, 6), "OFFSET"));
}

std::string_view Scanner::name() {
  skip_spaces();
  std::size_t end = at_;
  while (end < source_.size() && !is_line_end(source_[end]) && !opens_block(end)) ++end;
  while (end > at_ && is_space(source_[end - 1])) --end;
  at_ = end;
  return source_.substr(word_start_, end - word_start_);
}

Place Scanner::place() const {
  return {std::string(file_), line_, static_cast<int>(word_start_ - line_start_) + 1};
}

void Scanner::refuse_word(std::string_view expected) {
  const std::string_view word = peek();
  if (word.empty()) {
    refuse("damaged-file", place(), fmt::format("the file ends where {} should be", expected),
           "It was cut short: copy or export it again.");
  }
  std::string shown(word.substr(0, 40));
  std::ranges::replace_if(shown, [](char c) { return static_cast<unsigned char>(c) > '~'; }, '?');
  refuse("damaged-file", place(), fmt::format("expected {}, but found \"{}\"", expected, shown),
         "Fix the line, or export the file again.");
}

}  // namespace animkiln::importers::bvh
