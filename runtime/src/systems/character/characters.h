#pragma once

#include <animkiln/world.h>

#include <span>

#include "runtime/src/ecs/system.h"

namespace animkiln::detail {

inline constexpr std::string_view morph_prefix = "morph.";

/// What other systems ask of the `CharacterSystem`. Calling through this links none of it.
class Characters : public System {
 public:
  static constexpr SystemId id = SystemId::characters;

  /// In no order.
  virtual std::span<const Entity> entities() const = 0;
  /// Whether the entity is a character that root motion may move.
  virtual bool applies_root_motion(Entity entity) const = 0;
  /// Advances a character, if the entity is one, ahead of the system's phase: by `dt` seconds from
  /// `begin` into the update. The phase then only poses it. One character's calls come together.
  virtual void advance_early(Entity entity, double begin, double dt) = 0;
  /// Advances a character to `time` seconds into the update, for a cue. What follows in the update
  /// goes on from there.
  virtual void advance_until(Entity entity, double time) = 0;
  /// Registers a property that starts with `morph_prefix`, unless the world has it.
  virtual void register_morph_property(std::string_view property) = 0;
  /// Poses a character that has yet to have its first update.
  virtual void pose_if_new(Entity entity) = 0;
};

/// Gives the entity and those that it is attached to their first pose, if they have had none.
/// Whatever starts on a joint calls this, so that it does not start from the rest pose.
void pose_with_parents(World& world, Entity entity);

}  // namespace animkiln::detail
