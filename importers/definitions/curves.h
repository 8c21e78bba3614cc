#pragma once

#include <animkiln/curve.h>

#include <optional>

#include "importers/definitions/context.h"

namespace animkiln::importers::definitions {

/// A curve's name, the curve itself, or just its list of keys. `wanted` is the type that its use
/// needs, if that is known. The result's `type` is set unless nothing settles it. An absent field
/// gives a curve without keys.
CurveDesc read_curve(Context& context, const Field& field, std::optional<ValueType> wanted);

/// The same from `keys`, `type` and `interpolation`, in an object that has other keys too.
CurveDesc read_curve_keys(Object& object, std::optional<ValueType> wanted);

}  // namespace animkiln::importers::definitions
