#pragma once

#include <animkiln/clip.h>

#include <string>

namespace animkiln::preview {

/// The part of an animation file to show beside a clip that was made from it.
struct SourceChoice {
  std::string file;
  std::string take;  ///< Empty for the one that the clip is named after.
  double start = 0;  ///< Where in the take the clip begins, in seconds.
};

/// Bakes that part on the file's own rig, as long as `result`. Throws a `cli::Failure`.
Clip bake_source_clip(const SourceChoice& choice, const Clip& result);

}  // namespace animkiln::preview
