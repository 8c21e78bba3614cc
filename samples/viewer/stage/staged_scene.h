#pragma once

#include <animkiln/bundle.h>
#include <animkiln/scene.h>
#include <animkiln/world.h>

#include <string_view>
#include <vector>

namespace animkiln::preview {

/// A scene that is spawned without a game: each property that it lists and the world lacks gets a
/// stand-in, which `get_property` reads like any other.
struct StagedScene {
  SceneDesc desc;
  Entity scene;
  /// In step with `desc.entities`. A handle stays here when its entity is destroyed.
  std::vector<Entity> entities;
};

/// Fails if the bundle has no such scene, or it cannot be spawned.
Result<StagedScene> stage_scene(World& world, const Bundle& bundle, std::string_view name);

}  // namespace animkiln::preview
