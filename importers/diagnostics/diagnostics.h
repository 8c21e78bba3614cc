#pragma once

#include <animkiln/diagnostic.h>

#include <string>
#include <string_view>
#include <vector>

namespace animkiln::importers {

/// Collects problems, so that one run reports them all. Not for use from several threads.
class Diagnostics {
 public:
  void add(Diagnostic diagnostic);
  void error(std::string_view code, Place place, std::string message, std::string advice);
  void warning(std::string_view code, Place place, std::string message, std::string advice);

  int error_count() const { return error_count_; }
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  int error_count_ = 0;
};

/// Thrown by a reader that cannot go on with a file, and caught where the file was asked for.
struct Refusal {
  Diagnostic diagnostic;
};

[[noreturn]] void refuse(std::string_view code, Place place, std::string message,
                         std::string advice);

}  // namespace animkiln::importers
