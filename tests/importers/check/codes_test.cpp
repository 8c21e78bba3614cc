#include <doctest/doctest.h>

#include <set>
#include <string>

#include "importers/diagnostics/codes.h"
#include "importers/io/input_files.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using Codes = std::set<std::string>;

/// Adds each word of small letters and hyphens that stands between `before` and `after`.
void collect(const std::string& text, const std::string& before, const std::string& after,
             Codes& codes) {
  for (std::size_t at = text.find(before); at != text.npos; at = text.find(before, at + 1)) {
    const std::size_t start = at + before.size();
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", start);
    if (end != text.npos && end > start && text.compare(end, after.size(), after) == 0) {
      codes.insert(text.substr(start, end - start));
    }
  }
}

/// A code is the first argument of a function with one of a few names.
Codes codes_in_source() {
  Codes codes;
  for (const char* pattern : {"importers/**/*.cpp", "importers/**/*.h", "cli/**/*.cpp"}) {
    for (const std::string& path : importers::InputFiles().expand(source_path(pattern))) {
      std::string text = read_file(path);
      std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\r'; });
      for (const std::string function : {"error", "warning", "warn", "refuse", "fail"}) {
        collect(text, function + "(\"", "\",", codes);
      }
    }
  }
  return codes;
}

/// The codes that `others` lacks, quoted as the list in the source has them.
std::string not_in(const Codes& others, const Codes& codes) {
  std::string missing;
  for (const std::string& code : codes) {
    if (!others.contains(code)) missing += '"' + code + "\", ";
  }
  return missing;
}

void check_lists_the_source(const std::string& file, const Codes& listed) {
  const Codes used = codes_in_source();
  CHECK(used.contains("unknown-key"));
  const std::string missing = not_in(listed, used), unused = not_in(used, listed);
  CHECK_MESSAGE(missing.empty(), doctest::String((file + " lacks " + missing).c_str()));
  CHECK_MESSAGE(unused.empty(),
                doctest::String((file + " has " + unused + "which nothing reports").c_str()));
}

TEST_CASE("diagnostics: the manual lists every code in the source, and no other") {
  Codes listed;
  collect(read_file(source_path("docs/diagnostics.md")), "\n| `", "` |", listed);
  check_lists_the_source("docs/diagnostics.md", listed);
}

TEST_CASE("diagnostics: the list of codes has every code in the source, and no other") {
  Codes listed;
  for (const std::string_view code : importers::diagnostic_codes()) {
    CHECK_MESSAGE(listed.emplace(code).second, "listed twice: ", code);
  }
  check_lists_the_source("importers/diagnostics/codes.cpp", listed);
}

}  // namespace
}  // namespace animkiln::test
