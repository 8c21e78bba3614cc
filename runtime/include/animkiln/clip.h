#pragma once

#include <animkiln/asset.h>
#include <animkiln/math.h>
#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/playback.h>

#include <cstdint>
#include <string_view>

namespace animkiln {

/// A sound that a clip starts, for the game's own mixer.
struct ClipSound {
  double time = 0;
  std::string_view name{};
  float gain = 1;
};

/// A named part of a clip, from `start` up to but not including `end`, in seconds.
struct ClipWindow {
  std::string_view name{};
  double start = 0;
  double end = 0;
};

/// A translation, then a turn about +Y in radians, which may exceed a whole turn. The translation's
/// y is 0 unless the clip was baked with `height`.
struct RootMotion {
  Vec3 translation{};
  float yaw = 0;
};

/// How a clip is stored. Both hold the tolerance, and they mix freely.
enum class ClipCodec : std::uint8_t {
  compact,
  fast,  ///< Several times the bytes, and nothing to decode.
};

namespace detail {
/// Where a clip's codec finds its keyframes. What the fields mean is up to the codec.
struct ClipKeys {
  const void* index = nullptr;
  const std::byte* data = nullptr;
  std::size_t count = 0;
};
}  // namespace detail

/// Compressed motion of a model's joints and morph weights.
class ANIMKILN_API Clip : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("CLIP");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Clip> from(const Asset& asset);

  /// In seconds; 0 for a pose.
  double duration() const { return duration_; }
  /// The frames a second at which the error was held to its tolerance.
  double rate() const;
  /// The largest error that the baker measured.
  float max_error_mm() const;
  ClipCodec codec() const { return static_cast<ClipCodec>(codec_); }
  LoopMode loop() const { return loop_; }
  /// Whether it holds differences from a reference pose, for an additive layer.
  bool additive() const { return additive_; }
  /// Whether it was baked for this model's skeleton.
  bool fits(const Model& model) const {
    return skeleton_hash_ == model.skeleton_hash() && joint_count_ == model.joint_count() &&
           morph_count_ == model.morph_count();
  }

  /// Events and sounds are sorted by time, and lie within the clip.
  std::size_t event_count() const { return event_count_; }
  ClipEvent event(std::size_t index) const;
  std::size_t sound_count() const { return sound_count_; }
  ClipSound sound(std::size_t index) const;

  /// Windows, markers and curves are empty for an index out of range.
  std::size_t window_count() const;
  ClipWindow window(std::size_t index) const;
  /// Sync markers, sorted by time.
  std::size_t marker_count() const;
  ClipEvent marker(std::size_t index) const;

  std::size_t curve_count() const;
  std::string_view curve_name(std::size_t index) const;
  /// A curve's value at a time in seconds; 0 if the clip lacks it.
  float curve(Name name, double time) const;

  bool has_root_motion() const { return has_root_motion_; }
  /// The motion from the clip's start to a time, which is clamped to the clip.
  RootMotion root_motion(double time) const;

 private:
  friend struct detail::PoseAccess;
  explicit Clip(const Asset& asset) : Asset(asset) {}

  double duration_ = 0;
  std::uint64_t skeleton_hash_ = 0;
  detail::ClipKeys keys_;
  const void* activity_ = nullptr;

  std::uint32_t event_count_ = 0;
  std::uint32_t sound_count_ = 0;
  std::uint16_t joint_count_ = 0;
  std::uint16_t morph_count_ = 0;
  std::uint8_t codec_ = 0;
  LoopMode loop_ = LoopMode::once;
  bool additive_ = false;
  bool has_root_motion_ = false;
  bool spins_ = false;
};

}  // namespace animkiln
