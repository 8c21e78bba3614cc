#include <animkiln/curve.h>
#include <animkiln/flipbook.h>
#include <animkiln/property_clip.h>

#include <algorithm>
#include <ostream>

#include "tests/importers/definitions/read_definitions.h"

namespace animkiln::test {
namespace {

using doctest::Contains;

constexpr std::u16string_view clean_utf16 =
    u"{\"flipbooks\": {\"pièce 🪙\": {\"columns\": 2, \"loop\": \"ping_pong\"}}}";
const std::string clean = R"({"flipbooks": {"pièce 🪙": {"columns": 2, "loop": "ping_pong"}}})";

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

std::string places(std::string_view text) { return ReadDefinitions(text).places(); }

}  // namespace

TEST_CASE("definitions: files as people save them read as the clean one does") {
  const std::uint64_t expected =
      ReadDefinitions(clean).get<Flipbook>("pièce 🪙").bundle().content_hash();
  for (
      const std::string& text : std::vector<std::string>{
          "\xEF\xBB\xBF" + clean,
          "\xFF\xFE" + utf16(clean_utf16, false),
          "\xFE\xFF" + utf16(clean_utf16, true),
          utf16(clean_utf16, false),
          utf16(clean_utf16, true),
          "// a \"note\r\n/* , ] */" + clean + "\r// the end",
          R"({"flipbooks": {"pièce 🪙": {"frames": [0, 1, /**/ ], "columns": 2.0, "loop": "PingPong",},},})",
          R"({"$schema": "a//b", "version": 1, "Flip-Books": {"pi\u00e8ce \ud83e\ude99":
               {"COLUMNS": 2, "rows": null, "Loop": "ping-pong"}}})",
      }) {
    CAPTURE(text);
    const ReadDefinitions read(text);
    CHECK(read.places() == "");
    CHECK(read.get<Flipbook>("pièce 🪙").bundle().content_hash() == expected);
  }
}

TEST_CASE("definitions: every mistake is reported at once, in order, with line and column") {
  const ReadDefinitions read(R"({"flipbooks": {"é": {"colums": 2, "rows": 0, "fps": "x"}},
/* ü */ "clips": {"c": {"loop": "lop", "events": [{"time": 1}, {"time": NaN, "nmae": "a"}],
  "tracks": [{"target": "a", "curve": "fad"}], "length": 1, "length": 2, "Loop": true}},
"curves": {"fade": {"keys": []}}})");
  CHECK(read.places() ==
        "2:73 not-finite, 3:61 repeated-key, 1:22 unknown-key, 1:43 out-of-range, 1:53 wrong-type, "
        "2:33 unknown-word, 2:51 missing-key, 2:78 unknown-key, 3:39 unknown-name, 3:74 "
        "repeated-key");
  for (const char* nearest : {"\"columns\"?", "\"loop\"?", "\"name\"?", "\"fade\"?"}) {
    CHECK(read.messages() == Contains(nearest));
  }
  CHECK_FALSE(read.bundle);
}

TEST_CASE("definitions: broken text is placed at its token, with the likely cause") {
  struct Case {
    const char* text;
    const char* place;
    const char* cause;
  };
  for (const auto& [text, place, cause] : std::vector<Case>{
           {"{\"clips\": {}\r\n \"curves\": {}}", "2:2 syntax", "A comma or a } is missing"},
           {"{\"clips\" {}}", "1:10 syntax", "colon"},
           {"{\"include\": [,]}", "1:14 syntax", "A value belongs"},
           {"{\"a\": 1,, \"b\": 2}", "1:9 syntax", "A key"},
           {"{clips: {}}", "1:2 syntax", "double quotes"},
           {"{\"a\": \"b\n}", "1:7 syntax", "not closed"},
           {"{\"a\": \"c:\\models\"}", "1:7 syntax", "backslash"},
           {"{\"a\": \"\\ud800\"}", "1:7 syntax", "not Unicode"},
           {"{\"a\": 1.}", "1:7 syntax", "number"},
           {"{\n\"a\": [1", "2:8 syntax", "list that starts on line 2"},
           {"{}}", "1:3 syntax", "after the end"},
           {"{} /* x", "1:4 syntax", "never ends"},
           {"// x", "1:5 syntax", "no JSON"},
           {"[]", "1:1 wrong-type", "the file must be an object"},
           {"{\n\"caf\xE9\": 1}", "2:5 bad-encoding", "UTF-8"},
           {"{\"\xC0\xAF\": 1}", "1:3 bad-encoding", "UTF-8"},
           {"{\"curves\": {\"c\": [{\"time\": 0, \"value\": -1e999}]}}", "1:40 not-finite",
            "-1e999"},
           {"{\"curves\": {\"c\": [{\"time\": 0, \"value\": 1e39}]}}", "1:40 out-of-range",
            "1e+39"},
           {"{\"version\": 2, \"new\": 1}", "1:13 unsupported-version", "reads version 1"},
           {"{\"include\": \"a\\new.json\"}", "1:13 bad-path", "backslash"},
           {"{\"clips\": {\"\": {}}}", "1:12 bad-name", "empty"},
       }) {
    const ReadDefinitions read(text);
    CHECK(read.places() == place);
    CHECK(read.messages() == Contains(cause));
  }
}

TEST_CASE("definitions: includes are relative, take backslashes and globs, and are read once") {
  const ScratchFolder folder;
  folder.write("parts/left.json", R"({"include": ["../base.json", "*.json"], "clips": {"l": {}}})");
  folder.write("right.json",
               R"({"include": "./base.json", "models": {"m": {"file": "art\\m.glb"}}})");
  folder.write("base.json", R"({"clips": {"b": {"tracks": [{"target": "x", "curve": "c"}]}}})");
  const ReadDefinitions read(
      folder, R"({"include": ["parts\\*.json", "right.json"], "curves": {"c": {"keys": []}}})");
  CHECK(read.get<PropertyClip>("b").track_count() == 1);
  CHECK(read.get<PropertyClip>("l").track_count() == 0);
  CHECK(read.requests.at(0).file.value == folder.path("art/m.glb"));
}

TEST_CASE("definitions: files that one glob matches may each use that glob") {
  const ScratchFolder folder;
  folder.write("other.json", R"({"include": "*.json", "clips": {"c": {}}})");
  CHECK(ReadDefinitions(folder, R"({"include": "*.json"})").places() == "");
}

TEST_CASE("definitions: a cycle is named, and a lost file causes no further errors") {
  const ScratchFolder folder;
  folder.write("other.json", "{\n\"include\": [\"main.json\"]}");
  const ReadDefinitions cycle(folder, R"({"include": ["other.json"]})");
  CHECK(cycle.places() == "2:13 cycle");
  CHECK(cycle.diagnostics[0].place.file == folder.path("other.json"));

  const ReadDefinitions lost(
      R"({"include": ["gone.json"], "clips": {"c": {"tracks": [{"target": "x", "curve": "in_gone"}]}}})");
  CHECK(lost.diagnostics.size() == 1);
  CHECK(lost.messages() == Contains("main.json:1:14"));
  CHECK(lost.messages() == Contains("gone.json"));
}

TEST_CASE("definitions: what plays shares one namespace, and a model's clip hides a name") {
  CHECK(places(R"({"clips": {"a": {}}, "flipbooks": {"a": {}}})") == "1:36 name-clash");
  CHECK(places(R"({"clips": {"a": {}, "A": {}}, "curves": {"a": []}})") == "");

  const ReadDefinitions hidden(R"({"clips": {"walk": {}}})",
                               {{.name = "hero", .clips = {{"walk"}}}});
  CHECK(hidden.places() == "1:12 hidden-name");
  CHECK(hidden.bundle);
}

TEST_CASE("definitions: past a limit it refuses quickly") {
  const auto nested = [](std::size_t depth) {
    return "{\"x\":" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}";
  };
  CHECK(places(nested(64)) == "1:2 unknown-key");
  CHECK(places(nested(65)) == "1:69 limit");
  CHECK(places(nested(500'000)) == "1:69 limit");
  CHECK(ReadDefinitions("{}" + std::string(64 << 20, ' ')).messages() == Contains("64 MiB"));

  std::string mistakes = R"({"flipbooks": {"f": {"frames": [)";
  for (int i = 0; i < 100'000; ++i) mistakes += "9,";
  CHECK(ReadDefinitions(mistakes + "]}}}").diagnostics.size() == 1000);

  std::string items = R"({"include": [)";
  for (int i = 0; i <= 10'000; ++i) items += "0,";
  CHECK(ReadDefinitions(items + "]}").messages() == Contains("10000 includes"));
  for (int i = 0; i < 2'000'000; ++i) items += "0,";
  CHECK(ReadDefinitions(items + "]}").messages() == Contains("2000000 items"));
  std::string entries = R"({"clips": {)";
  for (int i = 0; i <= 200'000; ++i) entries += '"' + std::to_string(i) + "\": {},";
  CHECK(places(entries + "}}") == "1:11 limit");

  const ScratchFolder folder;
  for (int i = 0; i < 70; ++i) {
    folder.write(std::to_string(i), "{\"include\": \"" + std::to_string(i + 1) + "\"}");
  }
  CHECK(ReadDefinitions(folder, R"({"include": "0"})").places() == "1:13 limit");
}

TEST_CASE("definitions: 100,000 keys and 10,000 clips bake, but not the keys in every clip") {
  std::string curve = R"({"curves": {"short": [{"time": 1, "value": 2}], "long": [)";
  for (int i = 100'000; i > 0; --i) {
    curve += "{\"time\": " + std::to_string(i) + ", \"value\": " + std::to_string(2 * i) + "},";
  }
  const auto with_clips = [&](const std::string& used) {
    std::string text = curve + R"(]}, "clips": {)";
    for (int i = 0; i < 10'000; ++i) {
      text += "\"" + std::to_string(i) + R"(": {"tracks": [{"target": "x", "curve": ")" + used +
              "\"}]},";
    }
    return text + "}}";
  };
  const ReadDefinitions read(with_clips("short"));
  CHECK(read.get<Curve>("long").sample<float>(77'777.5) == 155'555);
  CHECK(read.get<PropertyClip>("9999").duration() == 1);
  CHECK(places(with_clips("long")).ends_with(" limit"));
}

TEST_CASE("definitions: no cut or changed byte crashes it, and an error has a place") {
  const std::string text = R"({"curves": {"c": {"keys": [{"time": 0, "value": "#ff0000", "ease":
    [0, 1, 1, 0]}]}}, /* é */ "clips": {"a": {"tracks": [{"target": "sprite.tint", "curve": "c"},]}}})";
  const ScratchFolder folder;
  const auto check = [&](const std::string& damaged) {
    const ReadDefinitions read(folder, damaged);
    CAPTURE(damaged);
    CHECK((read.bundle || read.diagnostics.at(0).place.line > 0));
  };
  for (std::size_t place = 1; place < text.size(); ++place) {
    check(text.substr(0, place));
    for (const char byte : {'"', '\\', ']', '/', '1', '\0'}) {
      check(text.substr(0, place) + byte + text.substr(place + 1));
    }
  }
}

TEST_CASE("definitions: a few bytes cannot expand to fill the memory") {
  const auto refused = [](const std::string& section, int entries, const std::string& entry) {
    std::string text = "{\"" + section + "\": {";
    for (int i = 0; i < entries; ++i) text += '"' + std::to_string(i) + "\": " + entry + ",";
    return places(text + "}}").ends_with(" limit");
  };
  CHECK(!refused("scenes", 1, R"({"entities": [{"name": "e", "count": 100000}]})"));
  CHECK(refused("scenes", 3, R"({"entities": [{"name": "e", "count": 100000}]})"));
  CHECK(
      refused("scenes", 1,
              R"({"entities": [{"count": 10000, "name": ")" + std::string(100'000, 'e') + "\"}]}"));
  CHECK(refused("flipbooks", 600, R"({"columns": 1024, "rows": 1024})"));

  // Lists of four, which the limit on items leaves out: 1,365 steps a sequence.
  std::string steps = R"({"wait": 0})";
  for (int depth = 0; depth < 5; ++depth) {
    std::string list = "[";
    for (int i = 0; i < 4; ++i) list += steps + ',';
    steps = list + ']';
  }
  CHECK(refused("sequences", 400, R"({"steps": [)" + steps + "]}"));
}

}  // namespace animkiln::test
