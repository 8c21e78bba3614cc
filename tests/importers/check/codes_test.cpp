#include <doctest/doctest.h>

#include <set>
#include <string>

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

TEST_CASE("diagnostics: the manual lists every code in the source, and no other") {
  Codes listed;
  collect(read_file(source_path("docs/diagnostics.md")), "\n| `", "` |", listed);
  const Codes used = codes_in_source();
  CHECK(used.contains("unknown-key"));
  for (const std::string& code : used) {
    CHECK_MESSAGE(listed.contains(code), "docs/diagnostics.md needs a row for ",
                  doctest::String(code.c_str()));
  }
  for (const std::string& code : listed) {
    CHECK_MESSAGE(used.contains(code), "nothing reports ", doctest::String(code.c_str()));
  }
}

}  // namespace
}  // namespace animkiln::test
