#pragma once

#include "importers/compress/blocks/motion.h"

// The compressor's arithmetic on one joint, a sample to a lane. It gives the same bits on every
// SIMD target, so a bake does not depend on the processor.
namespace animkiln::importers {

struct JointRows {
  const Rig::Joint* joint;
  std::size_t samples;
  bool spins;
  ConstRows motion;          ///< The joint's own, by `MotionRow`.
  ConstRows parent_motion;   ///< Null for a root, as is the next.
  ConstRows parent_decoded;  ///< The parent's matrix, as the runtime will make it.
  ConstRows values;          ///< The joint's true channels.
  ConstRows decoded;         ///< Its channels, as the runtime will decode them.
};

/// Writes the three position channels that would put the joint in its place under the decoded
/// parent.
void steer_position(const JointRows& rows, Rows out);

/// Writes the three rotation channels that would undo the parent's turning error, and aim the
/// children at their places from the decoded position.
void steer_rotation(const JointRows& rows, Rows out);

/// Writes the decoded matrix, and returns the largest error of the joint's shell in metres.
float compose_joint(const JointRows& rows, Rows out);

}  // namespace animkiln::importers
