#include "cli/preview/output_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/shell/failure.h"
#include "importers/bake/write_file.h"
#include "importers/io/input_files.h"

namespace animkiln::preview {

std::string known_extension(const std::string& path, std::string_view purpose,
                            const std::vector<std::string>& known) {
  std::string extension = importers::path_extension(path);
  if (std::find(known.begin(), known.end(), extension) == known.end()) {
    cli::fail_usage(fmt::format("{}: unknown extension; {} can be written as {}", path, purpose,
                                fmt::join(known, ", ")));
  }
  return extension;
}

void check_output(const std::string& path) { cli::take(importers::check_writable(path)); }

void write_output(const std::string& path, std::string_view bytes) {
  cli::take(importers::write_file(path, bytes));
}

}  // namespace animkiln::preview
