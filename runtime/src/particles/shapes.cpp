#include <algorithm>

#include "runtime/src/math/portable.h"
#include "runtime/src/particles/effect.h"

namespace animkiln::detail {
namespace {

// A point on the unit circle, by rejection: it needs no trigonometry, whose last bits would differ
// from one platform to the next.
Vec3 on_circle(std::uint32_t word) {
  for (std::uint32_t attempt = 1;; word = scramble(word + attempt++)) {
    const float x = (static_cast<float>(word >> 16) + 0.5F) * (2 * half_word_scale) - 1;
    const float y = (static_cast<float>(word & 0xFFFF) + 0.5F) * (2 * half_word_scale) - 1;
    const float squared = x * x + y * y;
    if (squared <= 1) return Vec3{x * x - y * y, 2 * x * y, 0} / squared;
  }
}

// Even heights are even areas on a sphere.
Vec3 on_cap(std::uint32_t around, float share, float lowest_z) {
  const float z = 1 - share * (1 - lowest_z);
  return on_circle(around) * std::sqrt(std::max(1 - z * z, 0.0F)) + Vec3{0, 0, z};
}

float disc_radius(const EmitterShape& shape, float share) {
  const float inner = 1 - shape.thickness;
  return shape.radius * std::sqrt(lerp(inner * inner, 1, share));
}

float ball_radius(const EmitterShape& shape, float share) {
  if (shape.radius == 0) return 0;
  const float inner = 1 - shape.thickness;
  return shape.radius * portable::cbrt(lerp(inner * inner * inner, 1, share));
}

}  // namespace

Launch sample_shape(const SubEffect& sub_effect, std::uint32_t key) {
  using Type = EmitterShape::Type;
  const EmitterShape& shape = sub_effect.desc.shape;
  const auto word = [key](std::uint32_t index) { return draw(key, Draw::shape, index); };
  const auto centred = [&](std::uint32_t index) { return unit(word(index)) - 0.5F; };
  switch (shape.type) {
    case Type::point:
      break;
    case Type::sphere:
    case Type::hemisphere: {
      const Vec3 out = on_cap(word(0), unit(word(1)), shape.type == Type::sphere ? -1 : 0);
      return {out * ball_radius(shape, unit(word(2))), out};
    }
    case Type::box:
      return {shape.size * Vec3{centred(0), centred(1), centred(2)}};
    case Type::cone: {
      const Vec3 out = on_cap(word(0), unit(word(1)), sub_effect.cone_cosine);
      if (shape.radius == 0) return {{}, out};
      return {on_circle(word(2)) * disc_radius(shape, unit(word(3))), out};
    }
    case Type::circle: {
      const Vec3 out = on_circle(word(0));
      return {out * disc_radius(shape, unit(word(1))), out};
    }
    case Type::edge:
      return {{shape.size.x * centred(0), 0, 0}};
  }
  return {};
}

}  // namespace animkiln::detail
