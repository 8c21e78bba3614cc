#include "cli/shell/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "importers/text/encoding.h"

namespace animkiln::cli {
namespace {

// The ASCII controls, and the second set from U+0080 to U+009F.
bool is_control(std::string_view character) {
  const auto first = static_cast<unsigned char>(character[0]);
  if (first == 0xc2) return static_cast<unsigned char>(character[1]) < 0xa0;
  return first < 0x20 || first == 0x7f;
}

std::size_t width_of(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), importers::is_continuation);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, importers::character_length(text));
    if (character.empty() || is_control(character)) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
      text.remove_prefix(1);
    } else {
      safe += character;
      text.remove_prefix(character.size());
    }
  }
  return safe;
}

std::string format_bytes(std::size_t bytes) {
  const double kib = static_cast<double>(bytes) / 1024;
  if (kib < 1) return fmt::format("{} B", bytes);
  return kib < 1024 ? fmt::format("{:.1f} KiB", kib) : fmt::format("{:.2f} MiB", kib / 1024);
}

std::string count_of(std::size_t count, std::string_view noun) {
  const char* ending = count == 1 ? "" : noun.ends_with("sh") ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, ending);
}

std::string progress_bar(std::string_view label, std::size_t done, std::size_t total) {
  constexpr std::size_t width = 30;
  const std::size_t filled = done < total ? width * done / total : width;
  return fmt::format("{} [{}{}] {}/{}", printable(label), std::string(filled, '#'),
                     std::string(width - filled, '-'), done, total);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows,
                         std::string_view alignments, std::string_view indent) {
  std::vector<std::size_t> widths(alignments.size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), width_of(printable(row[column])));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      const std::string padding(widths[column] - width_of(cell), ' ');
      line += alignments[column] == 'r' ? padding + cell : cell + padding;
      line += "  ";
    }
    table.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
  }
  return table;
}

}  // namespace animkiln::cli
