#pragma once

#include "tests/runtime/graph/actor.h"

namespace animkiln::test {

/// `actor_rig`, and more clips that move the hand:
///
///     chop    1 s            x by t; windows "swing" 0.2 to 0.5 and "cancel" 0.4 to 0.7; "hit" at
///     0.6;
///                            the curve "glow" from 0 to 2
///     one     1 s, loops     z from 0 at the marker "left" to 1 at "right", and back; a "step" at
///     each two     2 s, loops     the same, twice limp    1 s, loops     the same, with "right" at
///     0.2 twist   1 s            the hip turned a quarter about +Y spin    1 s            the
///     spine turns about +Y by t radians talk    1 s            the smile by t; "glow" is 4 and
///     "pitch" 1
///
/// The mask "mouth" covers the smile and "glow", and no joint.
TestRig fighter_rig();

/// A controller with every kind of rule. Its triggers are "attack" and "dodge".
ControllerDesc fighter();

/// The rig with "fighter", the empty-or-kicking controller "kicker", and "gait", a blend of "one",
/// "two" and "limp" at speeds 0, 1 and 2.
Bundle fighter_bundle(const TestRig& rig = fighter_rig(), const ControllerDesc& rules = fighter());

}  // namespace animkiln::test
