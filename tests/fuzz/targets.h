#pragma once

#include <animkiln/bundle.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

// The ways in for bytes that nobody vouches for. libFuzzer and the sweep call the same functions.
// None reads a file that the bytes name.
namespace animkiln::fuzz {

struct Target {
  std::string_view name;
  /// Whether the bytes were accepted. Throws if the product breaks a promise, short of crashing.
  bool (*run)(std::string_view bytes);
};

std::span<const Target> targets();

/// Looks up every asset, reads all that it offers and plays it, without `Bundle::verify`.
void play_everything(const Bundle& bundle);

/// Bakes definitions that may name "rig.glb", "hero.glb", "cape.glb", "hero.json" and "body.bvh",
/// and `other` as "input.bvh" or "input.vrm". Leaves out the clips with more than `most_samples` of
/// frames times joints, which would only slow a fuzzer down.
std::optional<Bundle> bake_definitions(std::string_view text, double most_samples,
                                       std::string_view other = {});

/// Loads a world's or a character's state, whatever its checksum, and plays on from it.
bool load_state(std::string_view text);
bool call_c_api(std::string_view bytes);
/// The bundle that those two use.
const char* golden_bundle_path();

std::string humanoid_bvh();
/// Of version 0 or 1, with a spring.
std::string humanoid_vrm(int version);

/// A small glTF with a leg, a skin, a morph target, and the clips "walk", "idle" and "lean".
std::string rig_model(bool binary);

}  // namespace animkiln::fuzz
