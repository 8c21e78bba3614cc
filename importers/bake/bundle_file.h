#pragma once

#include <animkiln/bundle.h>

#include <optional>
#include <string>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers {

/// Opens a bundle and checks its hash and every asset. Gives nothing after adding an error.
std::optional<Bundle> open_verified_bundle(const std::string& path, Diagnostics& diagnostics);

/// A runtime error's message without the file's name in front, which a diagnostic keeps apart.
std::string cause_of(const Error& error, const std::string& file);

}  // namespace animkiln::importers
