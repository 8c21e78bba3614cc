#pragma once

#include "runtime/src/graph/walk.h"

namespace animkiln::detail {

/// What a node on a layer does to the pose below. A mix of inputs may do all three.
struct Coverage {
  bool overrides = false;
  bool adds = false;
  bool shows_below = false;  ///< Some of its weight is an empty node's.

  bool opaque() const { return overrides && !adds && !shows_below; }
  void include(const Coverage& other) {
    overrides |= other.overrides;
    adds |= other.adds;
    shows_below |= other.shows_below;
  }
};

Coverage coverage_of(const Playback& playback, CellId id);

inline bool has_pose_hook(const Library& library, const Cell& cell) {
  return cell.kind == CellKind::custom && library.types[cell.asset]->hooks.pose != nullptr;
}

}  // namespace animkiln::detail
