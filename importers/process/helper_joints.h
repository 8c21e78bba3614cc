#pragma once

#include <string>
#include <vector>

#include "importers/source/model.h"

// A helper joint undoes a parent's uneven scale for the one joint that follows it.
namespace animkiln::importers {

inline std::string helper_name(const std::string& joint) { return joint + "#unscale"; }

/// The helper of a joint, or -1.
inline int helper_of(const source::Model& model, int joint) {
  const int parent = model.joints[joint].parent;
  return parent >= 0 && model.joints[parent].helper ? parent : -1;
}

/// Gives each marked joint a helper that changes nothing in the clips that the model has so far.
void insert_helpers(source::Model& model, const std::vector<bool>& marked);

}  // namespace animkiln::importers
