#pragma once

#include <string>
#include <string_view>

namespace animkiln::importers {

/// An attribute's value as it is written in an XML tag, or nothing.
std::string_view xml_attribute(std::string_view tag, std::string_view name);

/// Rewrites what valid Collada may hold, but Assimp misreads or refuses. Morph targets go.
std::string mend_collada(std::string_view text);

}  // namespace animkiln::importers
