#pragma once

#include <string_view>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

// The parts of `check_model`. Those that return a bool say whether what they checked is valid.
namespace animkiln::importers {

/// Such as `joint "hips"` in `file`.
Place place_in(const std::string& file, std::string_view kind, std::string_view name);

/// Within what a bundle's floats can hold, with room to add and multiply.
bool is_finite(double number);
bool is_finite(const source::Transform& transform);
bool is_finite(const glm::dmat4& matrix);
/// Whether it flattens space, whatever its scale.
bool is_singular(const glm::dmat4& matrix);

bool check_skin(const source::Model& model, const source::Skin& skin, Diagnostics& diagnostics);
bool check_mesh(const source::Model& model, const source::Mesh& mesh, Diagnostics& diagnostics);

/// What turns a joint's own lengths into shares of the whole model, for judging its motion.
struct Proportions {
  double size = 0;                   ///< The longest side of the box round the model at rest.
  std::vector<double> parent_scale;  ///< For each joint, in model space.
};

/// Samples every frame, for numbers that are not finite, pops and a loop's seam.
void check_clip(const source::Model& model, const source::Clip& clip,
                const Proportions& proportions, Diagnostics& diagnostics);

}  // namespace animkiln::importers
