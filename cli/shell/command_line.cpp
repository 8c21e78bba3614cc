#include "cli/shell/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>

#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "cli/shell/option_value.h"
#include "cli/shell/output.h"
#include "importers/bake/interrupts.h"
#include "importers/diagnostics/diagnostics.h"

namespace animkiln::cli {
namespace {

// CLI11 reads a word in brackets as a list, but "[old]" is a fine name for a folder. Such a word
// passes through it with this mark on its end.
constexpr char bracket_guard = '\x1f';

std::string unguarded(std::string argument) {
  std::erase(argument, bracket_guard);
  return argument;
}

void add_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag_callback(option.names, [target = *flag] { *target = true; }, option.help);
    return;
  }
  const CLI::callback_t store = [&option](const CLI::results_t& words) {
    for (const std::string& word : words) store_value(option, unguarded(word));
    return true;
  };
  CLI::Option* added = app.add_option(option.names, store, option.help);
  added->type_name(option.value_name)->required(option.is_required);
  if (!is_list(option)) return;
  added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.is_greedy) added->expected(1, -1)->allow_extra_args();
}

void add_command(CLI::App& app, const Usage& usage) {
  CLI::App& command = *app.add_subcommand(usage.name, usage.summary);
  for (const Option& option : usage.options) add_option(command, option);
  std::string footer = usage.examples.size() > 1 ? "Examples:" : "Example:";
  for (const std::string& example : usage.examples) footer += "\n  " + example;
  command.footer(footer);
}

void add_log_flags(CLI::App& app) {
  app.add_flag_callback(
      "-q,--quiet", [] { set_verbosity(Verbosity::quiet); }, "Log only warnings and errors");
  app.add_flag_callback(
      "-v,--verbose", [] { set_verbosity(Verbosity::verbose); }, "Log each step as well");
}

Exit parse_and_run(const std::vector<std::unique_ptr<Command>>& commands,
                   std::vector<std::string> arguments) {
  std::vector<Usage> usages;
  usages.reserve(commands.size());
  for (const auto& command : commands) usages.push_back(command->usage());

  CLI::App app("Bakes animation into bundles, and shows what they hold and do.", "animkiln");
  app.set_version_flag("--version", "animkiln " ANIMKILN_VERSION);
  app.require_subcommand(1);
  add_log_flags(app);
  for (const Usage& usage : usages) {
    add_command(app, usage);
    add_log_flags(*app.get_subcommand(usage.name));
  }
  app.footer("Example:\n  animkiln bake hero.glb -o hero.akb\n\nEach command has its own --help.");

  if (arguments.empty()) {
    log_text(app.help());
    return Exit::bad_usage;
  }
  check_command_name(usages, arguments.front());
  for (std::string& word : arguments) {
    if (word.ends_with(']')) word += bracket_guard;
  }
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::CallForVersion& version) {
    return finish(std::string(version.what()) + '\n', Exit::done);
  } catch (const CLI::Success&) {
    return finish(app.help(), Exit::done);
  } catch (const CLI::ParseError& error) {
    fail_usage(unguarded(error.what()));
  }
  std::size_t chosen = 0;
  while (!app.got_subcommand(usages[chosen].name)) ++chosen;
  return finish("", commands[chosen]->run());
}

// A closed pipe and a file size limit then fail a write, which can be reported and tidied up after.
void ignore_write_signals() {
#ifndef _WIN32
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

}  // namespace

Exit run_command_line(const std::vector<std::unique_ptr<Command>>& commands,
                      std::vector<std::string> arguments) {
  ignore_write_signals();
  importers::handle_interrupts();
  try {
    return parse_and_run(commands, std::move(arguments));
  } catch (const Failure& failure) {
    if (!failure.message.empty()) log_error(failure.message);
    if (failure.status == Exit::bad_usage) log_text("  Add --help to see the usage.");
    return failure.status;
  } catch (const importers::Refusal& refusal) {
    log_diagnostic(refusal.diagnostic);
  } catch (const std::bad_alloc&) {
    log_error("there is not enough memory");
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  return Exit::bad_input;
}

}  // namespace animkiln::cli
