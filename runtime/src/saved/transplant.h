#pragma once

#include "runtime/src/saved/archive.h"

// Moving state between two worlds of one process.
namespace animkiln::detail {

/// Takes from an entity all that a scene could have started on it, but its graph and its goals.
void clear_playback(World& world, Entity entity);

/// Both are characters of one model. Does nothing if the graph has a node of the game's own.
void copy_graph(World& from, Entity source, World& to, Entity target);

/// Adds all the state of one world to another. Each of its entities has a pair.
void transplant(World& from, World& to, Vector<EntityPair> pairs);

}  // namespace animkiln::detail
