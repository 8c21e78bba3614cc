#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/text/json.h"

namespace animkiln::importers::definitions {

/// Gathers the problems of definitions files, and hands them on in the order of their lines.
class Report {
 public:
  /// Past this many errors, or warnings, more would help nobody.
  static constexpr int most = 1000;

  explicit Report(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// What has been said once, in the same words and place, is counted and not said again.
  void add(Diagnostic diagnostic);
  void error(std::string_view code, Place place, std::string message, std::string advice);
  void flush();

  int error_count() const { return error_count_; }
  /// Whether there are so many errors that reading should stop.
  bool full() const { return error_count_ >= most; }

  /// If set, is told the keys that a reader asked of an object, and the words allowed in a string.
  std::function<void(const JsonNode&, std::span<const std::string_view>)> on_choices;

 private:
  Diagnostics& diagnostics_;
  std::vector<Diagnostic> waiting_;
  std::set<std::string> said_;
  int error_count_ = 0;
  int warning_count_ = 0;
};

}  // namespace animkiln::importers::definitions
