#pragma once

#include <string>
#include <vector>

#include "importers/collada/channels.h"

namespace animkiln::importers::collada {

/// The channels of one clip.
struct Take {
  std::string name;
  std::vector<const Channel*> channels;
  double start = 0, end = 0;  ///< The seconds to keep, if the end is the later.
};

/// One for each `<animation_clip>`. A file without those has one timeline, unless two of its
/// animations drive the same number: those can only be alternatives.
std::vector<Take> read_takes(Document& document, Channels& channels);

}  // namespace animkiln::importers::collada
