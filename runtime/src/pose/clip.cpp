#include <animkiln/clip.h>
#include <animkiln/limits.h>

#include <algorithm>

#include "runtime/src/bundle/claims.h"
#include "runtime/src/bundle/flat.h"
#include "runtime/src/pose/block_format.h"
#include "runtime/src/pose/pose_access.h"
#include "schemas/clip_generated.h"

namespace animkiln {
namespace {

using detail::array;
using detail::count;
using detail::read_unaligned;

/// Past this, squares and products of a clip's numbers could overflow.
constexpr float largest_value = 1e15F;

const schema::Clip& table(const Clip& clip) { return detail::root<schema::Clip>(clip); }

/// Walks a clip's blocks, checking that decoding them stays within the clip and the pose.
class BlockChecker {
 public:
  BlockChecker(std::span<const std::byte> data, detail::ChannelLayout layout)
      : data_(data), layout_(layout) {}

  bool check(std::span<const detail::BlockEntry> blocks, double duration) {
    double earliest = 0;
    for (const detail::BlockEntry& block : blocks) {
      const bool in_order = block.start >= earliest && block.start <= duration;
      const bool has_length = block.inverse_duration >= 0 && std::isfinite(block.inverse_duration);
      if (!in_order || !has_length || block.offset != at_ || !check_block()) return false;
      earliest = block.start;
    }
    return !blocks.empty();
  }

 private:
  const std::byte* take(std::size_t size) {
    if (size > data_.size() - at_) return nullptr;
    at_ += size;
    return data_.data() + at_ - size;
  }

  bool check_channels(std::size_t count) {
    const std::byte* channels = take(2 * count);
    if (channels == nullptr || count > detail::max_part_channels) return false;
    std::uint16_t largest = 0;
    for (std::size_t i = 0; i < count; ++i)
      largest = std::max(largest, read_unaligned<std::uint16_t>(channels, i));
    return count == 0 || largest < layout_.end();
  }

  bool check_constants(std::size_t count) {
    const std::byte* values = take(4 * count);
    bool sound = values != nullptr;
    for (std::size_t i = 0; sound && i < count; ++i)
      sound = std::abs(read_unaligned<float>(values, i)) < largest_value;
    return sound;
  }

  bool check_stream(const detail::StreamHeader& header, detail::Stream stream) {
    if (header.channels == 0) return true;
    const std::byte* formats = take(header.bytes(stream));
    if (formats == nullptr || read_unaligned<std::uint16_t>(formats) != 0) return false;
    std::size_t bits = 0;
    unsigned widest = 0;
    for (std::size_t i = 0; i < header.channels; ++i) {
      const unsigned width = read_unaligned<detail::KnotFormat>(formats, i + 1).end() -
                             read_unaligned<detail::KnotFormat>(formats, i).next_start(i);
      widest = std::max(widest, width);
      bits += width;
    }
    return widest <= detail::max_knot_bits && header.row_bytes == (bits + 7) / 8 &&
           header.segments > 0;
  }

  bool check_block() {
    for (bool more = true; more;) {
      const std::byte* start = take(sizeof(detail::PartHeader));
      if (start == nullptr) return false;
      const auto header = read_unaligned<detail::PartHeader>(start);
      const auto& streams = header.streams;
      const std::size_t linear = streams[detail::linear_stream].channels;
      bool sound = streams[detail::arch_stream].channels <= linear && header.trends <= linear &&
                   header.trends <= streams[detail::coarse_spline_stream].channels &&
                   check_channels(header.channels());
      for (std::size_t stream = 0; stream < detail::stream_count; ++stream) {
        sound = sound && check_stream(streams[stream], detail::Stream{stream});
      }
      if (!sound || !check_constants(header.constants)) return false;
      more = header.more_parts != 0;
    }
    return true;
  }

  std::span<const std::byte> data_;
  detail::ChannelLayout layout_;
  std::size_t at_ = 0;
};

template <class Marker, class IsSound>
bool are_sound(const flatbuffers::Vector<Marker>* markers, double duration, IsSound is_sound) {
  double earliest = 0;
  for (flatbuffers::uoffset_t i = 0; i < count(markers); ++i) {
    const auto& marker = *markers->Get(i);
    if (!(marker.time() >= earliest && marker.time() <= duration && is_sound(marker))) return false;
    earliest = marker.time();
  }
  return true;
}

bool has_sound_markers(const schema::Clip& clip) {
  return are_sound(clip.events(), clip.duration(),
                   [](const auto& event) { return std::isfinite(event.value().value_or(0)); }) &&
         are_sound(clip.sounds(), clip.duration(),
                   [](const auto& sound) { return std::isfinite(sound.gain()); });
}

bool is_valid_root_motion(std::span<const schema::RootKey> keys, std::span<const float> heights) {
  const auto is_valid_key = [](const schema::RootKey& key) {
    return std::abs(key.x()) + std::abs(key.z()) + std::abs(key.yaw()) < largest_value;
  };
  const auto is_valid_height = [](float height) { return std::abs(height) < largest_value; };
  return keys.size() != 1 && (heights.empty() || heights.size() == keys.size()) &&
         std::all_of(keys.begin(), keys.end(), is_valid_key) &&
         std::all_of(heights.begin(), heights.end(), is_valid_height);
}

}  // namespace

Result<Clip> Clip::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Clip>(asset, asset_kind);
  if (!root) return root.error();
  const schema::Clip& stored = **root;
  if (stored.codec() != schema::ClipCodec::blocks) {
    return asset.error("has a codec that this animkiln does not know; use a newer one");
  }
  const double duration = stored.duration();
  const bool has_length = duration == 0 || (duration >= time_epsilon && duration < 1e9);
  if (!has_length || !(stored.rate() > 0 && std::isfinite(stored.rate())) ||
      !std::isfinite(stored.max_error_mm()) || stored.loop() > schema::LoopMode::MAX ||
      stored.joint_count() > max_joints || stored.morph_count() > max_morphs ||
      reinterpret_cast<std::uintptr_t>(stored.activity()) % alignof(detail::Activity) != 0) {
    return asset.error("is damaged");
  }
  detail::Claims claims;
  claims.add_names(stored.events());
  claims.add_names(stored.sounds());
  if (const Result<> held = claims.check(asset); !held) return held.error();
  if (!has_sound_markers(stored)) return asset.error("has damaged events");
  const auto root_keys = array<schema::RootKey>(stored.root_motion());
  if (!is_valid_root_motion(root_keys, array<float>(stored.root_heights()))) {
    return asset.error("has damaged root motion");
  }

  const auto blocks = array<detail::BlockEntry>(stored.blocks());
  const auto data = array<std::byte>(stored.data());
  BlockChecker checker(data, {stored.joint_count(), stored.morph_count()});
  if (!checker.check(blocks, duration)) return asset.error("has damaged keys");

  Clip clip(asset);
  clip.duration_ = duration;
  clip.skeleton_hash_ = stored.skeleton_hash();
  clip.blocks_ = std::as_bytes(blocks).data();
  clip.block_data_ = data.data();
  clip.block_count_ = static_cast<std::uint32_t>(blocks.size());
  clip.event_count_ = static_cast<std::uint32_t>(count(stored.events()));
  clip.sound_count_ = static_cast<std::uint32_t>(count(stored.sounds()));
  clip.joint_count_ = stored.joint_count();
  clip.morph_count_ = stored.morph_count();
  clip.loop_ = static_cast<LoopMode>(stored.loop());
  clip.additive_ = stored.additive();
  clip.has_root_motion_ = !root_keys.empty();
  clip.activity_ = stored.activity();
  clip.spins_ = stored.spins();
  return clip;
}

double Clip::rate() const { return table(*this).rate(); }

float Clip::max_error_mm() const { return table(*this).max_error_mm(); }

ClipEvent Clip::event(std::size_t index) const {
  if (index >= event_count_) return {};
  const auto& event = *table(*this).events()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {event.time(), detail::text(event.name()), event.value()};
}

ClipSound Clip::sound(std::size_t index) const {
  if (index >= sound_count_) return {};
  const auto& sound = *table(*this).sounds()->Get(static_cast<flatbuffers::uoffset_t>(index));
  return {sound.time(), detail::text(sound.name()), sound.gain()};
}

RootMotion Clip::root_motion(double time) const {
  if (!has_root_motion_) return {};
  const auto keys = array<schema::RootKey>(table(*this).root_motion());
  const double fraction = time > 0 && duration_ > 0 ? std::min(time / duration_, 1.0) : 0;
  const double position = fraction * static_cast<double>(keys.size() - 1);
  const std::size_t key = std::min(static_cast<std::size_t>(position), keys.size() - 2);
  const auto u = static_cast<float>(position - static_cast<double>(key));
  const schema::RootKey& a = keys[key];
  const schema::RootKey& b = keys[key + 1];
  const auto heights = array<float>(table(*this).root_heights());
  const float height = heights.empty() ? 0 : lerp(heights[key], heights[key + 1], u);
  return {{lerp(a.x(), b.x(), u), height, lerp(a.z(), b.z(), u)}, lerp(a.yaw(), b.yaw(), u)};
}

}  // namespace animkiln
