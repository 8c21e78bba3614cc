#include "importers/definitions/field.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "importers/io/input_files.h"
#include "importers/text/encoding.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::importers::definitions {
namespace {

bool is_separator(char c) { return c == '_' || c == '-' || c == ' '; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_control(char c) { return static_cast<unsigned char>(c) < ' '; }

/// In quotes, and cut short between characters if it is long.
std::string quote(std::string_view string) {
  std::size_t size = std::min<std::size_t>(string.size(), 80);
  while (size < string.size() && is_continuation(string[size])) ++size;
  std::string shown(string.substr(0, size));
  std::replace_if(shown.begin(), shown.end(), is_control, '?');
  return '"' + shown + (size < string.size() ? "...\"" : "\"");
}

std::string quote_all(std::span<const std::string_view> words) {
  std::string string;
  for (std::size_t i = 0; i < words.size(); ++i) {
    string += (i == 0 ? "" : i + 1 == words.size() ? " or " : ", ") + quote(words[i]);
  }
  return string;
}

std::string with_suggestion(std::string message, std::string_view name,
                            std::span<const std::string_view> known) {
  const std::string suggestion = detail::suggest_names(name.substr(0, 256), known);
  return suggestion.empty() ? std::move(message) : message + "; " + suggestion;
}

std::string describe(const Range& range) {
  const Range any;
  std::string least =
      fmt::format(fmt::runtime(range.above_min ? "above {}" : "at least {}"), range.min);
  if (range.max == any.max && range.min != any.min) return least;
  return fmt::format("{} and at most {}", least, range.max);
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    while (i < a.size() && is_separator(a[i])) ++i;
    while (j < b.size() && is_separator(b[j])) ++j;
    if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
    if (lower(a[i]) != lower(b[j])) return false;
  }
}

Field::Field(const JsonTree& document, Report& report)
    : document_(&document), report_(&report), node_(document.nodes.data()), where_(node_) {}

Field Field::child(const JsonNode* key, const JsonNode* node) const {
  Field field = *this;
  field.key_ = key;
  field.node_ = node;
  if (node != nullptr) field.where_ = node;
  return field;
}

std::string Field::label() const {
  if (key_ == nullptr) return "the file";
  return where_ == key_ || where_ == key_ + 1 ? quote(key()) : "an item of " + quote(key());
}

Place Field::place() const { return where_ != nullptr ? document_->place(*where_) : Place(); }

void Field::error(std::string_view code, std::string message, std::string advice) const {
  if (report_ != nullptr) report_->error(code, place(), std::move(message), std::move(advice));
}

void Field::warning(std::string_view code, std::string message, std::string advice) const {
  if (report_ == nullptr) return;
  report_->add(
      {Severity::warning, std::string(code), place(), std::move(message), std::move(advice)});
}

void Field::wrong_type(std::string_view wanted) const {
  if (node_ == nullptr) return;
  const std::string found = is_text()     ? "the string " + quote(document_->string(*node_))
                            : is_number() ? fmt::format("the number {}", node_->value)
                            : is_flag()   ? (node_->value != 0 ? "true" : "false")
                            : is_list()   ? fmt::format("a list of {}", size())
                            : is_object() ? "an object"
                                          : "null";
  error("wrong-type", fmt::format("{} must be {}, not {}", label(), wanted, found),
        fmt::format("Write {} here.", wanted));
}

void Field::unknown_name(std::string_view noun, std::span<const std::string_view> known) const {
  if (!is_text() || report_->full()) return;
  const std::string_view name = document_->string(*node_);
  error("unknown-name",
        with_suggestion(fmt::format("there is no {} {}", noun, quote(name)), name, known),
        "Names are exact, also in letter case. Fix this one, or define what it names.");
}

bool Field::expect(JsonNode::Kind kind, std::string_view wanted) const {
  if (!is(kind)) wrong_type(wanted);
  return is(kind);
}

bool Field::flag(bool fallback) const {
  return expect(JsonNode::boolean, "true or false") ? node_->value != 0 : fallback;
}

double Field::number(double fallback, Range range) const {
  if (!expect(JsonNode::number, "a number")) return fallback;
  const double value = node_->value;
  if ((range.above_min ? value > range.min : value >= range.min) && value <= range.max)
    return value;
  if (value > range.max && range.max == Range().max) range.min = Range().min;
  error("out-of-range", fmt::format("{} must be {}, not {}", label(), describe(range), value),
        "Write a number in that range.");
  return fallback;
}

float Field::real(float fallback, Range range) const {
  const auto value = static_cast<float>(number(fallback, range));
  if (!is_number() || !range.above_min || node_->value <= range.min || value > range.min)
    return value;
  error("out-of-range", fmt::format("{} is too near to {}", label(), range.min),
        "Write a larger number.");
  return fallback;
}

std::uint32_t Field::whole(std::uint32_t fallback, std::uint32_t min, std::uint32_t max) const {
  if (!is_number() || node_->value != std::floor(node_->value)) {
    wrong_type("a whole number");
    return fallback;
  }
  return static_cast<std::uint32_t>(
      number(fallback, {static_cast<double>(min), static_cast<double>(max)}));
}

std::string Field::text(std::string_view fallback) const {
  return std::string(expect(JsonNode::string, "a string in quotes") ? document_->string(*node_)
                                                                    : fallback);
}

std::string Field::name() const {
  if (!expect(JsonNode::string, "a name in quotes")) return {};
  const std::string_view name = document_->string(*node_);
  if (!name.empty() && name.find('\0') == std::string_view::npos) return std::string(name);
  error("bad-name", name.empty() ? "this name is empty" : "this name holds a zero character",
        "Write a name of ordinary characters.");
  return {};
}

std::string Field::path() const {
  if (!expect(JsonNode::string, "a path in quotes")) return {};
  const std::string_view path = document_->string(*node_);
  if (!path.empty() && std::none_of(path.begin(), path.end(), is_control)) {
    return path_beside(document_->file, path);
  }
  error(
      "bad-path",
      path.empty() ? "this path is empty" : "the path " + quote(path) + " has a control character",
      "Write folders with /. A single backslash starts an escape, such as \\n.");
  return {};
}

std::optional<std::size_t> Field::word_index(std::span<const std::string_view> words) const {
  if (node_ == nullptr) return std::nullopt;
  const auto choices = [&] { return quote_all(words); };
  if (!is_text()) {
    wrong_type(words.size() < 8 ? choices() : "a word in quotes");
    return std::nullopt;
  }
  if (report_->on_choices) report_->on_choices(*node_, words);
  const std::string_view string = document_->string(*node_);
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (same_word(string, words[index])) return index;
  }
  error("unknown-word", with_suggestion(label() + " cannot be " + quote(string), string, words),
        "It takes " + choices() + ".");
  return std::nullopt;
}

std::size_t Field::bulk() const {
  if (node_ == nullptr) return 0;
  std::size_t total = 0;
  for (const JsonNode& node : std::span(node_, node_->next()))
    total += 1 + (node.kind == JsonNode::string ? node.extent.size / 32 : 0);
  return total;
}

Children Field::items() const {
  Children children;
  children.parent_ = *this;
  if (!expect(JsonNode::array, "a list in [ ]")) return children;
  children.at_ = node_ + 1;
  children.end_ = node_->next();
  return children;
}

Children Field::one_or_more() const {
  if (node_ == nullptr || is_list()) return items();
  Children children;
  children.parent_ = *this;
  children.at_ = node_;
  children.end_ = node_->next();
  return children;
}

Children Field::members() const {
  Children children;
  children.parent_ = *this;
  children.keyed_ = true;
  if (!expect(JsonNode::object, "an object in { }")) return children;
  children.at_ = node_ + 1;
  children.end_ = node_->next();
  return children;
}

Field Field::peek(std::string_view key) const {
  if (is_object()) {
    for (const JsonNode* at = node_ + 1; at != node_->next(); at = (at + 1)->next()) {
      if (at[1].kind != JsonNode::null && same_word(document_->string(*at), key))
        return child(at, at + 1);
    }
  }
  return child(key_, nullptr);
}

Field Children::operator*() const {
  return keyed_ ? parent_.child(at_, at_ + 1) : parent_.child(parent_.key_, at_);
}

Children& Children::operator++() {
  do {
    at_ = (keyed_ ? at_ + 1 : at_)->next();
  } while (at_ != end_ && at_->kind == JsonNode::repeated_key);
  return *this;
}

Object::Object(const Field& field) : field_(field) {
  field.expect(JsonNode::object, "an object in { }");
}

Object::~Object() {
  if (!field_.is_object() || ignore_rest_) return;
  if (field_.report_->on_choices) field_.report_->on_choices(*field_.node_, asked_);
  report_keys();
}

Field Object::operator[](std::string_view key) {
  if (asked_.empty()) asked_.reserve(8);
  if (std::find(asked_.begin(), asked_.end(), key) == asked_.end()) asked_.push_back(key);
  return field_.peek(key);
}

Field Object::required(std::string_view key) { return one_of({key}).field; }

Object::Choice Object::one_of(std::initializer_list<std::string_view> keys) {
  Choice choice{{}, field_.child(field_.key_, nullptr)};
  for (const std::string_view key : keys) {
    const Field field = (*this)[key];
    if (field && choice.field) {
      field.key_field().error("conflicting-keys",
                              quote(key) + " cannot go with " + quote(choice.key),
                              "Keep exactly one of " + quote_all(keys) + ".");
    } else if (field) {
      choice = {key, field};
    }
  }
  if (!choice.field) missing_.emplace_back(keys);
  return choice;
}

void Object::report_keys() const {
  std::string suggested;
  bool has_listed = asked_.empty();
  for (const Field member : field_.members()) {
    const std::string_view key = member.key();
    const auto is_key = [&](std::string_view asked) { return same_word(asked, key); };
    if (std::none_of(asked_.begin(), asked_.end(), is_key)) {
      std::string message = with_suggestion("unknown key " + quote(key), key, asked_);
      if (!message.ends_with('?')) message = "unknown key " + quote(key);
      suggested += message.ends_with('?') ? message : "";
      member.key_field().error("unknown-key", message,
                               std::exchange(has_listed, true)
                                   ? "Remove it, or fix its spelling."
                                   : "A key here is " + quote_all(asked_) + ".");
    } else if (const Field first = field_.peek(key);
               first && first.node_ != member.node_ && !member.is(JsonNode::null)) {
      member.key_field().error(
          "repeated-key",
          "the key " + quote(key) + " is repeated: it is the same as " + quote(first.key()),
          "Remove one of them.");
    }
  }
  for (const std::vector<std::string_view>& keys : missing_) {
    // A key that is only mistyped has had its error.
    const auto mistyped = [&](std::string_view key) {
      return suggested.find(quote(key)) != std::string::npos;
    };
    if (std::any_of(keys.begin(), keys.end(), mistyped)) continue;
    field_.error("missing-key", field_.label() + " needs " + quote_all(keys), "Add the key.");
  }
}

}  // namespace animkiln::importers::definitions
