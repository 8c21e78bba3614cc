#pragma once

#include <functional>
#include <span>

#include "importers/source/model.h"

namespace animkiln::source {

/// Follows a function from 0 to `duration` with lines, to within a ten-thousandth of its range. It
/// is smooth between its `corners`, at any of which it may jump.
Curve trace_curve(std::string name, const std::function<double(double)>& value, double duration,
                  std::vector<double> corners);

/// The part from `start` to `end`, with its times counted from `start`.
void cut_curve(Curve& curve, double start, double end);

/// Whether it has one value throughout.
bool is_flat(const Curve& curve);

}  // namespace animkiln::source
