#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln::importers {

/// An attribute's value as it is written in an XML tag, or nothing.
std::string_view xml_attribute(std::string_view tag, std::string_view name);

/// Rewrites what valid Collada may hold, but Assimp misreads or refuses. Morph targets go.
std::string mend_collada(std::string_view text);

struct ColladaClip {
  std::string_view name;
  double start = 0, end = 0;              ///< In seconds; both 0 if the file gives none.
  std::set<std::string_view> animations;  ///< By id.
};

/// Assimp 5.2 overlooks a file's clips, and later versions merge some, so we find them.
std::vector<ColladaClip> collada_clips(std::string_view text);

/// The text without any clips, and with no animations but these.
std::string with_animations(std::string_view text, const std::set<std::string_view>& ids);

}  // namespace animkiln::importers
