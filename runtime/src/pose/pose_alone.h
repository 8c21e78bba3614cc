#pragma once

#include <animkiln/pose_batch.h>

#include "runtime/src/pose/batch_scratch.h"

namespace animkiln::detail {

/// Runs one job with neighbouring joints in the lanes.
void pose_alone(const Model& model, const PoseJob& job, const BatchScratch& scratch);

}  // namespace animkiln::detail
