#pragma once

#include <animkiln/bundle.h>

#include <string>
#include <string_view>

namespace animkiln::cli {

/// C++ constants for the names in a bundle, as `baked::<title>::clips::walk`.
std::string names_header(const Bundle& bundle, std::string_view title);

/// A name as a C++ identifier that no keyword or usual macro takes: `Armature|Walk` gives
/// `Armature_Walk`, `2H` gives `_2H` and `switch` gives `switch_`.
std::string to_identifier(std::string_view name);

}  // namespace animkiln::cli
