#pragma once

#include <cstdint>
#include <string>

namespace animkiln::source {
struct Model;
}

// The texts of definitions files to start from. Each bakes as it is, and has a scene "main".
namespace animkiln::cli {

/// Lists the model's clips, each with the loop setting that its name and its motion suggest.
std::string model_starter(const source::Model& model, const std::string& path);

/// A seed gives the same text on every platform.
std::string effect_starter(std::uint64_t seed);
std::string ability_starter(std::uint64_t seed);

}  // namespace animkiln::cli
