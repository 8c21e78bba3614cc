#pragma once

#include <vector>

#include "importers/compress/blocks/channel_coder.h"
#include "importers/compress/blocks/motion.h"

namespace animkiln::importers {

/// For each joint and then each morph weight, as a share of the tolerance that the search aims at.
using TrackErrors = std::vector<float>;

/// The channels of one block: what each should be, how much it matters, and how it could be stored.
/// They are numbered joint by joint, `detail::component_count` to each, and then come the morphs.
class BlockSource {
 public:
  struct Channel {
    float lever = 0;  ///< Metres of error for each unit that it is off; an estimate.
    std::vector<CodingOption> options;
  };

  /// Takes `segments` of the motion's segments, from `first` on. `tolerance` is in metres.
  BlockSource(const Motion& motion, std::size_t first, std::size_t segments, SplineSpacing spacing,
              float tolerance);

  const Rig& rig() const { return motion_.rig(); }
  Span span() const { return motion_.span().part(first_, segments_); }
  float tolerance() const { return tolerance_; }
  std::size_t samples() const { return coder_.samples(); }
  ChannelCoder& coder() { return coder_; }

  ConstRows motion(std::size_t joint) const {
    return motion_.joint(joint).from(0, first_ * motion_.per_segment());
  }
  ConstRows values(std::size_t channel) const { return values_.rows(channel); }
  const std::vector<Channel>& channels() const { return channels_; }
  /// Whether the joint turns so far that its rotation needs the fourth channel.
  bool spins(std::size_t joint) const { return spins_[joint]; }

  /// The option that best trades bits against error, when a channel that keeps a knot for every
  /// segment should be off by about `share` of the tolerance.
  const CodingOption& choose(std::size_t channel, float share) const;
  /// What the block would cost by that trade, for comparing ways to cut and space it.
  float score(float share) const;

 private:
  void take_joint(std::size_t joint);
  void weigh_joint(std::size_t joint);
  float cost(std::size_t channel, const CodingOption& option, float share) const;

  const Motion& motion_;
  std::size_t first_;
  std::size_t segments_;
  float tolerance_;
  ChannelCoder coder_;
  RowTable values_;
  std::vector<Channel> channels_;
  std::vector<bool> spins_;
};

}  // namespace animkiln::importers
