#pragma once

#include <animkiln/math.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

// An entity's `Transform` component is relative to its parent, or to a joint of its parent.
namespace animkiln {

/// Fails if either entity is stale, the parent's model lacks the joint, or it would make a cycle.
/// When a parent is destroyed its children stay, and their transforms become world space, as by
/// `detach`.
ANIMKILN_API Result<> attach(World& world, Entity child, Entity parent, Name joint = {});
/// Leaves the entity where it is in the world. A tween, clip or path that goes on writing its
/// transform writes world space from then on.
ANIMKILN_API void detach(World& world, Entity child);
/// No entity, if there is none.
ANIMKILN_API Entity parent_of(const World& world, Entity child);

/// Worked out when asked, from the latest transforms and poses, so it never lags an update.
ANIMKILN_API Matrix world_matrix(const World& world, Entity entity);
ANIMKILN_API Transform world_transform(const World& world, Entity entity);
/// The space that the entity's `Transform` is in.
ANIMKILN_API Matrix parent_matrix(const World& world, Entity entity);

}  // namespace animkiln
