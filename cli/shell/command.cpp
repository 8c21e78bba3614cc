#include "cli/shell/command.h"

#include <utility>

namespace animkiln::cli {

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::greedy() {
  is_greedy = true;
  return *this;
}

Option& Option::positive() {
  min = 0;
  excludes_min = true;
  return *this;
}

Option& Option::between(double lowest, double highest) {
  min = lowest;
  max = highest;
  return *this;
}

Option& Option::one_of(std::vector<std::string> words) {
  choices = std::move(words);
  return *this;
}

Option& Usage::positional(std::string value_name, Option::Target target, std::string help) {
  return option(std::move(value_name), "", target, std::move(help)).greedy();
}

Option& Usage::option(std::string names, std::string value_name, Option::Target target,
                      std::string help) {
  return options.emplace_back(
      Option{std::move(names), std::move(value_name), target, std::move(help)});
}

Option& Usage::flag(std::string names, bool* target, std::string help) {
  return option(std::move(names), "", target, std::move(help));
}

}  // namespace animkiln::cli
