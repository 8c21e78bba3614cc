#include "tests/importers/humanoid/body_parts.h"
#include "tests/importers/humanoid/rig_families.h"

namespace animkiln::test {
namespace {

using namespace figure;

/// Joints are named for where they are, so "Foot" is the toes and "Hand" the knuckles.
RigSketch smpl() {
  RigSketch rig;
  rig.chain("", {{"Pelvis", pelvis, "hips"},
                 {"Spine1", waist, "spine"},
                 {"Spine2", ribs, "chest"},
                 {"Spine3", chest, "upperChest"},
                 {"Neck", neck, "neck"},
                 {"Head", head, "head"}});
  add_arm(rig, "Spine3", {"@_Collar", "@_Shoulder", "@_Elbow", "@_Wrist"});
  rig.chain("@_Wrist", {{"@_Hand", wrist + Point(0.085, -0.01, 0)}});
  add_leg(rig, "Pelvis", {"@_Hip", "@_Knee", "@_Ankle", "@_Foot"});
  return rig;
}

/// As in a capture file, each chain ends in a marker.
RigSketch capture(RigSketch rig, const Names& trunk, const Names& arm, Names leg) {
  rig.chain("", {{trunk[0], pelvis, "hips"},
                 {trunk[1], waist, "spine"},
                 {trunk[2], chest, "chest"},
                 {trunk[3], neck, "neck"},
                 {trunk[4], head, "head"},
                 {"EndSite_" + trunk[4], crown}});
  add_arm(rig, trunk[2], arm);
  rig.chain(arm[3], {{"EndSite_" + arm[3], wrist + Point(0.17, 0, 0)}});
  leg.push_back("EndSite_" + leg.back());
  add_leg(rig, trunk[0], leg);
  return rig;
}

/// Branches start with a joint that lies on its parent, and the hand is split in two.
RigSketch cmu() {
  RigSketch rig("Left", "Right");
  rig.chain("", {{"Hips", pelvis, "hips"},
                 {"LowerBack", pelvis, "spine"},
                 {"Spine", ribs, "chest"},
                 {"Spine1", chest, "upperChest"},
                 {"Neck", chest, "neck"},
                 {"Neck1", neck},
                 {"Head", head, "head"},
                 {"EndSite_Head", crown}});
  rig.chain("Spine1", {{"@Shoulder", chest, "Shoulder"},
                       {"@Arm", shoulder, "UpperArm"},
                       {"@ForeArm", elbow, "LowerArm"},
                       {"@Hand", wrist, "Hand"},
                       {"EndSite_@Hand", wrist + Point(0.07, 0, 0)}});
  rig.chain("Hips", {{"@HipJoint", pelvis}});
  add_leg(rig, "@HipJoint", {"@UpLeg", "@Leg", "@Foot", "@ToeBase", "EndSite_@ToeBase"});
  return rig;
}

/// Its end markers have no length.
RigSketch lafan() {
  RigSketch rig("Left", "Right");
  rig.chain("", {{"Hips", pelvis, "hips"},
                 {"Spine", waist, "spine"},
                 {"Spine1", ribs, "chest"},
                 {"Spine2", chest, "upperChest"},
                 {"Neck", neck, "neck"},
                 {"Head", head, "head"},
                 {"EndSite_Head", head}});
  add_arm(rig, "Spine2", {"@Shoulder", "@Arm", "@ForeArm", "@Hand"});
  add_leg(rig, "Hips", {"@UpLeg", "@Leg", "@Foot", "@Toe"});
  rig.chain("@Hand", {{"EndSite_@Hand", wrist}});
  return rig.chain("@Toe", {{"EndSite_@Toe", ball}});
}

RigSketch bandai() {
  RigSketch rig;
  rig.chain("", {{"joint_Root", ground},
                 {"Hips", pelvis, "hips"},
                 {"Spine", waist, "spine"},
                 {"Chest", ribs, "chest"},
                 {"Neck", neck, "neck"},
                 {"Head", head, "head"},
                 {"EndSite_Head", head}});
  add_arm(rig, "Chest", {"Shoulder_@", "UpperArm_@", "LowerArm_@", "Hand_@"});
  add_leg(rig, "Hips", {"UpperLeg_@", "LowerLeg_@", "Foot_@", "Toes_@"});
  rig.chain("Hand_@", {{"EndSite_Hand_@", wrist}});
  return rig.chain("Toes_@", {{"EndSite_Toes_@", ball}});
}

}  // namespace

RigFamilies capture_rigs() {
  return {
      {"CMU", cmu()},
      {"LAFAN", lafan()},
      {"Bandai", bandai()},
      {"SMPL", smpl()},
      {"Xsens",
       capture(RigSketch("Left", "Right"), {"Hips", "Chest", "Chest2", "Neck", "Head"},
               {"@Collar", "@Shoulder", "@Elbow", "@Wrist"}, {"@Hip", "@Knee", "@Ankle", "@Toe"})},
      {"Rokoko",
       capture(RigSketch("Left", "Right"), {"Hips", "Spine1", "Spine2", "Neck", "Head"},
               {"@Shoulder", "@Arm", "@ForeArm", "@Hand"}, {"@Thigh", "@Shin", "@Foot", "@Toe"})},
      {"OptiTrack", capture(RigSketch(), {"Ann_Hip", "Ann_Ab", "Ann_Chest", "Ann_Neck", "Ann_Head"},
                            {"Ann_@Shoulder", "Ann_@UArm", "Ann_@FArm", "Ann_@Hand"},
                            {"Ann_@Thigh", "Ann_@Shin", "Ann_@Foot", "Ann_@Toe"})},
      {"Vicon", capture(RigSketch("l", "r"), {"root", "lowerback", "thorax", "lowerneck", "head"},
                        {"@clavicle", "@humerus", "@radius", "@hand"},
                        {"@femur", "@tibia", "@foot", "@toes"})}};
}

}  // namespace animkiln::test
