#include "importers/compress/blocks/block_search.h"

#include <algorithm>

#include "importers/compress/blocks/joint_kernels.h"

namespace animkiln::importers {
namespace {

using detail::component_count;
using Shape = Coding::Shape;

/// Adds a channel to the content, if there is any and the channel is stored at all.
CodedChannel* add_channel(BlockContent* content, std::size_t channel, Coding coding) {
  if (content == nullptr || coding.shape == Shape::absent) return nullptr;
  content->push_back({static_cast<std::uint16_t>(channel), coding.shape});
  return &content->back();
}

}  // namespace

BlockSearch::BlockSearch(BlockSource& source, float ceiling)
    : source_(source),
      joints_(source.rig().joints.size()),
      matrices_(joints_ * 24, source.coder().samples()),
      current_(joints_),
      wanted_(3, source.coder().samples()),
      decoded_(component_count, source.coder().samples()) {
  for (const BlockSource::Channel& channel : source.channels())
    codings_.push_back(channel.options.back().coding);
  for (std::size_t joint = 0; joint < joints_; ++joint) {
    const float error = encode_joint(joint);
    // A joint that floats cannot place well enough does not make the others any worse.
    const float relaxed =
        error <= ceiling ? std::clamp(0.95F * ceiling, error, 1.5F * error) : 1.5F * error;
    limits_.push_back(error <= source.tolerance() ? source.tolerance() : relaxed);
    least_errors_.push_back(error / source.tolerance());
  }
  for (std::size_t channel = joints_ * component_count; channel < codings_.size(); ++channel) {
    least_errors_.push_back(encode_morph(channel) / morph_tolerance);
  }
}

Rows BlockSearch::matrix(std::size_t joint) {
  return matrices_.rows((2 * joint + current_[joint]) * 12);
}

void BlockSearch::code_channels(std::size_t joint, std::size_t first, std::size_t count,
                                ConstRows wanted, BlockContent* content) {
  for (std::size_t i = 0; i < count; ++i) {
    const Coding coding = codings_[joint * component_count + first + i];
    source_.coder().code(coding, wanted[i], decoded_.rows()[first + i],
                         add_channel(content, detail::channel_of(joint, first + i), coding));
  }
}

float BlockSearch::encode_joint(std::size_t joint, BlockContent* content) {
  const Rig::Joint& about = source_.rig().joints[joint];
  const bool is_root = about.parent < 0;
  const JointRows rows{&about,
                       source_.coder().samples(),
                       source_.spins(joint),
                       source_.motion(joint),
                       is_root ? ConstRows{} : source_.motion(about.parent),
                       is_root ? ConstRows{} : matrix(about.parent),
                       source_.values(joint * component_count),
                       decoded_.rows()};
  const auto is_stored = [&](std::size_t first) {
    const Coding* codings = &codings_[joint * component_count + first];
    return std::any_of(codings, codings + 3, [](Coding c) { return c.shape != Shape::absent; });
  };

  if (is_stored(detail::position_x)) steer_position(rows, wanted_.rows());
  code_channels(joint, detail::position_x, 3, wanted_.rows(), content);
  const bool steers = is_stored(detail::rotation_x) && !source_.spins(joint);
  if (steers) steer_rotation(rows, wanted_.rows());
  code_channels(joint, detail::rotation_x, 3, steers ? wanted_.rows() : rows.values, content);
  code_channels(joint, detail::rotation_w, 1, rows.values.from(detail::rotation_w), content);
  code_channels(joint, detail::scale_x, 3, rows.values.from(detail::scale_x), content);

  current_[joint] ^= 1;
  return compose_joint(rows, matrix(joint));
}

float BlockSearch::encode_morph(std::size_t channel, BlockContent* content) {
  const float* values = source_.values(channel)[0];
  const std::size_t stored_as =
      source_.rig().layout.first_morph() + channel - joints_ * component_count;
  source_.coder().code(codings_[channel], values, decoded_.rows()[0],
                       add_channel(content, stored_as, codings_[channel]));
  return largest_difference(values, decoded_.rows()[0], source_.coder().samples());
}

bool BlockSearch::passes(std::size_t first, std::size_t end) {
  for (std::size_t joint = first; joint < end; ++joint) {
    if (effort_left_ > 0) --effort_left_;
    if (encode_joint(joint) <= limits_[joint]) continue;
    for (std::size_t undone = first; undone <= joint; ++undone) current_[undone] ^= 1;
    return false;
  }
  return true;
}

bool BlockSearch::try_coding(std::size_t channel, Coding coding) {
  const ChannelCoder& coder = source_.coder();
  const std::size_t joint = channel / component_count;
  if (effort_left_ == 0 || coder.bits(coding) >= coder.bits(codings_[channel])) return false;
  std::swap(codings_[channel], coding);
  if (passes(joint, source_.rig().joints[joint].subtree_end)) return true;
  codings_[channel] = coding;
  return false;
}

bool BlockSearch::try_cheaper(std::size_t channel) {
  const Coding now = codings_[channel];
  const BlockSource::Channel& about = source_.channels()[channel];
  if (now.width > 1 &&
      try_coding(channel, {now.shape, static_cast<std::uint8_t>(now.width - 1), now.second_width}))
    return true;
  if (now.second_width > 0 &&
      try_coding(channel, {now.shape, now.width, static_cast<std::uint8_t>(now.second_width - 1)}))
    return true;
  return std::any_of(about.options.rbegin(), about.options.rend(), [&](const CodingOption& option) {
    return option.coding.shape != now.shape &&
           option.error * about.lever < 2.5F * source_.tolerance() &&
           try_coding(channel, option.coding);
  });
}

float BlockSearch::find_passing_share() {
  const std::vector<Coding> most_exact = codings_;
  for (float share = 0.3F; share > 1e-3F; share *= 0.7F) {  // NOLINT(*-float-loop-counter)
    for (std::size_t channel = 0; channel < joints_ * component_count; ++channel) {
      codings_[channel] = source_.choose(channel, share).coding;
    }
    if (passes(0, joints_)) return share;
  }
  codings_ = most_exact;
  return 0.02F;
}

void BlockSearch::choose_morph(std::size_t channel) {
  const BlockSource::Channel& about = source_.channels()[channel];
  for (const CodingOption& option : about.options) {
    codings_[channel] = option.coding;
    if (option.error < 2 * morph_tolerance && encode_morph(channel) <= 0.85F * morph_tolerance)
      return;
  }
}

void BlockSearch::minimize(Effort effort) {
  const bool thorough = effort == Effort::thorough;
  const bool quick = effort == Effort::quick;
  const std::size_t joint_channels = joints_ * component_count;
  for (std::size_t channel = joint_channels; channel < codings_.size(); ++channel)
    choose_morph(channel);

  float share = find_passing_share();
  effort_left_ = joints_ * (thorough ? 600 : quick ? 30 : 120);
  // All channels loosen together, a little at a time, so that none takes the others' room.
  while (share < 1.2F) {
    share *= thorough ? 1.15F : quick ? 1.6F : 1.4F;
    for (std::size_t channel = 0; channel < joint_channels; ++channel) {
      try_coding(channel, source_.choose(channel, share).coding);
    }
  }
  for (bool improved = thorough; improved;) {
    improved = false;
    for (std::size_t channel = 0; channel < joint_channels; ++channel)
      improved |= try_cheaper(channel);
  }
}

BlockContent BlockSearch::content() {
  BlockContent content;
  for (std::size_t joint = 0; joint < joints_; ++joint) encode_joint(joint, &content);
  for (std::size_t channel = joints_ * component_count; channel < codings_.size(); ++channel)
    encode_morph(channel, &content);
  return content;
}

}  // namespace animkiln::importers
