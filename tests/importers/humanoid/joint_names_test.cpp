#include "importers/humanoid/joint_names.h"

#include <doctest/doctest.h>

#include <ostream>

namespace animkiln::test {
namespace {

using importers::is_twist_name;
using importers::opposite_name;

TEST_CASE("joint names: a side marker is swapped in its own style") {
  const std::pair<std::string, std::string> pairs[] = {
      {"LeftArm", "RightArm"},
      {"mixamorig:LeftHandRing1", "mixamorig:RightHandRing1"},
      {"hand.L", "hand.R"},
      {"DEF-shin.L.001", "DEF-shin.R.001"},
      {"l_foot", "r_foot"},
      {"Bip01 L Thigh", "Bip01 R Thigh"},
      {"footstep_left", "footstep_right"},
      {"left", "right"},
      {"STEP_LEFT", "STEP_RIGHT"},
      {"eyeBlinkLeft", "eyeBlinkRight"},
      {"mesh/blink_L", "mesh/blink_R"},
      {"eye_l/blink_l", "eye_r/blink_r"},
      {"lShldrBend", "rShldrBend"},
      {"HumanLThigh", "HumanRThigh"},
      {"HandL", "HandR"},
      {"Lefthand", "Righthand"},
      {"lfemur", "rfemur"},
      {"lfoot", "rfoot"},
      {"Lf_arm", "Rt_arm"},
      {"左ひじ", "右ひじ"},
      {"Robot_R:arm_l", "Robot_R:arm_r"},
      {"step:L", "step:R"}};
  for (const auto& [left, right] : pairs) {
    CHECK(opposite_name(left).value_or("none") == right);
    CHECK(opposite_name(right).value_or("none") == left);
  }
}

TEST_CASE("joint names: a word that only looks like a marker has no side") {
  for (const std::string name : {"", "root", "Leg", "rear", "ring", "leftover", "upright", "Bright",
                                 "cleft", "CTRL", "ROLL", "LOD1", "tail", "Rig_L:Hips", "頭"}) {
    INFO(name);
    CHECK_FALSE(opposite_name(name).has_value());
  }
}

TEST_CASE("joint names: twist and roll joints") {
  for (const char* name : {"lowerarm_twist_01_l", "LeftForeArmRoll", "Bip01 L ForeTwist1",
                           "leftarmroll", "UPPERARMTWIST", "左手捩"}) {
    CHECK(is_twist_name(name));
  }
  for (const char* name : {"LeftForeArm", "Troll_Arm", "scroll", "controller", "Twister:Hips"}) {
    CHECK_FALSE(is_twist_name(name));
  }
}

}  // namespace
}  // namespace animkiln::test
