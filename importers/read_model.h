#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "importers/diagnostics/diagnostics.h"
#include "importers/io/input_files.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// Whether a path has the extension of a format that is read, in any letter case.
bool is_model_path(std::string_view path);
/// The same, less the extensions that other kinds of file have too. For a file that nobody has
/// named as a model.
bool is_surely_model_path(std::string_view path);

/// Reads a model as its file has it, and names it after the file's stem. Gives nothing if it
/// reported an error. `named_at` is where a missing file is reported.
std::optional<source::Model> read_model(const std::string& path, InputFiles& files,
                                        Diagnostics& diagnostics, const Place& named_at = {});

/// How much of a model is wanted. A reader may give more.
enum class ModelParts { motion, meshes, images };

/// The same, but after errors it still gives the valid parts of the model if there are any, so that
/// they can be checked too.
std::optional<source::Model> read_valid_parts(const Placed<std::string>& path, ModelParts parts,
                                              InputFiles& files, Diagnostics& diagnostics);

}  // namespace animkiln::importers
