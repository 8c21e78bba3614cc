#pragma once

#include "runtime/src/pose/sum_edit.h"

// Steps of the kind `edit_layer`. Each goes just before a layer's own, with its weight and mask.
namespace animkiln::detail {

/// Layers the morph weights that follow the joints' in the mask.
extern const SumEdit override_masked_morphs;
extern const SumEdit add_masked_morphs;

/// Mixes the rotations in model space, and leaves the layer none to change.
extern const SumEdit override_in_model_space;
extern const SumEdit add_in_model_space;

}  // namespace animkiln::detail
