#pragma once

#include <animkiln/math.h>
#include <animkiln/particle_effect.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// Particles for a renderer, in world space.
namespace animkiln {

class World;

struct ParticleInstance {
  Vec3 position{};
  float size = 0;  ///< A quad's width.
  Vec3 velocity{};
  float rotation = 0;  ///< Radians, anticlockwise as seen from the front.
  Color color{};
  std::uint32_t frame = 0;
};

/// Instances that one call can draw.
struct ParticleBatch {
  std::string_view material{};
  std::string_view mesh{};
  Billboard billboard = Billboard::camera;
  float stretch = 0;
  std::uint16_t columns = 1;
  std::uint16_t rows = 1;
  std::span<const ParticleInstance> instances{};  ///< In the caller's buffer.
  std::string_view image{};
};

struct FillOptions {
  /// Sorts each batch back to front, as seen from this point.
  std::optional<Vec3> sort_from{};
};

/// Writes every live particle to `buffer`, or as many as fit: `particle_counts(world).alive` is
/// enough. The batches are in order of material and mesh, and last until the next fill, update or
/// reload. It uses the world's threads.
ANIMKILN_API std::span<const ParticleBatch> fill_particles(World& world,
                                                           std::span<ParticleInstance> buffer,
                                                           const FillOptions& options = {});

struct EffectVertex {
  Vec3 position{};
  Vec2 uv{};  ///< From the top left of the texture.
  Color color{};
};

/// Writes four vertices for each instance, anticlockwise from the bottom left: draw 0 1 2, 0 2 3.
/// The camera looks along its own -Z. Stops when `out` is full, and gives the count written.
ANIMKILN_API std::size_t expand_billboards(const ParticleBatch& batch, const Transform& camera,
                                           std::span<EffectVertex> out);

}  // namespace animkiln
