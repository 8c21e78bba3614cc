#pragma once

#include <string>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/io/input_files.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// Where one of a character's source clips came from.
struct Take {
  std::string alias;                  ///< Its name in its file, if settings may use that too.
  const ClipRequest* each = nullptr;  ///< Its entry's settings for all clips.
};

/// Reads the request's `animations`, and appends their clips to the character, bound by name or
/// retargeted. Gives a `Take` for each of the character's clips, its own included. Two clips may
/// share a name here, since settings may yet skip them. Gives nothing if a file's clips are missing
/// because of an error: settings should not be blamed for naming those.
std::optional<std::vector<Take>> add_animations(source::Model& character,
                                                const ModelRequest& request, InputFiles& files,
                                                Diagnostics& diagnostics);

/// Reads the files and no more, for a character that could not be read: their faults are worth
/// reporting, and a depfile must list them.
void check_animation_files(const ModelRequest& request, InputFiles& files,
                           Diagnostics& diagnostics);

/// An entry for each file that the patterns match. It retargets where both rigs are humanoids and
/// differ so much that clips bound by name would not play right. Faults are left to
/// `prepare_model`.
std::vector<AnimationsRequest> propose_animations(const std::string& character_file,
                                                  const std::vector<std::string>& patterns,
                                                  InputFiles& files);

}  // namespace animkiln::importers
