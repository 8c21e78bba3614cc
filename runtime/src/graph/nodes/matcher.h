#pragma once

#include "runtime/src/graph/clocks.h"
#include "runtime/src/matching/index.h"

namespace animkiln::detail {

/// A matcher's one extra record. Its own `time` is the seconds into its take.
struct MatcherState {
  double until_search = 0;
  std::uint32_t target = no_frame;  ///< Of a jump that waits for the `InertiaPass`.
  std::uint16_t take = 0;
  std::uint16_t command = 0;  ///< The course's, at the last search.
  /// What steering adds until the next search, in thousandths of a metre or a radian a second.
  std::int16_t steer_x = 0;
  std::int16_t steer_z = 0;
  std::int16_t steer_yaw = 0;
  std::int16_t spare = 0;

  static MatcherState of(const NodeRecords& records, const NodeRecord& matcher) {
    MatcherState state;
    records.read_extras(matcher, &state, sizeof state);
    return state;
  }
  void store(NodeRecords& records, const NodeRecord& matcher) const {
    records.write_extras(matcher, this, sizeof *this);
  }
};

class BoundMatcher final : public BoundAsset {
 public:
  /// Hip, knee, ankle and toe.
  using Leg = std::array<std::uint16_t, 4>;

  struct Take {
    Name name;  ///< A name keeps its index through reloads.
    std::uint32_t clip = 0;
    FrameRange frames;  ///< Empty if a reload has taken it away.
  };

  Result<> bind(const Asset& asset, AssetResolver& resolver) override;
  void unbind() override;

  std::uint16_t take_of(std::uint32_t frame) const;
  /// The nearest to a time of a take.
  std::uint32_t frame_at(const Library& library, std::size_t take, double time) const;

  MatchIndex index;
  Vector<Take> takes;
  Vector<Name> parameters;  ///< As in `Matcher::parameter`.
  Vector<Leg> legs;         ///< None, or the left and the right.
  std::uint32_t start_frame = 0;
  float contact_height = 0;
  float forward = 0;
  float steering = 0;
};

void list_matcher_parameters(const Asset& view, Vector<std::string_view>& names);

}  // namespace animkiln::detail
