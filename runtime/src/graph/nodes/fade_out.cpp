#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/flatten.h"

// On a layer, takes the weight of a clip that plays once to 0 over the clip's last `duration`
// seconds, and then empties itself.
namespace animkiln::detail {
namespace {

/// Infinite unless it is a clip that ends.
double seconds_left(const Library& library, const NodeRecord& input) {
  if (input.kind != RecordKind::clip || library.timeline(input).repeats())
    return std::numeric_limits<double>::infinity();
  return std::max(input.backwards ? input.time : library.timeline(input).duration - input.time,
                  0.0);
}

RootMotionDelta advance_fade_out(Advancer& advancer, RecordId id, const Interval& interval) {
  const NodeRecord& fade = advancer.records[id];
  NodeRecord& clip = advancer.records[fade.first];
  const double rate = interval.rate * clip.speed;
  if (rate != 0 && clip.started) clip.backwards = rate < 0;
  const double left = seconds_left(advancer.library, clip);
  if (std::isinf(left)) return advancer.advance(fade.first, interval);

  const double speed = std::max(std::abs(rate), 1e-300);
  const double before = std::clamp((left - fade.duration) / speed, 0.0, interval.dt);
  RootMotionDelta delta;
  if (before > 0) delta = advancer.advance(fade.first, interval.first(before));
  if (before < interval.dt) {
    const Interval fading = interval.after(before);
    const double now = std::min(left / fade.duration, 1.0);
    const double slope = -speed / fade.duration;
    const double during = std::min(fading.dt, -now / slope);
    const Share share{interval.share, now - slope * fading.begin, slope};
    RootMotionDelta last = advancer.advance(fade.first, fading.for_input(share));
    last.cover = std::min(last.cover, static_cast<float>(during));
    RootMotionDelta scaled;
    scaled.mix_in(last, static_cast<float>(now + slope * during / 2));
    delta.append(scaled);
  }
  if (clip.finished) advancer.records.make_empty(id);
  return delta;
}

Coverage fade_out_coverage(const Playback& playback, RecordId id) {
  Coverage all = coverage_of_inputs(playback, id);
  all.shows_below |= fade_out_share(playback, playback.records[id]) < 1;
  return all;
}

}  // namespace

float fade_out_share(const Playback& playback, const NodeRecord& fade_out) {
  const double left = seconds_left(playback.library, playback.records[fade_out.first]);
  return static_cast<float>(std::min(left / fade_out.duration, 1.0));
}

constinit const NodeOps fade_out_node{
    .listed_as = NodeKind::crossfade,
    .inputs = Inputs::dwindling,
    .advance = advance_fade_out,
    .coverage = fade_out_coverage,
};

}  // namespace animkiln::detail
