#include "importers/definitions/report.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace animkiln::importers::definitions {

void Report::add(Diagnostic diagnostic) {
  int& count = diagnostic.severity == Severity::error ? error_count_ : warning_count_;
  if (count >= most) return;
  ++count;
  if (count == most && diagnostic.severity == Severity::error) {
    diagnostic.advice += " Reading stopped here, after " + std::to_string(most) + " errors.";
  }
  if (said_.insert(to_string(diagnostic)).second) waiting_.push_back(std::move(diagnostic));
}

void Report::error(std::string_view code, Place place, std::string message, std::string advice) {
  add({Severity::error, std::string(code), std::move(place), std::move(message),
       std::move(advice)});
}

void Report::flush() {
  std::stable_sort(waiting_.begin(), waiting_.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.place.file, a.place.line, a.place.column) <
           std::tie(b.place.file, b.place.line, b.place.column);
  });
  for (Diagnostic& diagnostic : waiting_) diagnostics_.add(std::move(diagnostic));
  waiting_.clear();
}

}  // namespace animkiln::importers::definitions
