#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "importers/collada/document.h"

namespace animkiln::importers::collada {

/// What a `<source>` holds for each key.
struct KeyData {
  std::size_t width = 0;  ///< 0 if the sampler has no such source.
  std::vector<double> numbers;

  double at(std::size_t key, std::size_t index) const { return numbers[key * width + index]; }
};

/// A `<sampler>`: keys whose numbers each interpolate alone, so an angle moves as an angle.
struct Curve {
  enum class Interpolation : std::uint8_t { linear, step, bezier, hermite };
  /// Which value a time has where the curve jumps.
  enum class Side { before, after };

  std::vector<double> times;                  ///< Never falling. May be empty.
  std::vector<Interpolation> interpolations;  ///< From each key to the next.
  KeyData values, in_tangents, out_tangents;
  /// What the sampler asks for and does not get, as a message; or empty.
  std::string approximation;

  /// Fills `out` with the first of its numbers. Outside the keys, they hold.
  void evaluate(double time, Side side, std::span<double> out) const;
  bool is_cubic() const;
  /// Appends the times after 0 at which it jumps.
  void add_steps(std::vector<double>& steps) const;
};

/// Throws a `Refusal` for a damaged one.
Curve read_curve(Document& document, pugi::xml_node sampler);

}  // namespace animkiln::importers::collada
