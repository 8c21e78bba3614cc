#pragma once

#include "runtime/src/saved/archive.h"

// The parts that saved state is made of.
namespace animkiln::detail {

enum class CharacterScope : std::uint8_t {
  graph,     ///< Its records alone.
  playback,  ///< All that `save_character` promises.
  whole,     ///< Also its handles, its LOD and its pose.
};

/// Reading takes the model's id, and an entity that is a character of that model, or none.
void exchange_character(Archive& archive, World& world, Entity entity, AssetId model,
                        CharacterScope scope);
/// Takes away the passes that `exchange_character` would save.
void remove_passes(World& world, Entity entity);

void exchange_characters(Archive& archive, World& world);
void exchange_transforms(Archive& archive, World& world);

/// The state of every system. The entities exist by then.
void exchange_systems(Archive& archive, World& world);

}  // namespace animkiln::detail
