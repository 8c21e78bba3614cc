#pragma once

#include "importers/source/model.h"
#include "schemas/model_generated.h"

namespace animkiln::importers {

/// Leaves out the bones and colliders whose joints have been stripped. Null if no bone is left.
flatbuffers::Offset<schema::Springs> write_springs(flatbuffers::FlatBufferBuilder& builder,
                                                   const source::Model& model);

}  // namespace animkiln::importers
