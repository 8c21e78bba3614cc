#include "cli/baking/check_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/shell/log.h"
#include "cli/shell/text.h"
#include "importers/diagnostics/codes.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::cli {

void add_check_options(Usage& usage, BakeOptions& options) {
  usage
      .option("--animations", "FILE", &options.animations,
              "More clips for the only model, bound by joint name; globs are expanded")
      .greedy();
  usage.flag("--retarget", &options.retarget,
             "Retarget the clips of --animations, which may then be any humanoid's");
  usage.flag("--share-rigs", &options.share_rigs,
             "Leave mesh nodes out of skeletons, so that models of one rig share their clips");
  usage.option("--scale", "K", &options.scale, "Multiply every model's lengths").positive();
  usage.flag("--textures", &options.textures,
             "Hold the images that materials, particles and sprites name");
  usage.flag("--werror", &options.warnings_are_errors, "Fail on a warning");
  usage.option("--allow", "CODE", &options.allowed_codes,
               "Drop the warnings with this code; repeat it for more");
  usage.flag("--allow-outside", &options.allow_outside,
             "Let a model read buffers and images from outside the project's folder");
}

void warn_of_unknown_codes(const BakeOptions& options) {
  const std::span<const std::string_view> known = importers::diagnostic_codes();
  for (const std::string& code : options.allowed_codes) {
    if (std::find(known.begin(), known.end(), code) != known.end()) continue;
    log_warning(
        fmt::format("--allow: unknown code \"{}\"; {}", code, detail::suggest_names(code, known)));
  }
}

std::string count_problems(std::span<const Diagnostic> diagnostics, const BakeOptions& options) {
  std::size_t errors = 0;
  for (const Diagnostic& each : diagnostics) errors += each.severity == Severity::error ? 1 : 0;
  const std::size_t warnings = diagnostics.size() - errors;
  return count_of(errors, "error") + " and " + count_of(warnings, "warning") +
         (warnings > 0 && options.warnings_are_errors ? ", which --werror forbids" : "");
}

}  // namespace animkiln::cli
