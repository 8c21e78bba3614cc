#pragma once

#include "tests/importers/humanoid/rig_sketch.h"

// One human figure, which the sketches of all rig families are built on.
namespace animkiln::test::figure {

using Point = glm::dvec3;
using Names = std::vector<std::string>;

inline const Point ground(0), pelvis(0, 0.98, 0), waist(0, 1.08, -0.01), ribs(0, 1.2, -0.02),
    chest(0, 1.33, -0.02), neck(0, 1.5, -0.02), head(0, 1.6, 0), crown(0, 1.8, 0.02),
    eye(0.03, 1.67, 0.08), jaw(0, 1.61, 0.03), clavicle(0.04, 1.45, 0), shoulder(0.18, 1.44, -0.03),
    elbow(0.46, 1.44, -0.04), wrist(0.72, 1.44, -0.03), hip(0.09, 0.93, 0), knee(0.09, 0.51, 0.01),
    ankle(0.09, 0.09, -0.02), ball(0.09, 0.02, 0.11), toe_tip(0.09, 0.02, 0.18);

inline Point halfway(const Point& a, const Point& b) { return (a + b) / 2.0; }

/// From the clavicle to the hand.
void add_arm(RigSketch& rig, const std::string& parent, const Names& names);
/// From the thigh to the foot, then the toes and their tip if they are named.
void add_leg(RigSketch& rig, const std::string& parent, const Names& names);
/// `names` start at the thumb, and have a `#` for the bone's number, or for `metacarpal`. A fourth
/// bone is a tip.
void add_fingers(RigSketch& rig, const std::string& hand, const Names& names, int bones = 3,
                 const std::string& metacarpal = "");

}  // namespace animkiln::test::figure
