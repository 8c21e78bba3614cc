#include <animkiln/bake.h>
#include <doctest/doctest.h>

#include <algorithm>

#include "importers/io/input_files.h"
#include "tests/cli/program.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

std::vector<std::string> source_files(std::string_view pattern) {
  return importers::InputFiles().expand(source_path(pattern));
}

std::vector<std::string> words_after(const std::string& text, const std::string& mark) {
  std::vector<std::string> words;
  for (std::size_t at = text.find(mark); at != text.npos; at = text.find(mark, at + 1)) {
    const std::size_t start = at + mark.size();
    words.push_back(text.substr(start, text.find_first_of(" ,\n", start) - start));
  }
  std::erase(words, "");
  return words;
}

}  // namespace

TEST_CASE("docs: every JSON example bakes without a warning") {
  const ScratchFolder folder;
  folder.write("hero.glb", read_file(source_path("samples/assets/hero.glb")));
  folder.write("hero.json", read_file(source_path("samples/assets/hero.json")));
  std::vector<std::string> pages = source_files("docs/*.md");
  pages.push_back(source_path("README.md"));

  constexpr std::string_view fence = "```json\n";
  int examples = 0;
  for (const std::string& page : pages) {
    const std::string text = read_file(page);
    for (std::size_t at = text.find(fence); at != text.npos;
         at = text.find(fence, at), ++examples) {
      at += fence.size();
      // With these lines in front, a diagnostic gives the line of the page.
      const std::string above(std::count(text.data(), text.data() + at, '\n'), '\n');
      const std::string example = above + text.substr(at, text.find("```", at) - at);
      const BakeResult result =
          bake({.inputs = {folder.write("example.json", example)}, .cache = folder.path("cache")});
      for (const Diagnostic& problem : result.diagnostics)
        FAIL_CHECK(page, ": ", to_string(problem));
      CHECK(result.bundle);
    }
  }
  CHECK(examples > 0);
}

TEST_CASE("docs: every command has an example in its help, and all its options in the manual") {
  const std::string manual = read_file(source_path("docs/commands.md"));
  const std::string help = run_animkiln({"--help"}).out;
  const std::size_t list =
      help.find("ommands:") != help.npos ? help.find("ommands:") : help.find("OMMANDS:");
  const auto commands = words_after(help.substr(list, help.find("Example") - list), "\n  ");
  CHECK(commands.size() >= 5);
  for (const std::string& command : commands) {
    CAPTURE(command);
    const std::string usage = run_animkiln({command, "--help"}).out;
    CHECK(contains(usage.substr(usage.find("Example")), "animkiln " + command));
    CHECK(contains(manual, "## " + command));
    for (const std::string& option : words_after(usage.substr(0, usage.find("Example")), "--")) {
      CHECK_MESSAGE(contains(manual, "--" + option), "--", option);
    }
  }
}

TEST_CASE("docs: the umbrella header includes every C++ header of the runtime") {
  const std::string umbrella = read_file(source_path("runtime/include/animkiln/animkiln.h"));
  const std::vector<std::string> headers = source_files("runtime/include/animkiln/*.h");
  CHECK(headers.size() > 1);
  for (const std::string& header : headers) {
    const std::string name = importers::path_stem(header);
    CHECK_MESSAGE(
        (name == "animkiln" || name == "c_api" || contains(umbrella, "<animkiln/" + name + ".h>")),
        name);
  }
}

}  // namespace animkiln::test
