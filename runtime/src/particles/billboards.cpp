#include <animkiln/particle_output.h>

#include <algorithm>

namespace animkiln {
namespace {

// From the middle of a quad to its right and top edges.
struct HalfAxes {
  Vec3 right;
  Vec3 up;
};

HalfAxes rolled(HalfAxes plane, const ParticleInstance& particle) {
  const float cosine = std::cos(particle.rotation) * particle.size / 2;
  const float sine = std::sin(particle.rotation) * particle.size / 2;
  return {plane.right * cosine + plane.up * sine, plane.up * cosine - plane.right * sine};
}

// The top of the quad leads. It stretches by the motion that the camera sees, so a particle that
// flies at the camera stays a square.
HalfAxes stretched(HalfAxes screen, Vec3 eye, const ParticleInstance& particle, float stretch) {
  const Vec3 to_eye = normalize(eye - particle.position, cross(screen.right, screen.up));
  const Vec3 seen = particle.velocity - to_eye * dot(particle.velocity, to_eye);
  const float speed = length(seen);
  const Vec3 up = speed > 1e-4F ? seen / speed : screen.up;
  return {normalize(cross(up, to_eye), screen.right) * (particle.size / 2),
          up * ((particle.size + speed * stretch) / 2)};
}

}  // namespace

std::size_t expand_billboards(const ParticleBatch& batch, const Transform& camera,
                              std::span<EffectVertex> out) {
  const Quat facing = batch.billboard == Billboard::off ? Quat{} : normalize(camera.rotation);
  const HalfAxes plane{rotate(facing, {1, 0, 0}), rotate(facing, {0, 1, 0})};
  const std::uint32_t columns = std::max<std::uint32_t>(batch.columns, 1);
  const Vec2 cell{1 / static_cast<float>(columns), 1 / std::max<float>(batch.rows, 1)};

  const std::size_t count = std::min(batch.instances.size(), out.size() / 4);
  for (std::size_t i = 0; i < count; ++i) {
    const ParticleInstance& particle = batch.instances[i];
    const auto [right, up] = batch.billboard == Billboard::velocity
                                 ? stretched(plane, camera.position, particle, batch.stretch)
                                 : rolled(plane, particle);
    const std::uint32_t row = particle.frame / columns;
    const Vec2 corner{static_cast<float>(particle.frame % columns) * cell.x,
                      static_cast<float>(row) * cell.y};
    const Vec3 middle = particle.position;
    out[4 * i] = {middle - right - up, corner + Vec2{0, cell.y}, particle.color};
    out[4 * i + 1] = {middle + right - up, corner + cell, particle.color};
    out[4 * i + 2] = {middle + right + up, corner + Vec2{cell.x, 0}, particle.color};
    out[4 * i + 3] = {middle - right + up, corner, particle.color};
  }
  return 4 * count;
}

}  // namespace animkiln
