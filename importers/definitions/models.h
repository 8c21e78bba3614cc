#pragma once

#include "importers/definitions/field.h"
#include "importers/source/model_request.h"

namespace animkiln::importers::definitions {

/// Reads one entry of `models`. Its own settings take the place of the defaults, except that the
/// two scales multiply.
ModelRequest read_model_request(const Field& entry, const ModelRequest& defaults);

/// Tells the model of an entry of `matchers` which of its clips to prepare.
void add_matched_clips(const Field& matcher, std::span<ModelRequest> models);

}  // namespace animkiln::importers::definitions
