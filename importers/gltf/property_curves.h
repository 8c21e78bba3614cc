#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importers/gltf/document.h"
#include "importers/source/keyed_clip.h"

// The curves of KHR_animation_pointer that drive no joint or morph.
namespace animkiln::importers::gltf {

/// `<node or material>/<property>`; nothing if the pointer leads to no property of such a thing.
std::optional<std::string> curve_name(Document& document, std::string_view pointer);

/// One curve for each number of a channel's values, with `.x` and so on after the name of a vector.
std::vector<source::Curve> trace_channel(const std::string& name, source::Channel channel);

}  // namespace animkiln::importers::gltf
