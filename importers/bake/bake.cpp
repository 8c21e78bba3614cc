#include <animkiln/bake.h>

#include "importers/bake/add_models.h"
#include "importers/bake/bundle_file.h"
#include "importers/bake/checked_inputs.h"

namespace animkiln {
namespace {

using namespace importers;

std::optional<Bundle> build(CheckedInputs& checked, const BakeOptions& options) {
  try {
    add_models(checked.models, options, checked.builder, checked.diagnostics);
  } catch (const Refusal& refusal) {
    checked.diagnostics.add(refusal.diagnostic);
    return std::nullopt;
  }
  const Result<Bundle> bundle = checked.builder.finish();
  if (!bundle) {
    checked.diagnostics.error("cannot-store", {options.inputs.front()},
                              cause_of(bundle.error(), "bundle"),
                              "Mend or leave out that asset, or split the bundle.");
    return std::nullopt;
  }
  check_tolerances(checked.models, *bundle, checked.diagnostics);
  return *bundle;
}

}  // namespace

BakeResult bake(const BakeOptions& options) {
  CheckedInputs checked = check_inputs(options.inputs, options);
  BakeResult result;
  const auto passes = [&] {
    result.diagnostics = checked.diagnostics.all();
    return judge(result.diagnostics, options);
  };
  if (passes()) result.bundle = build(checked, options);
  if (!passes()) result.bundle.reset();
  result.files.assign(checked.files.files().begin(), checked.files.files().end());
  result.folders.assign(checked.files.folders().begin(), checked.files.folders().end());
  return result;
}

}  // namespace animkiln
