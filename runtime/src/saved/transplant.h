#pragma once

#include "runtime/src/saved/archive.h"

// Moving state between two worlds of one process.
namespace animkiln::detail {

/// These take from an entity its tweens, follower, sequence and players; its emitters and trail;
/// and its inertial offsets and set morphs.
void clear_players(World& world, Entity entity);
void clear_effects(World& world, Entity entity);
void clear_pose_edits(World& world, Entity entity);

/// Copies the graph and the set morphs between characters of one model. Does nothing if the graph
/// has a node of the game's own.
void copy_playback(World& from, Entity source, World& to, Entity target);

/// Adds all the state of one world to another. Each of its entities has a pair.
void transplant(World& from, World& to, Vector<EntityPair> pairs);

}  // namespace animkiln::detail
