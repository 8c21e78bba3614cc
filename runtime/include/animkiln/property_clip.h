#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/curve.h>
#include <animkiln/playback.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln {

struct TrackDesc {
  std::string target{};  ///< A property's name: see `properties.h`.
  CurveDesc curve{};
};

struct EventDesc {
  double time = 0;
  std::string name{};
  std::optional<float> value{};
};

struct PropertyClipDesc {
  std::vector<TrackDesc> tracks{};  ///< No two with one target.
  std::vector<EventDesc> events{};  ///< Within the clip, in any order.
  LoopMode loop = LoopMode::once;
  std::optional<double> length{};  ///< In seconds; by default that of the longest track.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const PropertyClipDesc& desc);

struct Track {
  std::string_view target{};
  CurveView curve{};
};

/// Curves for an entity's properties, and events. `player.h` plays it.
class ANIMKILN_API PropertyClip : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("PCLP");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<PropertyClip> from(const Asset& asset);

  /// In seconds; 0 for a pose.
  double duration() const;
  LoopMode loop() const;

  std::size_t track_count() const;
  /// Empty for an index out of range, as is `event`.
  Track track(std::size_t index) const;

  /// Events are sorted by time, and lie within the clip.
  std::size_t event_count() const;
  ClipEvent event(std::size_t index) const;

 private:
  explicit PropertyClip(const Asset& asset) : Asset(asset) {}
};

}  // namespace animkiln
