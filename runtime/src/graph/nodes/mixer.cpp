#include "runtime/src/graph/advance.h"

// A mixer has no state but its inputs' weights.
namespace animkiln::detail {

RootMotionDelta advance_mixer(Advancer& advancer, RecordId id, const Interval& interval) {
  const NodeRecords& records = advancer.records;
  const double scale = mixer_scale(records, records[id]);
  RootMotionDelta delta;
  // A crossfade that ends is replaced as it advances, so each input is read before that.
  for (RecordId input = records[id].first, next = no_record; input != no_record; input = next) {
    next = records[input].next;
    const Share share{interval.share, records[input].weight * scale};
    const Interval own = interval.for_input(share, share.start == 0 ? Interval::weightless : 0);
    delta.mix_in(advancer.advance(input, own), static_cast<float>(share.start));
  }
  return delta;
}

constinit const NodeOps mixer_node{
    .listed_as = NodeKind::mixer,
    .inputs = Inputs::weighted,
    .advance = advance_mixer,
};

}  // namespace animkiln::detail
