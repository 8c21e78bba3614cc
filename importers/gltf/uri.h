#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace animkiln::importers::gltf {

/// A `%` that starts no escape stands for itself.
std::string decode_percents(std::string_view encoded);

/// The bytes of a data URI as it stands in JSON, with any escapes. Nothing if it is damaged.
std::optional<std::string> decode_data_uri(std::string_view uri);

}  // namespace animkiln::importers::gltf
