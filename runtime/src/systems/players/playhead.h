#pragma once

#include <animkiln/playback.h>
#include <animkiln/world.h>

#include <cstdint>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/math/clock.h"

namespace animkiln::detail {

/// Where a player is in a property clip or a flipbook.
struct Playhead {
  double position = 0;
  double duration = 0;  ///< The asset's, so that a reload can keep the phase.
  AssetId asset = AssetId::none;
  float speed = 1;
  LoopMode loop = LoopMode::once;
  bool loop_is_own = true;  ///< `loop` is the asset's, and follows it through a reload.
  bool started = false;
  bool finished = false;
  /// Tells a player from one that was stopped before it on the same entity.
  std::uint32_t session = 0;

  Timeline timeline() const { return {duration, loop}; }
  Clock clock() const { return {position, started, finished}; }
  void set(const Clock& clock) {
    position = clock.position;
    started = clock.started;
    finished = clock.finished;
  }
  double time() const { return clock().time(timeline()); }

  Sweep advance(double dt) {
    Clock moved = clock();
    const Sweep sweep = moved.advance(timeline(), std::min(dt, max_step) * speed);
    set(moved);
    return sweep;
  }

  /// Keeps the phase, under another length or loop mode.
  void retime(Timeline fresh) {
    if (!loop_is_own) fresh.loop = loop;
    if (fresh.duration == duration && fresh.loop == loop) return;
    const double kept = fresh.loop == loop ? position : time();
    position = duration > 0 ? kept / duration * fresh.duration : 0;
    finished = finished && fresh.loop == LoopMode::once;
    if (finished && duration == 0 && speed >= 0) position = fresh.duration;
    duration = fresh.duration;
    loop = fresh.loop;
  }

  /// No speed can make this many seconds overflow.
  static constexpr double max_step = 1e200;
};
static_assert(sizeof(Playhead) == 32);

}  // namespace animkiln::detail
