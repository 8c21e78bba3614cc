#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "importers/definitions/report.h"

// From the bytes that an editor saved to strict JSON, with every token at its old line and column.
namespace animkiln::importers::definitions {

/// Counts lines and columns. Asking for offsets in rising order reads the source once.
class TextCursor {
 public:
  void move_to(std::string_view source, std::size_t offset);
  Place place(const std::string& file) const { return {file, line, column}; }

  int line = 1;
  int column = 1;

 private:
  std::size_t offset_ = 0;
};

/// UTF-8 without a byte-order mark and with `\n` line ends, from UTF-8 or UTF-16.
std::optional<std::string> decode_text(const std::string& file, std::string bytes, Report& report);

/// Turns comments and trailing commas into spaces. Reports each number that is not finite, and puts
/// a 1, which most fields take, in its place. False if a comment never ends.
bool make_strict(const std::string& file, std::string& source, Report& report);

/// The end of the string, number, word or single sign that starts at `start`.
std::size_t token_end(std::string_view source, std::size_t start);

}  // namespace animkiln::importers::definitions
