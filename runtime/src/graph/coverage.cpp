#include "runtime/src/graph/coverage.h"

namespace animkiln::detail {
namespace {

Coverage of_clip(const BoundClip& clip) { return {!clip.additive, clip.additive}; }

Coverage of_inputs(const Playback& playback, const Cell& cell) {
  Coverage all;
  for_each_input(playback, cell, [&](CellId input, float share) {
    if (share > 0) all.include(coverage_of(playback, input));
  });
  all.shows_below |= !all.overrides && !all.adds;
  return all;
}

/// A pose hook always makes a pose. With no weight in its inputs, it is of the sort that they are.
Coverage of_pose_hook(const Playback& playback, const Cell& cell) {
  Coverage all = of_inputs(playback, cell);
  if (!all.overrides && !all.adds) {
    for_each_input(playback, cell, [&](CellId input, float share) {
      if (share == 0) all.include(coverage_of(playback, input));
    });
    all.adds &= !all.overrides;
  }
  return {all.overrides || !all.adds, all.adds};
}

}  // namespace

Coverage coverage_of(const Playback& playback, CellId id) {
  const Library& library = playback.library;
  const Cell& cell = playback.cells[id];
  if (cell.kind == CellKind::clip) return of_clip(library.clips[cell.asset]);
  if (has_pose_hook(library, cell)) return of_pose_hook(playback, cell);
  Coverage all;
  if (cell.kind == CellKind::blend) {
    for (const std::size_t i : playback.mix(cell).active) {
      all.include(of_clip(library.clips[library.blends[cell.asset].inputs[i].clip]));
    }
  } else if (cell.kind == CellKind::layer) {
    all = coverage_of(playback, cell.first);
    if (!all.opaque() && layer_weight(playback.cells, library, cell) > 0) {
      all.include(coverage_of(playback, playback.cells[cell.first].next));
    }
  } else {
    all = of_inputs(playback, cell);
  }
  return all;
}

}  // namespace animkiln::detail
