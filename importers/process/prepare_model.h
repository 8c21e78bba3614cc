#pragma once

#include <optional>
#include <vector>

#include "importers/compress/compress.h"
#include "importers/diagnostics/diagnostics.h"
#include "importers/io/input_files.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// A model that is ready to compress and write.
struct PreparedModel {
  source::Model model;
  std::vector<CompressSettings> settings;  ///< One for each of the model's clips.
  bool compact_meshes = false;
};

/// Reads a model and its animation files, applies the settings and runs the checks. Reports every
/// problem that it can, and gives nothing if one was an error.
std::optional<PreparedModel> prepare_model(const ModelRequest& request, InputFiles& files,
                                           Diagnostics& diagnostics);

}  // namespace animkiln::importers
