#pragma once

#include <cstdint>
#include <string>

namespace animkiln::source {
struct Model;
}
namespace animkiln::importers {
struct ModelRequest;
}

// The texts of definitions files to start from. Each bakes as it is, and has a scene "main".
namespace animkiln::cli {

/// Lists the request's files and the model's clips, each with the settings that its name and its
/// motion suggest.
std::string model_starter(const source::Model& model, const importers::ModelRequest& request);

/// A seed gives the same text on every platform.
std::string effect_starter(std::uint64_t seed);
std::string ability_starter(std::uint64_t seed);

}  // namespace animkiln::cli
