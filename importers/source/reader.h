#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers {

/// What a model reader is given. It returns a `source::Model`, or throws a `Refusal`.
struct ReadContext {
  std::string file;  ///< As the user named it; UTF-8.
  std::string_view bytes;
  /// Reads a file that this one names, relative to it, or throws a `Refusal`. Readers open
  /// nothing themselves, so that every file read is recorded and kept within the project.
  std::function<std::string(std::string_view relative_path)> read_beside;
  Diagnostics& diagnostics;
  bool meshes = true;  ///< If not, a reader may save itself the work.
  /// For a file that a model may do without: asking puts nothing on record.
  std::function<bool(std::string_view relative_path)> exists_beside;
  bool images = false;  ///< Whether to read the images that its materials name.
};

}  // namespace animkiln::importers
