#include "cli/shell/option_value.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/shell/failure.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::cli {
namespace {

[[noreturn]] void reject(const Option& option, const std::string& word, std::string_view wanted) {
  const std::string long_name = option.names.substr(option.names.find(',') + 1);
  fail_usage(fmt::format("{} must be {}, not \"{}\"", long_name, wanted, word));
}

std::string describe_range(const Option& option, std::string_view number) {
  const bool has_max = option.max != Option().max;
  if (option.excludes_min) {
    return fmt::format("{} above {}{}", number, option.min,
                       has_max ? fmt::format(" and up to {}", option.max) : "");
  }
  if (!has_max) return std::string(number);
  return fmt::format("{} from {} to {}", number, option.min, option.max);
}

template <class Number>
Number parse_number(const Option& option, const std::string& word) {
  Number number{};
  const char* last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data() + word.starts_with('+'), last, number);
  const auto value = static_cast<double>(number);
  const bool in_range =
      (option.excludes_min ? value > option.min : value >= option.min) && value <= option.max;
  if (error == std::errc() && end == last && in_range) return number;
  const char* kind = std::is_integral_v<Number> ? "a whole number" : "a finite number";
  reject(option, word, describe_range(option, kind));
}

std::string parse_string(const Option& option, const std::string& word) {
  const auto& choices = option.choices;
  if (choices.empty() || std::find(choices.begin(), choices.end(), word) != choices.end()) {
    return word;
  }
  std::string listed;
  for (const std::string& choice : choices) listed += (listed.empty() ? "" : ", ") + choice;
  reject(option, word, "one of " + listed);
}

struct Store {
  const Option& option;
  const std::string& word;

  void operator()(bool* target) const { *target = true; }
  void operator()(std::string* target) const { *target = parse_string(option, word); }
  void operator()(std::optional<double>* target) const { (*this)(&target->emplace()); }
  template <class Item>
  void operator()(std::vector<Item>* target) const {
    (*this)(&target->emplace_back());
  }
  template <class Number>
  void operator()(Number* target) const {
    *target = parse_number<Number>(option, word);
  }
};

}  // namespace

void store_value(const Option& option, const std::string& word) {
  std::visit(Store{option, word}, option.target);
}

bool is_list(const Option& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target) ||
         std::holds_alternative<std::vector<double>*>(option.target);
}

void check_command_name(const std::vector<Usage>& usages, const std::string& word) {
  std::vector<std::string_view> names;
  names.reserve(usages.size());
  for (const Usage& usage : usages) names.emplace_back(usage.name);
  if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
  fail_usage("there is no command \"" + word + "\"; " + detail::suggest_names(word, names));
}

}  // namespace animkiln::cli
