#include "importers/diagnostics/diagnostics.h"

#include <utility>

namespace animkiln {

std::string to_string(const Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  std::string text = place.file;
  if (place.line > 0) text += ':' + std::to_string(place.line) + ':' + std::to_string(place.column);
  if (!place.subject.empty()) text += ':' + place.subject;
  text += diagnostic.severity == Severity::error ? ": error[" : ": warning[";
  text += diagnostic.code + "]: " + diagnostic.message;
  if (!diagnostic.advice.empty()) text += "\n  " + diagnostic.advice;
  return text;
}

namespace importers {

void Diagnostics::add(Diagnostic diagnostic) {
  if (diagnostic.severity == Severity::error) ++error_count_;
  all_.push_back(std::move(diagnostic));
}

void Diagnostics::error(std::string_view code, Place place, std::string message,
                        std::string advice) {
  add({Severity::error, std::string(code), std::move(place), std::move(message),
       std::move(advice)});
}

void Diagnostics::warning(std::string_view code, Place place, std::string message,
                          std::string advice) {
  add({Severity::warning, std::string(code), std::move(place), std::move(message),
       std::move(advice)});
}

void refuse(std::string_view code, Place place, std::string message, std::string advice) {
  throw Refusal{{Severity::error, std::string(code), std::move(place), std::move(message),
                 std::move(advice)}};
}

}  // namespace importers
}  // namespace animkiln
