#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "importers/collada/curve.h"
#include "importers/source/transform.h"

namespace animkiln::importers::collada {

/// A curve, and the run of an element's numbers that it drives.
struct Binding {
  std::shared_ptr<const Curve> curve;
  std::size_t first = 0, count = 0;
};

/// One of the transforms that a `<node>` lists.
struct TransformElement {
  enum class Kind { translate, rotate, scale, matrix, lookat };

  Kind kind{};
  std::string sid;
  std::size_t size = 0;  ///< How many of the numbers it has.
  std::array<double, 16> numbers{};
  std::vector<Binding> bindings;  ///< Where two overlap, the later wins.
};

/// Outermost first.
using TransformStack = std::vector<TransformElement>;

TransformStack read_transform_stack(const Document& document, pugi::xml_node node);

/// What `curve` drives by a selector such as ".ANGLE", "(3)(0)" or "". Nothing if it names no part
/// of the element.
std::optional<Binding> bind_curve(const TransformElement& element, std::string_view selector,
                                  std::shared_ptr<const Curve> curve);

/// The node relative to its parent.
source::Transform evaluate(const TransformStack& stack, double time);

}  // namespace animkiln::importers::collada
