#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importers/fbx/document.h"

namespace animkiln::importers::fbx {

bool starts_as_ascii(std::string_view bytes);
/// The version that the start of the file states, such as 7400.
std::optional<int> ascii_version(std::string_view bytes);
Record parse_ascii(Document& document, std::string_view bytes);
/// Gives nothing if the array holds something that is no number.
std::optional<std::vector<double>> decode_ascii_array(const Value& array);
/// Text with its `&quot;` and the like turned back into characters.
std::string unescape(std::string_view string);

}  // namespace animkiln::importers::fbx
