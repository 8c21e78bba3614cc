#include "importers/fbx/ascii.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "importers/diagnostics/diagnostics.h"
#include "importers/text/encoding.h"

namespace animkiln::importers::fbx {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::size_t header_reach = 4096;

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
bool ends_word(char c) {
  return is_space(c) || c == ',' || c == ':' || c == ';' || c == '{' || c == '}' || c == '"';
}

/// Steps through text, over white space and comments.
struct Cursor {
  std::string_view source;
  std::size_t at = 0;

  explicit Cursor(std::string_view whole)
      : source(whole), at(whole.size() - without_bom(whole).size()) {}

  bool done() {
    while (at < source.size() && (is_space(source[at]) || source[at] == ';')) {
      at = source[at] == ';' ? std::min(source.find_first_of("\r\n", at), source.size()) : at + 1;
    }
    return at == source.size();
  }
  bool sees(char c) { return !done() && source[at] == c; }
  bool takes(char c) {
    const bool seen = sees(c);
    at += seen ? 1 : 0;
    return seen;
  }
  std::string_view word() {
    if (done()) return {};
    const std::size_t start = at;
    while (at < source.size() && !ends_word(source[at])) ++at;
    return source.substr(start, at - start);
  }
  /// Whether a record's name comes next.
  bool sees_name() const {
    Cursor ahead = *this;
    return !ahead.word().empty() && ahead.takes(':');
  }
};

template <class T>
std::optional<T> parse_whole(std::string_view word) {
  T value{};
  const char* end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), word.data() + word.size(), value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_real(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const char* end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), word.data() + word.size(), value);
  if (result.ptr == word.data()) return std::nullopt;
  // Visual C++ once printed `1.#INF` and `1.#IND`.
  if (result.ptr != end) {
    return *result.ptr == '#' ? std::optional(std::numeric_limits<double>::quiet_NaN())
                              : std::nullopt;
  }
  if (result.ec != std::errc::result_out_of_range) return value;
  const bool tiny = word.find("e-") != nowhere || word.find("E-") != nowhere;
  return tiny ? 0 : std::numeric_limits<double>::infinity();
}

class AsciiParser {
 public:
  AsciiParser(Document& document, std::string_view bytes) : document_(document), cursor_(bytes) {}

  Record parse() {
    Record root;
    while (!cursor_.done() && !cursor_.sees('\0')) root.children.push_back(read_record(0));
    return root;
  }

 private:
  [[noreturn]] void refuse_here(const std::string& cause) {
    if (cursor_.done()) document_.refuse_truncated();
    const std::string_view before = cursor_.source.substr(0, cursor_.at);
    const auto line = static_cast<int>(std::count(before.begin(), before.end(), '\n')) + 1;
    const auto column = static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1;
    refuse("damaged-file", {document_.file(), line, column}, "the file is damaged: " + cause,
           "Export it again, or fix that line.");
  }

  Record read_record(int depth) {
    if (depth >= max_record_depth) refuse_here("records nest too deep");
    document_.spend(2, sizeof(Record));  // A growing vector may take twice what it holds.
    Record record{.name = cursor_.word()};
    if (record.name.empty() || !cursor_.takes(':')) refuse_here("a name and a colon belong here");
    if (cursor_.done()) document_.refuse_truncated();
    if (cursor_.takes('*')) {
      record.values.push_back(read_array(record.name));
      return record;
    }
    read_values(record);
    if (cursor_.takes('{')) {
      while (!cursor_.takes('}')) record.children.push_back(read_record(depth + 1));
    }
    return record;
  }

  void read_values(Record& record) {
    cursor_.takes(',');  // Embedded content starts with one.
    do {
      if (cursor_.done() || cursor_.sees('{') || cursor_.sees('}') || cursor_.sees_name()) break;
      document_.spend(2, sizeof(Value));
      record.values.push_back(read_value());
    } while (cursor_.takes(','));
  }

  Value read_value() {
    if (cursor_.takes('"')) {
      const std::size_t start = cursor_.at;
      const std::size_t end = cursor_.source.find('"', start);
      if (end == nowhere) document_.refuse_truncated();
      cursor_.at = end + 1;
      return {.kind = Value::Kind::string, .bytes = cursor_.source.substr(start, end - start)};
    }
    const std::string_view word = cursor_.word();
    if (const auto integer = parse_whole<std::int64_t>(word)) {
      return {.integer = *integer, .real = static_cast<double>(*integer)};
    }
    if (const auto id = parse_whole<std::uint64_t>(word)) {
      return {.integer = static_cast<std::int64_t>(*id), .real = static_cast<double>(*id)};
    }
    if (const auto real = parse_real(word)) return {.kind = Value::Kind::real, .real = *real};
    return {.kind = Value::Kind::string, .bytes = word};
  }

  /// Reads `N { a: 1,2,3 }`, and only counts the numbers.
  Value read_array(std::string_view record) {
    const auto claimed = parse_whole<std::int64_t>(cursor_.word());
    if (!claimed || !cursor_.takes('{')) refuse_here("an array's length and a brace belong here");
    if (cursor_.sees_name()) {
      cursor_.word();
      cursor_.takes(':');
    }
    const std::size_t start = cursor_.at;
    std::int64_t count = 0;
    while (!cursor_.sees('}')) {
      if (cursor_.takes(',')) continue;
      if (cursor_.word().empty()) refuse_here("a number belongs here");
      ++count;
    }
    if (*claimed > count) {
      refuse_here(fmt::format("the array {} claims {} numbers, more than the {} that it holds",
                              record, *claimed, count));
    }
    const std::string_view stored = cursor_.source.substr(start, cursor_.at - start);
    cursor_.takes('}');
    return {.kind = Value::Kind::ascii_array, .integer = count, .bytes = stored};
  }

  Document& document_;
  Cursor cursor_;
};

}  // namespace

bool starts_as_ascii(std::string_view bytes) {
  Cursor cursor(bytes.substr(0, header_reach));
  return cursor.source.substr(cursor.at).starts_with("; FBX") ||
         cursor.word() == "FBXHeaderExtension";
}

std::optional<int> ascii_version(std::string_view bytes) {
  constexpr std::string_view record = "FBXVersion:";
  constexpr std::string_view comment = "; FBX ";
  const std::string_view start = bytes.substr(0, header_reach);
  if (const std::size_t at = start.find(record); at != nowhere) {
    Cursor cursor(bytes.substr(at + record.size()));
    const auto version = parse_whole<int>(cursor.word());
    if (!cursor.done()) return version;
  }
  const std::size_t at = start.find(comment);
  if (at == nowhere || start.size() < at + comment.size() + 3) return std::nullopt;
  const auto major = parse_whole<int>(start.substr(at + comment.size(), 1));
  const auto minor = parse_whole<int>(start.substr(at + comment.size() + 2, 1));
  return major && minor ? std::optional(*major * 1000 + *minor * 100) : std::nullopt;
}

Record parse_ascii(Document& document, std::string_view bytes) {
  return AsciiParser(document, bytes).parse();
}

std::optional<std::vector<double>> decode_ascii_array(const Value& array) {
  std::vector<double> numbers;
  numbers.reserve(array.integer);
  Cursor cursor(array.bytes);
  while (!cursor.done()) {
    if (cursor.takes(',')) continue;
    const auto number = parse_real(cursor.word());
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::string unescape(std::string_view string) {
  std::string_view rest = string;
  static constexpr std::pair<std::string_view, char> escapes[] = {
      {"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
  std::string plain;
  while (!rest.empty()) {
    const auto* escape = std::find_if(std::begin(escapes), std::end(escapes),
                                      [&](const auto& e) { return rest.starts_with(e.first); });
    const bool escaped = escape != std::end(escapes);
    plain += escaped ? escape->second : rest.front();
    rest.remove_prefix(escaped ? escape->first.size() : 1);
  }
  return plain;
}

}  // namespace animkiln::importers::fbx
