#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/math.h>
#include <animkiln/spline_path.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace animkiln {

inline constexpr std::size_t max_spline_segments = 65536;
/// No number of a spline may be larger, so that its squares stay finite.
inline constexpr float max_spline_number = 1e8F;

struct SplineOrbit {
  float radius = 0;  ///< In metres.
  float turns = 1;   ///< Over the whole path, from the binormal toward the normal.
};

struct SplineOscillation {
  float amplitude = 0;  ///< In metres.
  float cycles = 1;     ///< Over the whole path.
};

/// How a follower strays from its path. The parts add up.
struct ANIMKILN_API SplineOffsets {
  SplineOrbit orbit{};
  SplineOscillation horizontal{};  ///< Along the binormal.
  SplineOscillation vertical{};    ///< Along the normal.
  bool taper = true;               ///< Multiplies them by sin(πt), so they vanish at both ends.

  bool any() const {
    return orbit.radius != 0 || horizontal.amplitude != 0 || vertical.amplitude != 0;
  }
  /// In metres along the binormal and the normal.
  Vec2 at(float t) const;
};

/// How each follower's path differs. The first and last points never move.
struct ANIMKILN_API SplineRandom {
  bool reflect = false;  ///< Mirrors half of the paths, left to right.
  float jitter = 0;      ///< The farthest that a handle is moved, in metres.

  bool any() const { return reflect || jitter != 0; }
  /// Changes 3n + 1 points to those of one seed. A smooth join stays smooth.
  void apply(std::span<Vec3> points, std::uint64_t seed) const;
};

struct SplineDesc {
  /// A point, then two handles and a point for each segment.
  std::vector<Vec3> points{};
  bool constant_speed = false;
  SplineOffsets offsets{};
  SplineRandom random{};
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const SplineDesc& desc);

/// A baked path, with the offsets and the variety that its followers get.
class ANIMKILN_API Spline : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("SPLN");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Spline> from(const Asset& asset);

  /// Gives the point, tangent, frame, length and nearest point.
  const SplinePath& path() const { return path_; }
  const SplineOffsets& offsets() const { return offsets_; }
  const SplineRandom& random() const { return random_; }

  /// The path's point with the offsets added.
  Vec3 offset_point(float t) const;

 private:
  explicit Spline(const Asset& asset) : Asset(asset) {}

  SplinePath path_;
  SplineOffsets offsets_;
  SplineRandom random_;
};

}  // namespace animkiln
