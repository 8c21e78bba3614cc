#pragma once

#include <cstddef>
#include <cstdint>

// The two orders that systems keep. A row is only a place: a system is linked, and takes its
// places, once a game calls something that needs it.
namespace animkiln::detail {

inline constexpr std::size_t max_passes = 16;

/// The order of saving, restoring and rebinding. `on_destroy` goes through it backwards.
enum class SystemId : std::uint8_t {
  properties,
  scenes,
  tweens,
  property_clips,
  flipbooks,
  followers,
  sequences,
  stepping,
  characters,
  first_pass,  ///< See `PassId`.
  particles = first_pass + max_passes,
  trails,
  expiry,
  hierarchy,  ///< Last, so that a reload finds the models in place.
  count,
};

/// The order of an update: a sword follows the hand that IK moved, and its sparks leave the sword.
enum class Phase : std::uint8_t {
  cues,
  pass_starts,      ///< Before anything has moved.
  sequence_clocks,  ///< Starts the property clips and flipbooks that fall due.
  stepping,
  tweens,
  property_clips,
  flipbooks,
  sequence_steps,
  followers,
  // Homing entities run last, so that they see their targets' new positions.
  homing_sequence_steps,
  homing_stepping,
  characters,  ///< Clocks, events, root motion and poses.
  passes,      ///< Those of the model stage.
  drop_expired_events,
  particles,
  trails,
  destroy_expired,  ///< Their effects have needed them until now.
  count,
};

}  // namespace animkiln::detail
