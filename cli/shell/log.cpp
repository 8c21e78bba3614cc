#include "cli/shell/log.h"

#include <spdlog/details/os.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "cli/shell/text.h"

namespace animkiln::cli {
namespace {

using Level = spdlog::level::level_enum;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

class Console {
 public:
  Console() {
    const bool coloured = terminal_ && environment("NO_COLOR").empty();
    sink_->set_color_mode(coloured ? spdlog::color_mode::always : spdlog::color_mode::never);
  }

  void set_level(Level level) { logger_.set_level(level); }

  void write(Level level, const std::string& line, bool highlighted = false) {
    if (!logger_.should_log(level)) return;
    const std::lock_guard lock(mutex_);
    replace_bar("");
    sink_->set_pattern(highlighted ? "%^%v%$" : "%v");
    logger_.log(level, spdlog::string_view_t(line));
  }

  void draw_bar(const std::string& bar) {
    if (!terminal_ || !logger_.should_log(Level::info)) return;
    const std::lock_guard lock(mutex_);
    replace_bar(bar);
  }

 private:
  // Spaces wipe the old bar, so that it needs no escape codes.
  void replace_bar(const std::string& bar) {
    if (bar == bar_) return;
    std::fputs(('\r' + std::string(bar_.size(), ' ') + '\r' + bar).c_str(), stderr);
    bar_ = bar;
  }

  bool terminal_ = spdlog::details::os::in_terminal(stderr) && environment("TERM") != "dumb";
  std::shared_ptr<spdlog::sinks::stderr_color_sink_mt> sink_ =
      std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
  spdlog::logger logger_{"animkiln", sink_};
  std::mutex mutex_;
  std::string bar_;
};

Console& console() {
  static Console instance;
  return instance;
}

}  // namespace

void set_verbosity(Verbosity verbosity) {
  constexpr Level levels[] = {Level::warn, Level::info, Level::debug};
  console().set_level(levels[static_cast<int>(verbosity)]);
}

void log_detail(std::string_view message) { console().write(Level::debug, printable(message)); }

void log_info(std::string_view message) { console().write(Level::info, printable(message)); }

void log_warning(std::string_view message) {
  console().write(Level::warn, "animkiln: warning: " + printable(message), true);
}

void log_error(std::string_view message) {
  console().write(Level::err, "animkiln: error: " + printable(message), true);
}

void log_diagnostic(const Diagnostic& diagnostic) {
  const Level level = diagnostic.severity == Severity::error ? Level::err : Level::warn;
  Diagnostic headline = diagnostic;
  headline.advice.clear();
  if (headline.place.file.empty()) headline.place.file = "animkiln";
  console().write(level, printable(to_string(headline)), true);
  if (!diagnostic.advice.empty()) console().write(level, "  " + printable(diagnostic.advice));
}

void log_text(std::string_view text) { console().write(Level::err, std::string(text)); }

void show_progress(std::string_view label, std::size_t done, std::size_t total) {
  console().draw_bar(done < total ? progress_bar(label, done, total) : "");
}

}  // namespace animkiln::cli
