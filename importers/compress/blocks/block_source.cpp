#include "importers/compress/blocks/block_source.h"

#include <algorithm>

namespace animkiln::importers {
namespace {

using detail::component_count;

/// With w below this, the stereographic form distorts too much to be worth it.
constexpr float lowest_plain_w = -0.6F;

Vec3 column(ConstRows motion, std::size_t index, std::size_t sample) {
  const ConstRows rows = motion.from(matrix_rows + index);
  return {rows[0][sample], rows[4][sample], rows[8][sample]};
}

}  // namespace

BlockSource::BlockSource(const Motion& motion, std::size_t first, std::size_t segments,
                         SplineSpacing spacing, float tolerance)
    : motion_(motion),
      first_(first),
      segments_(segments),
      tolerance_(tolerance),
      coder_(segments, motion.per_segment(), spacing),
      values_(rig().layout.joints * component_count + rig().layout.morphs, coder_.samples()),
      channels_(rig().layout.joints * component_count + rig().layout.morphs),
      spins_(rig().layout.joints) {
  for (std::size_t joint = 0; joint < rig().layout.joints; ++joint) {
    take_joint(joint);
    weigh_joint(joint);
  }
  for (std::size_t morph = 0; morph < rig().layout.morphs; ++morph) {
    const std::size_t channel = rig().layout.joints * component_count + morph;
    std::copy_n(motion.morphs()[morph] + first * motion.per_segment(), coder_.samples(),
                values_.rows(channel)[0]);
    channels_[channel].lever = tolerance / morph_tolerance;
  }
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    const float unnoticeable = tolerance / 256 / std::max(channels_[channel].lever, 1e-9F);
    channels_[channel].options = coder_.options(values(channel)[0], unnoticeable);
  }
}

void BlockSource::take_joint(std::size_t joint) {
  const std::size_t samples = coder_.samples();
  const ConstRows change = motion(joint);
  const Rows out = values_.rows(joint * component_count);
  for (std::size_t row = detail::position_x; row < component_count; ++row)
    std::copy_n(change[row], samples, out[row]);

  const auto [lowest, highest] = std::minmax_element(change[3], change[3] + samples);
  const float sign = *lowest >= -*highest ? 1 : -1;
  const bool spins = spins_[joint] = std::max(*lowest, -*highest) < lowest_plain_w;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const float w = change[3][sample] * sign;
    const Vec3 p = Vec3{change[0][sample], change[1][sample], change[2][sample]} *
                   (sign / (spins ? 2 : 1 + w));
    out[0][sample] = p.x;
    out[1][sample] = p.y;
    out[2][sample] = p.z;
    out[3][sample] = spins ? dot(p, p) + w - 1 : 0;
  }
}

void BlockSource::weigh_joint(std::size_t index) {
  const Rig::Joint& joint = rig().joints[index];
  const ConstRows own = motion(index);
  Channel* channels = &channels_[index * component_count];
  const auto raise = [&](std::size_t component, float lever) {
    channels[component].lever = std::max(channels[component].lever, lever);
  };
  const std::size_t stride = coder_.samples() / 4 + 1;
  for (std::size_t sample = stride / 2; sample < coder_.samples(); sample += stride) {
    const auto bone_to = [&](std::size_t other) {
      return column(motion(other), 3, sample) - column(own, 3, sample);
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Vec3 direction = normalize(column(own, axis, sample));
      const float shell = length(column(own, axis, sample)) * joint.shell[axis];
      // Children can steer back toward their places, so the far end counts for less than they do.
      const auto arm = [&](Vec3 bone) {
        return lerp(length(cross(direction, bone)), length(bone), 0.15F);
      };
      float near = 0;
      for (const std::size_t child : joint.children) near = std::max(near, arm(bone_to(child)));
      raise(detail::rotation_x + axis,
            4 * (lerp(near, arm(bone_to(joint.farthest)), 0.25F) + shell));

      const float parent_scale =
          joint.parent < 0 ? 1 : length(column(motion(joint.parent), axis, sample));
      raise(detail::position_x + axis, parent_scale);

      const Vec3 unit = joint.scale_unit;
      const float own_reach =
          length(bone_to(joint.farthest)) * std::abs(own[unit_rows + axis][sample]) +
          joint.shell[axis];
      raise(detail::scale_x + axis,
            parent_scale * own_reach * std::abs(std::array{unit.x, unit.y, unit.z}[axis]));
    }
  }
  // A joint that is scaled to nothing at these samples may not be at others.
  for (std::size_t component = 0; component < component_count; ++component) raise(component, 1e-3F);
  if (!spins(index)) return;
  const float lever = std::max({channels[0].lever, channels[1].lever, channels[2].lever});
  for (std::size_t component = 0; component < 4; ++component)
    raise(component, component < 3 ? lever : lever / 2);
}

float BlockSource::cost(std::size_t channel, const CodingOption& option, float share) const {
  const float error = option.error * channels_[channel].lever / (tolerance_ * share);
  return option.bits + 0.72F * static_cast<float>(segments_ + 1) * error * error;
}

const CodingOption& BlockSource::choose(std::size_t channel, float share) const {
  const std::vector<CodingOption>& options = channels_[channel].options;
  const CodingOption* best = &options.back();
  for (const CodingOption& option : options) {
    if (cost(channel, option, share) < cost(channel, *best, share)) best = &option;
  }
  return *best;
}

float BlockSource::score(float share) const {
  float total = 8 * (sizeof(detail::PartHeader) + 16);
  for (std::size_t channel = 0; channel < channels_.size(); ++channel)
    total += cost(channel, choose(channel, share), share);
  return total;
}

}  // namespace animkiln::importers
