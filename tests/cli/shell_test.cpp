#include <doctest/doctest.h>

#include <limits>

#include "cli/shell/json_writer.h"
#include "cli/shell/text.h"
#include "tests/cli/program.h"

namespace animkiln::test {

using namespace cli;

TEST_CASE("json writer: commas, nesting and pieces") {
  JsonWriter json;
  json.begin_object().field("a", 1).key("b").begin_array().value(true);
  CHECK(json.take() == R"({"a":1,"b":[true)");
  json.null().value(Vec2{1, 2}).begin_object().end_object().end_array().end_object().end_line();
  CHECK(json.value("next").take() == ",null,[1,2],{}]}\n\"next\"");
}

TEST_CASE("json writer: numbers read back as they were") {
  JsonWriter json;
  json.value(0.1F).value(0.1 + 0.2).value(-0.0).value(std::numeric_limits<float>::infinity());
  CHECK(json.take() == "0.1,0.30000000000000004,0,null");
}

TEST_CASE("json writer: any bytes make a valid string") {
  CHECK(JsonWriter().value("é\"\\\n\xff").take() == R"("é\"\\\u000a\ufffd")");
}

TEST_CASE("text: a name cannot steer a terminal") {
  CHECK(printable("glissé 滑") == "glissé 滑");
  CHECK(printable("a\x1b[2J\n") == "a\\x1b[2J\\x0a");
  CHECK(printable("\xc2\x9b") == "\\xc2\\x9b");
  CHECK(printable("\xed\xa0\x80\xe0\x80\xe6") == "\\xed\\xa0\\x80\\xe0\\x80\\xe6");
}

TEST_CASE("text: a table lines up by characters") {
  CHECK(format_table({{"é", "1"}, {"abc", "22"}, {"x"}}, "lr") == "é     1\nabc  22\nx\n");
}

TEST_CASE("command line: help is data, and bad usage has status 2") {
  const Run help = run_animkiln({"--help"});
  CHECK(help.status == 0);
  CHECK(contains(help.out, "Example"));
  CHECK(run_animkiln({"--version"}).out.starts_with("animkiln 1."));
  for (const Run& run : {run_animkiln({}), run_animkiln({"--nope"}), run_animkiln({"bkae"})}) {
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK(!run.err.empty());
  }
}

}  // namespace animkiln::test
