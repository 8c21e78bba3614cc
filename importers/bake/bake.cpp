#include <animkiln/bake.h>

#include "importers/bake/add_models.h"
#include "importers/bake/bundle_file.h"
#include "importers/bake/checked_inputs.h"
#include "importers/bake/rebake.h"

namespace animkiln {
namespace {

using namespace importers;

std::optional<Bundle> build(CheckedInputs& checked, const BakeOptions& options,
                            RecentClips* recent) {
  try {
    add_models(checked.models, options, checked.builder, checked.diagnostics, recent);
  } catch (const Refusal& refusal) {
    checked.diagnostics.add(refusal.diagnostic);
    return std::nullopt;
  }
  const Result<Bundle> bundle = checked.builder.finish();
  if (!bundle) {
    checked.diagnostics.error("cannot-store", {options.inputs.front()},
                              cause_of(bundle.error(), "bundle"),
                              "Fix or leave out that asset, or split the bundle.");
    return std::nullopt;
  }
  return *bundle;
}

BakeResult check_and_build(const BakeOptions& options, RecentClips* recent) {
  CheckedInputs checked = check_inputs(options.inputs, options);
  BakeResult result;
  const auto passes = [&] {
    const std::size_t reported = result.diagnostics.size();
    result.diagnostics = checked.diagnostics.all();
    const bool passed = judge(result.diagnostics, options);
    if (options.on_diagnostic) {
      for (const Diagnostic& each : std::span(result.diagnostics).subspan(reported)) {
        options.on_diagnostic(each);
      }
    }
    return passed;
  };
  if (passes()) result.bundle = build(checked, options, recent);
  if (!passes()) result.bundle.reset();
  result.files.assign(checked.files.files().begin(), checked.files.files().end());
  result.folders.assign(checked.files.folders().begin(), checked.files.folders().end());
  return result;
}

}  // namespace

BakeResult bake(const BakeOptions& options) { return check_and_build(options, nullptr); }

BakeResult importers::rebake(const BakeOptions& options, RecentClips& recent) {
  return check_and_build(options, &recent);
}

}  // namespace animkiln
