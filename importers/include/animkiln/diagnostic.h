#pragma once

#include <string>

namespace animkiln {

enum class Severity { warning, error };

/// Where a problem lies. Text has a line and a column, from 1; a model has a subject instead.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  std::string subject;  ///< Such as `joint "hips"` or `clip "walk"`.
};

struct Diagnostic {
  Severity severity = Severity::error;
  std::string code;  ///< A stable word, such as `unknown-key`.
  Place place;
  std::string message;
  std::string advice;  ///< How to fix it.
};

/// `file:line:column: error[code]: message`, then the advice on a line of its own.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace animkiln
