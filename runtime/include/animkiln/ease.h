#pragma once

#include <animkiln/export.h>

#include <cstdint>
#include <string_view>

namespace animkiln {

/// Shapes the way from 0 to 1: `Ease::out_quad`, or `Ease::cubic_bezier(0.25F, 0.1F, 0.25F, 1)`.
struct ANIMKILN_API Ease {
  /// Bundles store these numbers, so a new kind goes last.
  // clang-format off
  enum Kind : std::uint32_t {
    linear,
    step,     ///< 0 until the end.
    bezier,   ///< Made by `cubic_bezier`.
    hermite,  ///< Smoothstep.
    sinerp,   ///< The same as `out_sine`.
    coserp,   ///< The same as `in_sine`.
    berp,     ///< Overshoots, and springs back.
    bounce,   ///< Out and back, so it ends at 0.
    clerp,    ///< Linear, and takes angles the short way round.
    in_quad, out_quad, in_out_quad,
    in_cubic, out_cubic, in_out_cubic,
    in_quart, out_quart, in_out_quart,
    in_quint, out_quint, in_out_quint,
    in_sine, out_sine, in_out_sine,
    in_expo, out_expo, in_out_expo,
    in_circ, out_circ, in_out_circ,
    in_back, out_back, in_out_back,
    in_elastic, out_elastic, in_out_elastic,
    in_bounce, out_bounce, in_out_bounce,
  };
  // clang-format on

  Kind kind = linear;
  float x1 = 0, y1 = 0, x2 = 0, y2 = 0;  ///< A Bézier's handles.

  constexpr Ease(Kind named = linear) : kind(named) {}
  /// As in CSS: `x1` and `x2` lie from 0 to 1, and `y1` and `y2` may overshoot.
  static constexpr Ease cubic_bezier(float x1, float y1, float x2, float y2) {
    Ease ease(bezier);
    ease.x1 = x1;
    ease.y1 = y1;
    ease.x2 = x2;
    ease.y2 = y2;
    return ease;
  }

  /// `t` is clamped to 0..1, and NaN counts as 0. The result may overshoot.
  float operator()(float t) const;
  /// Whether the kind is known and the handles are in range.
  bool valid() const;
  /// The word for it in definitions, such as "out_quad".
  std::string_view name() const;

  bool operator==(const Ease&) const = default;
};

}  // namespace animkiln
