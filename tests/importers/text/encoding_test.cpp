#include "importers/text/encoding.h"

#include <doctest/doctest.h>

#include <ostream>

namespace animkiln::importers {
namespace {

using namespace std::string_literals;

TEST_CASE("encoding: UTF-16 in either order, with or without a mark") {
  // "a", then U+1FA99 as the pair D83E DE99.
  for (const std::string& bytes :
       {"a\0\x3E\xD8\x99\xDE"s, "\0a\xD8\x3E\xDE\x99"s, "\xFF\xFE\x61\0\x3E\xD8\x99\xDE"s,
        "\xFE\xFF\0a\xD8\x3E\xDE\x99"s, "\xEF\xBB\xBF\x61\xF0\x9F\xAA\x99"s}) {
    CHECK(decode_file(bytes) == "a\xF0\x9F\xAA\x99");
  }
  CHECK(decode_file("").empty());
}

TEST_CASE("encoding: damaged UTF-16 is invalid from where the damage is") {
  for (const std::string& bytes :
       {"a\0b\0c"s, "a\0b\0\x3E\xD8"s, "a\0b\0\x3E\xD8x\0"s, "a\0b\0\x99\xDEx\0"s}) {
    CHECK(find_invalid_utf8(decode_file(bytes)) == 2);
  }
}

TEST_CASE("encoding: a name's stray bytes are Latin-1, and its UTF-8 stays") {
  CHECK(decode_name("caf\xE9") == "caf\xC3\xA9");
  CHECK(decode_name("\xC3\xA9\xE9\xC3\xA9") == "\xC3\xA9\xC3\xA9\xC3\xA9");
  CHECK(decode_name("\xC0\xAF") == "\xC3\x80\xC2\xAF");
}

TEST_CASE("encoding: overlong forms, surrogates and cut characters have no length") {
  CHECK(character_length("a\xFF") == 1);
  CHECK(character_length("\xE2\x82\xAC\xE2\x82\xAC") == 3);
  CHECK(character_length("\xF4\x8F\xBF\xBF") == 4);
  for (const char* bad : {"", "\x80", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    CHECK(character_length(bad) == 0);
  }
}

}  // namespace
}  // namespace animkiln::importers
