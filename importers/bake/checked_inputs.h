#pragma once

#include <animkiln/bake.h>
#include <animkiln/bundle_builder.h>

#include <span>
#include <string>
#include <vector>

#include "importers/process/prepare_model.h"

namespace animkiln::importers {

/// All of a bake that comes before compression, which is all of `validate`.
struct CheckedInputs {
  InputFiles files;
  Diagnostics diagnostics;
  std::vector<PreparedModel> models;
  BundleBuilder builder;  ///< Holds the assets of the definitions.
};

/// `validate` also judges the feet of any rig that looks like a humanoid.
enum class Scrutiny { bake, validate };

/// Reads and checks inputs that are to make one bundle, in place of `options.inputs`.
CheckedInputs check_inputs(std::span<const std::string> inputs, const BakeOptions& options,
                           Scrutiny scrutiny = Scrutiny::bake);

bool is_definitions_path(std::string_view path);

/// Drops the warnings that the options allow, and says whether the rest let a run pass.
bool judge(std::vector<Diagnostic>& diagnostics, const BakeOptions& options);

}  // namespace animkiln::importers
