#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace animkiln::cli {

enum class Exit { done = 0, bad_input = 1, bad_usage = 2 };

/// One argument of a command. A value that breaks its rules is a usage error, and a number must
/// always be finite.
struct Option {
  /// A `bool` is a flag, a vector may be given many times, and the rest keep their value as the
  /// default.
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, double*,
                              std::optional<double>*, std::vector<double>*, int*, std::uint64_t*>;

  std::string names;       ///< "-o,--output", or "BUNDLE" for one that goes by its position.
  std::string value_name;  ///< What the help calls its value.
  Target target;
  std::string help;
  bool is_required = false;
  bool is_greedy = false;
  bool excludes_min = false;
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
  std::vector<std::string> choices;

  Option& required();
  /// Takes every word up to the next option, as a shell's glob gives them.
  Option& greedy();
  Option& positive();
  Option& between(double lowest, double highest);
  Option& one_of(std::vector<std::string> words);
};

/// All that the command line and `--help` know of a command.
struct Usage {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  ///< Whole command lines; at least one.
  std::deque<Option> options;

  Option& positional(std::string value_name, Option::Target target, std::string help);
  Option& option(std::string names, std::string value_name, Option::Target target,
                 std::string help);
  Option& flag(std::string names, bool* target, std::string help);
};

class Command {
 public:
  virtual ~Command() = default;
  /// Its options point at members, which are filled before `run`.
  virtual Usage usage() = 0;
  /// May also end through `fail` or `fail_usage`.
  virtual Exit run() = 0;
};

}  // namespace animkiln::cli
