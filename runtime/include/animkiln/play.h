#pragma once

#include <animkiln/bundle.h>
#include <animkiln/entity.h>
#include <animkiln/playback.h>
#include <animkiln/result.h>

#include <string_view>

namespace animkiln {

class World;

/// Finds a skeletal clip, property clip, flipbook, blend, controller or sequence. They share one
/// namespace, in which the model's own clips come first. The error offers the nearest names.
ANIMKILN_API Result<Asset> find_playable(const Bundle& bundle, std::string_view name,
                                         const Model* model = nullptr);

/// Plays any of those kinds, as its own function would. Clips, blends and controllers need an
/// entity with a model. A sequence takes `speed` and `delay` alone.
ANIMKILN_API Result<> play(World& world, Entity entity, const Asset& asset,
                           const PlayOptions& options = {});

/// The same by name, with the entity's model's own clips first.
ANIMKILN_API Result<> play(World& world, Entity entity, const Bundle& bundle, std::string_view name,
                           const PlayOptions& options = {});

}  // namespace animkiln
