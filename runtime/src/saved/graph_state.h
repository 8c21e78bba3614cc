#pragma once

#include "runtime/src/graph/node_records.h"
#include "runtime/src/saved/archive.h"

namespace animkiln::detail {

/// Saves a character's records, or reads them into empty ones. With `handles`, free nodes come
/// along, and each node keeps the handle that a game has to it. False if all that showed has gone.
bool exchange_graph(Archive& archive, World& world, AssetId model, NodeRecords& records,
                    bool handles);

}  // namespace animkiln::detail
