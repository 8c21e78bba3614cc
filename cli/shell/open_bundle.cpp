#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "importers/bake/bundle_file.h"

namespace animkiln::cli {

Bundle open_bundle(const std::string& path) {
  importers::Diagnostics diagnostics;
  if (const auto bundle = importers::open_verified_bundle(path, diagnostics)) return *bundle;
  for (const Diagnostic& diagnostic : diagnostics.all()) log_diagnostic(diagnostic);
  throw Failure{};
}

}  // namespace animkiln::cli
