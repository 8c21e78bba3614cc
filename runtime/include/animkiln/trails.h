#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/curve.h>
#include <animkiln/math.h>
#include <animkiln/name.h>
#include <animkiln/particle_output.h>
#include <animkiln/world.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Ribbons left behind by one or two points on an entity. Times are in seconds.
namespace animkiln {

/// The most that a trail's `rate` times its `lifetime` may be.
inline constexpr std::size_t max_trail_points = 65'536;

struct TrailDesc {
  double lifetime = 0.3;  ///< Of each point.
  double rate = 120;      ///< Points a second, however long the updates are.
  float width = 0.1F;     ///< In metres, of a trail with one anchor.
  Color color{};
  /// Over age / lifetime; both multiply. One without keys is not used.
  CurveDesc width_over_life{};
  CurveDesc color_over_life{};
  std::string material{};
  /// Events that switch it on and off. With any `start_on`, it starts switched off.
  std::vector<std::string> start_on{};
  std::vector<std::string> stop_on{};
  bool cosmetic = false;  ///< Left out of snapshots, and left alone by a restore.
  std::string during{};   ///< It draws only while this window is open.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const TrailDesc& desc);

class ANIMKILN_API Trail : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("TRAL");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<Trail> from(const Asset& asset);

  /// A copy of all that it holds: for tools, or to make a variant.
  TrailDesc describe() const;

 private:
  explicit Trail(const Asset& asset) : Asset(asset) {}
};

/// A point in the space of a joint of the entity's own model, or without one of the entity.
struct TrailAnchor {
  Name joint{};
  Vec3 offset{};
};

/// With one anchor the ribbon faces the camera. With two it spans them, as a blade does.
struct TrailOptions {
  TrailAnchor from{};
  std::optional<TrailAnchor> to{};
};

/// Starts the entity's trail, and stops the one that it had. Fails on a stale entity, an unknown
/// joint or an offset that is not finite.
ANIMKILN_API Result<> start_trail(World& world, Entity entity, const Trail& trail,
                                  const TrailOptions& options = {});
/// What it has drawn fades away, as it does when the entity is destroyed.
ANIMKILN_API void stop_trail(World& world, Entity entity);
/// The entity has jumped, or will before the next update: the ribbon breaks instead of following.
ANIMKILN_API void teleport_trail(World& world, Entity entity);

/// One unbroken ribbon: a triangle strip in world space, from its oldest end. `uv.x` is
/// age / lifetime, and `uv.y` is 0 on the side of `from` and 1 on the other.
struct TrailStrip {
  Entity entity{};
  std::string_view material{};
  std::span<const EffectVertex> vertices{};  ///< In the caller's buffer.
};

/// A buffer of this size is enough for `fill_trails`.
ANIMKILN_API std::size_t trail_vertex_count(const World& world);
/// Writes every ribbon that fits, as seen from the point `eye`. The strips last until the next
/// fill, update or reload.
ANIMKILN_API std::span<const TrailStrip> fill_trails(World& world, std::span<EffectVertex> buffer,
                                                     Vec3 eye);

}  // namespace animkiln
