#include <animkiln/ease.h>
#include <animkiln/math.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "runtime/src/curve/eased.h"
#include "runtime/src/math/portable.h"

namespace animkiln {
namespace detail {
namespace {

constexpr float max_bezier_overshoot = 100;
constexpr float back_overshoot = 1.70158F;

constexpr std::string_view names[] = {
    "linear",    "step",       "bezier",       "hermite",    "sinerp",      "coserp",
    "berp",      "bounce",     "clerp",        "in_quad",    "out_quad",    "in_out_quad",
    "in_cubic",  "out_cubic",  "in_out_cubic", "in_quart",   "out_quart",   "in_out_quart",
    "in_quint",  "out_quint",  "in_out_quint", "in_sine",    "out_sine",    "in_out_sine",
    "in_expo",   "out_expo",   "in_out_expo",  "in_circ",    "out_circ",    "in_out_circ",
    "in_back",   "out_back",   "in_out_back",  "in_elastic", "out_elastic", "in_out_elastic",
    "in_bounce", "out_bounce", "in_out_bounce"};
static_assert(std::size(names) == Ease::in_out_bounce + 1);

float quart(float t) { return quad(quad(t)); }
float quint(float t) { return quart(t) * t; }
float sine(float t) { return 1 - detail::portable::cos(t * (pi / 2)); }
float expo(float t) { return std::exp2(10 * t - 10); }
float circ(float t) { return 1 - std::sqrt(1 - t * t); }

float back_by(float overshoot, float t) { return t * t * ((overshoot + 1) * t - overshoot); }
float back(float t) { return back_by(back_overshoot, t); }
float half_back(float t) { return back_by(back_overshoot * 1.525F, t); }

float elastic_by(float period, float t) {
  return expo(t) * detail::portable::cos((1 - t) * (2 * pi / period));
}
float elastic(float t) { return elastic_by(0.3F, t); }
float half_elastic(float t) { return elastic_by(0.45F, t); }

/// Seen from its end it is a fall and three bounces, each a quarter as high as the one before.
float bounces(float t) {
  const float x = (1 - t) * 2.75F;
  if (x < 1) return 1 - quad(x);
  if (x < 2) return 0.25F - quad(x - 1.5F);
  if (x < 2.5F) return 0.0625F - quad(x - 2.25F);
  return 0.015625F - quad(x - 2.625F);
}

float berp(float t) {
  const float swing = detail::portable::sin(pi * t * (0.2F + 2.5F * cubic(t)));
  return (swing * std::pow(1 - t, 2.2F) + t) * (1 + 1.2F * (1 - t));
}

/// One coordinate of a Bézier from 0 to 1 with handles `a` and `b`.
double bezier_at(double a, double b, double s) {
  return s * (3 * a + s * (3 * b - 6 * a + s * (1 + 3 * a - 3 * b)));
}

/// Newton's method, kept inside a shrinking bracket, since x may stand still.
float bezier(const Ease& ease, float t) {
  const double a = ease.x1;
  const double b = ease.x2;
  double low = 0;
  double high = 1;
  double s = t;
  for (int step = 0; step < 48; ++step) {
    const double miss = bezier_at(a, b, s) - t;
    if (std::abs(miss) < 1e-12) break;
    (miss < 0 ? low : high) = s;
    const double slope = 3 * a + s * (6 * b - 12 * a + s * (3 + 9 * a - 9 * b));
    const double guess = slope > 0 ? s - miss / slope : low;
    s = guess > low && guess < high ? guess : (low + high) / 2;
  }
  return static_cast<float>(bezier_at(ease.y1, ease.y2, s));
}

}  // namespace

float eased_by_call(const Ease& ease, float t) {
  if (t <= 0) return 0;
  if (t >= 1) return ease.kind == Ease::bounce ? 0 : 1;
  // clang-format off
  switch (ease.kind) {
    case Ease::step:           return 0;
    case Ease::bezier:         return bezier(ease, t);
    case Ease::berp:           return berp(t);
    case Ease::bounce:         return std::abs(detail::portable::sin(2 * pi * quad(t + 1)) * (1 - t));
    case Ease::in_quart:       return quart(t);
    case Ease::out_quart:      return out<quart>(t);
    case Ease::in_out_quart:   return in_out<quart>(t);
    case Ease::in_quint:       return quint(t);
    case Ease::out_quint:      return out<quint>(t);
    case Ease::in_out_quint:   return in_out<quint>(t);
    case Ease::coserp:
    case Ease::in_sine:        return sine(t);
    case Ease::sinerp:
    case Ease::out_sine:       return detail::portable::sin(t * (pi / 2));
    case Ease::in_out_sine:    return in_out<sine>(t);
    case Ease::in_expo:        return expo(t);
    case Ease::out_expo:       return out<expo>(t);
    case Ease::in_out_expo:    return in_out<expo>(t);
    case Ease::in_circ:        return circ(t);
    case Ease::out_circ:       return out<circ>(t);
    case Ease::in_out_circ:    return in_out<circ>(t);
    case Ease::in_back:        return back(t);
    case Ease::out_back:       return out<back>(t);
    case Ease::in_out_back:    return in_out<half_back>(t);
    case Ease::in_elastic:     return elastic(t);
    case Ease::out_elastic:    return out<elastic>(t);
    case Ease::in_out_elastic: return in_out<half_elastic>(t);
    case Ease::in_bounce:      return bounces(t);
    case Ease::out_bounce:     return out<bounces>(t);
    case Ease::in_out_bounce:  return in_out<bounces>(t);
    default:                   return t;
  }
  // clang-format on
}

}  // namespace detail

float Ease::operator()(float t) const {
  return t > 0 ? detail::eased(*this, std::min(t, 1.0F)) : 0;
}

bool Ease::valid() const {
  return kind < std::size(detail::names) && x1 >= 0 && x1 <= 1 && x2 >= 0 && x2 <= 1 &&
         std::abs(y1) <= detail::max_bezier_overshoot &&
         std::abs(y2) <= detail::max_bezier_overshoot;
}

std::string_view Ease::name() const {
  return kind < std::size(detail::names) ? detail::names[kind] : "";
}

}  // namespace animkiln
