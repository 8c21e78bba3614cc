#pragma once

#include <string>

#include "importers/source/model.h"

namespace animkiln::cli {

/// The value of `root_motion` that suits a clip, as JSON; empty for a clip that needs none.
/// `traveller` is the highest joint that ends elsewhere than it began, or -1.
std::string guess_root_motion(const source::Model& model, const source::Clip& clip, int traveller,
                              bool loops, bool is_calibrated);

}  // namespace animkiln::cli
