#include "cli/shell/json_writer.h"

#include <charconv>
#include <utility>

#include "importers/text/encoding.h"

namespace animkiln::cli {
namespace {

template <class Number>
std::string_view shortest(Number number, char (&buffer)[32]) {
  if (!std::isfinite(number)) return "null";
  if (number == 0) return "0";
  return {buffer, std::to_chars(std::begin(buffer), std::end(buffer), number).ptr};
}

void append_escaped(std::string& json, std::string_view string) {
  constexpr std::string_view digits = "0123456789abcdef";
  while (!string.empty()) {
    const auto first = static_cast<unsigned char>(string[0]);
    const std::size_t length = importers::character_length(string);
    if (length == 0) {
      json += "\\ufffd";
    } else if (first < 0x20 || first == 0x7f) {
      json.append("\\u00").append({digits[first >> 4], digits[first & 15]});
    } else {
      if (first == '"' || first == '\\') json += '\\';
      json += string.substr(0, length);
    }
    string.remove_prefix(length > 0 ? length : 1);
  }
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  json_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::end_line() {
  json_ += '\n';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(float number) {
  char buffer[32];
  return literal(shortest(number, buffer));
}

JsonWriter& JsonWriter::value(double number) {
  char buffer[32];
  return literal(shortest(number, buffer));
}

JsonWriter& JsonWriter::value(std::string_view string) {
  open('"');
  append_escaped(json_, string);
  return close('"');
}

JsonWriter& JsonWriter::value(const Transform& transform) {
  return begin_object().fields(transform).end_object();
}

JsonWriter& JsonWriter::fields(const Transform& transform) {
  field("position", transform.position).field("rotation", transform.rotation);
  return field("scale", transform.scale);
}

std::string JsonWriter::take() { return std::exchange(json_, {}); }

JsonWriter& JsonWriter::literal(std::string_view string) {
  if (std::exchange(after_value_, true)) json_ += ',';
  json_ += string;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  if (std::exchange(after_value_, false)) json_ += ',';
  json_ += bracket;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  json_ += bracket;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::array(std::initializer_list<float> numbers) {
  begin_array();
  for (const float number : numbers) value(number);
  return end_array();
}

}  // namespace animkiln::cli
