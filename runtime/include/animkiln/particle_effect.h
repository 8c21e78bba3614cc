#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/curve.h>
#include <animkiln/math.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What a particle effect is made of. Times are in seconds, lengths in metres and angles in radians.
namespace animkiln {

/// The most that `ParticleDesc::max_particles` may be.
inline constexpr std::uint32_t max_particle_pool = 1U << 24;
/// The most effects in a chain of sub-emitters, the first included.
inline constexpr std::size_t max_sub_emitter_chain = 8;
/// The most `bursts` of one effect.
inline constexpr std::size_t max_particle_bursts = 256;
/// The most names in one list of events, of an effect or a trail.
inline constexpr std::size_t max_effect_events = 256;
/// The largest size of any other number in an effect or a trail.
inline constexpr double max_effect_number = 1e9;

/// A constant, or for each particle a random value between two.
template <class T>
struct Between {
  T min{};
  T max{};

  constexpr Between() = default;
  constexpr Between(T value) : min{value}, max{value} {}
  constexpr Between(T low, T high) : min{low}, max{high} {}
};

/// Where particles start and which way they leave, in the emitter's space.
struct EmitterShape {
  enum class Type : std::uint32_t {
    point,       ///< Along +Z.
    sphere,      ///< Outward.
    hemisphere,  ///< The half of a sphere toward +Z.
    box,         ///< Along +Z.
    cone,        ///< From a disc in the XY plane, within `angle` of +Z.
    circle,      ///< From a disc in the XY plane, outward in that plane.
    edge,        ///< From a line on the X axis, `size.x` long, along +Z.
  };

  Type type = Type::point;
  float radius = 0;     ///< Of a sphere, hemisphere, cone or circle.
  float thickness = 1;  ///< The outer share of the radius that is used: 0 is the surface or rim.
  float angle = 0;      ///< From a cone's axis to its side, up to pi.
  Vec3 size{};          ///< Of a box or an edge, centred on the emitter.
};

struct ParticleBurst {
  double time = 0;           ///< After the delay, and after the start of each loop.
  double interval = 0;       ///< Between repeats; 0 fires once.
  std::uint32_t count = 0;   ///< Particles each time.
  std::uint32_t cycles = 0;  ///< How often it fires, given an interval; 0 sets no limit.
};

/// A level plane that particles do not pass.
struct ParticleGround {
  float height = 0;
  float bounce = 0.5F;  ///< The share of its downward speed that a particle gets back.
  float friction = 0;   ///< The share of its speed along the ground that each bounce takes.
  bool die = false;     ///< A particle dies where it lands.
};

/// A burst of another effect of the same bundle, where a particle dies.
struct SubEmitter {
  std::string effect{};
  std::uint32_t count = 0;  ///< 0 means as many as the other effect's bursts have together.
};

/// In `local` space, particles move with their emitter, and so do gravity and the ground.
enum class ParticleSpace : std::uint8_t { world, local };

enum class Billboard : std::uint8_t { camera, velocity, off };

struct ParticleDesc {
  double rate = 0;                ///< Particles a second.
  double rate_over_distance = 0;  ///< Particles for each metre that the emitter moves.
  std::vector<ParticleBurst> bursts{};
  double delay = 0;     ///< Passes once, also when looping.
  double duration = 0;  ///< Of the emission; 0 goes on until stopped.
  bool loop = false;    ///< Starts over after the duration.
  double prewarm = 0;   ///< It starts as if it had been running for this long.
  /// Events that fire the effect. With any, an emitter waits for them instead of running.
  std::vector<std::string> on_events{};
  EmitterShape shape{};
  ParticleSpace space = ParticleSpace::world;
  float inherit_velocity = 0;  ///< The share of its emitter's velocity that a particle gets.

  Between<double> lifetime = 1;
  Between<float> size = 0.1F;
  Between<float> speed = 1;
  Between<Color> color{};
  Between<float> rotation{};
  Between<float> spin{};  ///< Radians a second.

  /// Over age / lifetime. One without keys is not used.
  CurveDesc size_over_life{};      ///< Floats that multiply.
  CurveDesc color_over_life{};     ///< Colours that multiply.
  CurveDesc velocity_over_life{};  ///< Vectors that add, in the effect's space.
  CurveDesc frame_over_life{};     ///< Floats, rounded down to a frame of the sheet.

  Vec3 gravity{};
  float drag = 0;  ///< dv/dt = gravity - drag * v.
  std::optional<ParticleGround> ground{};
  std::optional<SubEmitter> on_death{};

  std::string material{};
  std::string mesh = "quad";
  Billboard billboard = Billboard::camera;
  float stretch = 0.05F;      ///< A `velocity` billboard grows by this many seconds of travel.
  std::uint16_t columns = 1;  ///< Of the sprite sheet, whose frames count from the top left.
  std::uint16_t rows = 1;

  std::uint32_t max_particles = 10'000;  ///< Of one emitter.
  std::uint32_t seed = 0;
  bool cosmetic = false;  ///< Left out of snapshots, and left alone by a restore.
  /// The emitter runs the effect anew each time that this window opens, until it closes. With
  /// `on_events`, only those inside the window count.
  std::string during{};
  float min_weight = 0;  ///< Those of `on_events` count only with at least this weight.
  std::string image{};   ///< The name of an `EncodedImage`, which is its sheet.
};

/// Never fails: `BundleBuilder::finish` reports what is wrong with the description.
ANIMKILN_API EncodedAsset encode(const ParticleDesc& desc);

class ANIMKILN_API ParticleEffect : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("PRTC");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<ParticleEffect> from(const Asset& asset);

  /// A copy of all that it holds: for tools, or to make a variant.
  ParticleDesc describe() const;

 private:
  explicit ParticleEffect(const Asset& asset) : Asset(asset) {}
};

}  // namespace animkiln
