#pragma once

#include <animkiln/blend.h>
#include <animkiln/curve.h>
#include <animkiln/spline.h>

#include <string>

// Each gives the text of an SVG file.
namespace animkiln::preview {

/// A line for each number of its values, with a mark at each key.
std::string plot(const Curve& curve);
/// A chart for each space of the tree: its clips, and where each weighs how much.
std::string plot(const Blend& blend);
/// From the top, the side and the front, to one scale, with its handles and its offsets.
std::string plot(const Spline& spline);

}  // namespace animkiln::preview
