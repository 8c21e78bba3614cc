#include "tests/importers/humanoid/rig_families.h"

#include <array>

#include "tests/importers/humanoid/body_parts.h"

namespace animkiln::test {
namespace {

using namespace figure;

/// Three spine joints, one twist joint to a bone, and no metacarpals.
RigSketch unreal_4() {
  RigSketch rig("l", "r");
  rig.chain("", {{"root", ground},
                 {"pelvis", pelvis, "hips"},
                 {"spine_01", waist, "spine"},
                 {"spine_02", ribs, "chest"},
                 {"spine_03", chest, "upperChest"},
                 {"neck_01", neck, "neck"},
                 {"head", head, "head"}});
  add_arm(rig, "spine_03", {"clavicle_@", "upperarm_@", "lowerarm_@", "hand_@"});
  add_leg(rig, "pelvis", {"thigh_@", "calf_@", "foot_@", "ball_@"});
  add_fingers(rig, "hand_@",
              {"thumb_0#_@", "index_0#_@", "middle_0#_@", "ring_0#_@", "pinky_0#_@"});
  rig.chain("upperarm_@", {{"upperarm_twist_01_@", shoulder + Point(0.005, 0, 0)}});
  rig.chain("lowerarm_@", {{"lowerarm_twist_01_@", halfway(elbow, wrist)}});
  rig.chain("thigh_@", {{"thigh_twist_01_@", halfway(hip, knee)}});
  rig.chain("calf_@", {{"calf_twist_01_@", halfway(knee, ankle)}});
  rig.chain("root", {{"ik_foot_root", ground}, {"ik_foot_@", ankle}});
  return rig.chain(
      "root",
      {{"ik_hand_root", ground}, {"ik_hand_gun", wrist * Point(-1, 1, 1)}, {"ik_hand_@", wrist}});
}

RigSketch unreal_5(bool metahuman) {
  RigSketch rig("l", "r");
  rig.chain("", {{"root", ground},
                 {"pelvis", pelvis, "hips"},
                 {"spine_01", halfway(pelvis, waist), "spine"},
                 {"spine_02", waist},
                 {"spine_03", ribs, "chest"},
                 {"spine_04", halfway(ribs, chest)},
                 {"spine_05", chest, "upperChest"},
                 {"neck_01", neck, "neck"},
                 {"neck_02", halfway(neck, head)},
                 {"head", head, "head"}});
  add_arm(rig, "spine_05", {"clavicle_@", "upperarm_@", "lowerarm_@", "hand_@"});
  add_leg(rig, "pelvis", {"thigh_@", "calf_@", "foot_@", "ball_@"});
  add_fingers(rig, "hand_@", {"thumb_#_@", "index_#_@", "middle_#_@", "ring_#_@", "pinky_#_@"}, 3,
              "metacarpal");
  rig.chain("root", {{"ik_foot_root", ground}, {"ik_foot_@", ankle}});
  rig.chain(
      "root",
      {{"ik_hand_root", ground}, {"ik_hand_gun", wrist * Point(-1, 1, 1)}, {"ik_hand_@", wrist}});
  rig.chain("hand_@", {{"weapon_@", wrist + Point(0.07, -0.03, 0)}});
  const std::array<std::pair<std::string, std::array<Point, 2>>, 4> bones = {
      {{"upperarm", {shoulder, elbow}},
       {"lowerarm", {elbow, wrist}},
       {"thigh", {hip, knee}},
       {"calf", {knee, ankle}}}};
  for (const auto& [name, ends] : bones) {
    for (const int i : {1, 2}) {
      const std::string number = "_0" + std::to_string(i) + "_@";
      const Point at = glm::mix(ends[0], ends[1], i / 3.0);
      rig.chain(name + "_@", {{(name + "_twist").append(number), at}});
      if (metahuman)
        rig.chain((name + "_twist").append(number), {{(name + "_twistCor").append(number), at}});
    }
    if (!metahuman) continue;
    rig.chain(name + "_@", {{name + "_correctiveRoot_@", ends[0]},
                            {name + "_fwd_@", ends[0] + Point(0, 0, 0.05)}});
    rig.chain(name + "_correctiveRoot_@", {{name + "_bck_@", ends[0] - Point(0, 0, 0.05)}});
  }
  if (!metahuman) return rig;
  rig.chain("clavicle_@", {{"clavicle_scap_@", {0.1, 1.42, -0.1}}});
  rig.chain("foot_@", {{"ankle_fwd_@", ankle + Point(0, 0, 0.05)}});
  rig.chain("hand_@", {{"wrist_inner_@", wrist - Point(0, 0.02, 0)}});
  rig.chain("index_1_@", {{"index_01_half_@", wrist + Point(0.09, 0, 0.03)}});
  rig.chain("neck_02",
            {{"FACIAL_C_Neck2Root", halfway(neck, head)}, {"FACIAL_@_NeckA", {0.04, 1.55, 0.03}}});
  rig.chain("head", {{"FACIAL_C_FacialRoot", head + Point(0, 0.01, 0)}, {"FACIAL_@_Eye", eye}});
  rig.chain("FACIAL_C_FacialRoot", {{"FACIAL_C_Jaw", jaw}});
  rig.strand("FACIAL_C_FacialRoot", "FACIAL_@_Cheek#", 2, {0.05, 1.63, 0.07}, {0, 0.01, 0});
  return rig;
}

/// Deform chains in two segments to a bone, beside the chains that drive them.
RigSketch rigify() {
  RigSketch rig;
  rig.chain("", {{"root", ground},
                 {"DEF-spine", pelvis, "hips"},
                 {"DEF-spine.001", waist, "spine"},
                 {"DEF-spine.002", ribs, "chest"},
                 {"DEF-spine.003", chest, "upperChest"},
                 {"DEF-spine.004", neck, "neck"},
                 {"DEF-spine.005", halfway(neck, head)},
                 {"DEF-spine.006", head, "head"}});
  rig.chain("DEF-spine.003", {{"DEF-shoulder.@", clavicle, "Shoulder"},
                              {"DEF-upper_arm.@", shoulder, "UpperArm"},
                              {"DEF-upper_arm.@.001", halfway(shoulder, elbow)},
                              {"DEF-forearm.@", elbow, "LowerArm"},
                              {"DEF-forearm.@.001", halfway(elbow, wrist)},
                              {"DEF-hand.@", wrist, "Hand"}});
  rig.chain("DEF-spine", {{"DEF-thigh.@", hip, "UpperLeg"},
                          {"DEF-thigh.@.001", halfway(hip, knee)},
                          {"DEF-shin.@", knee, "LowerLeg"},
                          {"DEF-shin.@.001", halfway(knee, ankle)},
                          {"DEF-foot.@", ankle, "Foot"},
                          {"DEF-toe.@", ball, "Toes"}});
  rig.chain("DEF-spine", {{"DEF-pelvis.@", pelvis}});
  rig.chain("DEF-spine.003", {{"DEF-breast.@", {0.1, 1.35, 0.05}}});
  add_fingers(rig, "DEF-hand.@",
              {"DEF-thumb.0#.@", "DEF-f_index.0#.@", "DEF-f_middle.0#.@", "DEF-f_ring.0#.@",
               "DEF-f_pinky.0#.@"},
              3, "-palm");
  return rig;
}

RigSketch rigify_with_controls() {
  RigSketch rig = rigify();
  for (const std::string form : {"ORG-", "MCH-"}) {
    rig.chain("DEF-spine", {{form + "thigh.@", hip},
                            {form + "shin.@", knee},
                            {form + "foot.@", ankle},
                            {form + "toe.@", ball}});
    rig.chain("DEF-spine.003", {{form + "shoulder.@", clavicle},
                                {form + "upper_arm.@", shoulder},
                                {form + "forearm.@", elbow},
                                {form + "hand.@", wrist}});
  }
  rig.chain("DEF-spine", {{"thigh_fk.@", hip}, {"shin_fk.@", knee}, {"foot_fk.@", ankle}});
  return rig;
}

RigSketch auto_rig_pro() {
  RigSketch rig("l", "r");
  rig.chain("", {{"c_traj", ground},
                 {"root.x", pelvis, "hips"},
                 {"spine_01.x", waist, "spine"},
                 {"spine_02.x", chest, "chest"},
                 {"neck.x", neck, "neck"},
                 {"head.x", head, "head"}});
  add_arm(rig, "spine_02.x", {"shoulder.@", "arm_stretch.@", "forearm_stretch.@", "hand.@"});
  add_leg(rig, "root.x", {"thigh_stretch.@", "leg_stretch.@", "foot.@", "toes_01.@"});
  rig.chain("arm_stretch.@", {{"c_arm_twist_offset.@", shoulder}});
  rig.chain("forearm_stretch.@", {{"forearm_twist.@", halfway(elbow, wrist)}});
  rig.chain("leg_stretch.@", {{"leg_twist.@", halfway(knee, ankle)}});
  add_fingers(rig, "hand.@", {"c_thumb#.@", "c_index#.@", "c_middle#.@", "c_ring#.@"}, 3, "1_base");
  return rig;
}

RigSketch biped() {
  RigSketch rig;
  const Point between_hips = hip * Point(0, 1, 1);
  rig.chain("", {{"Bip01", between_hips},
                 {"Bip01 Pelvis", between_hips, "hips"},
                 {"Bip01 Spine", waist, "spine"},
                 {"Bip01 Spine1", chest, "chest"},
                 {"Bip01 Neck", neck, "neck"},
                 {"Bip01 Head", head, "head"},
                 {"Bip01 HeadNub", crown}});
  rig.chain("Bip01", {{"Bip01 Footsteps", ground}});
  add_arm(rig, "Bip01 Neck",
          {"Bip01 @ Clavicle", "Bip01 @ UpperArm", "Bip01 @ Forearm", "Bip01 @ Hand"});
  add_leg(rig, "Bip01 Spine",
          {"Bip01 @ Thigh", "Bip01 @ Calf", "Bip01 @ Foot", "Bip01 @ Toe0", "Bip01 @ Toe0Nub"});
  rig.strand("Bip01 @ UpperArm", "Bip01 @ ForeTwist#", 2, elbow, (wrist - elbow) / 2.0);
  add_fingers(rig, "Bip01 @ Hand", {"Bip01 @ Finger0#", "Bip01 @ Finger1#", "Bip01 @ Finger2#"});
  return rig;
}

RigSketch cat() {
  RigSketch rig;
  rig.chain("", {{"Character001", ground},
                 {"Base HumanPelvis", pelvis, "hips"},
                 {"Base HumanSpine1", waist, "spine"},
                 {"Base HumanSpine2", ribs, "chest"},
                 {"Base HumanRibcage", chest, "upperChest"},
                 {"Base HumanNeck1", neck, "neck"},
                 {"Base HumanHead", head, "head"}});
  add_arm(rig, "Base HumanRibcage",
          {"Base Human@ArmCollarbone", "Base Human@Arm1", "Base Human@Arm2", "Base Human@ArmPalm"});
  add_leg(rig, "Base HumanPelvis",
          {"Base Human@Leg1", "Base Human@Leg2", "Base Human@LegAnkle", "Base Human@LegDigit11"});
  rig.chain("Character001", {{"Base Human@LegPlatform", ankle * Point(1, 0, 1)}});
  add_fingers(rig, "Base Human@ArmPalm",
              {"Base Human@ArmDigit1#", "Base Human@ArmDigit2#", "Base Human@ArmDigit3#",
               "Base Human@ArmDigit4#", "Base Human@ArmDigit5#"});
  return rig;
}

RigSketch character_creator() {
  RigSketch rig;
  rig.chain("", {{"CC_Base_BoneRoot", ground},
                 {"CC_Base_Hip", pelvis, "hips"},
                 {"CC_Base_Waist", waist, "spine"},
                 {"CC_Base_Spine01", ribs, "chest"},
                 {"CC_Base_Spine02", chest, "upperChest"},
                 {"CC_Base_NeckTwist01", neck, "neck"},
                 {"CC_Base_NeckTwist02", halfway(neck, head)},
                 {"CC_Base_Head", head, "head"},
                 {"CC_Base_FacialBone", head},
                 {"CC_Base_@_Eye", eye}});
  rig.chain("CC_Base_FacialBone",
            {{"CC_Base_JawRoot", jaw}, {"CC_Base_Tongue01", jaw + Point(0, 0, 0.02)}});
  rig.chain("CC_Base_FacialBone", {{"CC_Base_UpperJaw", jaw + Point(0, 0.01, 0)}});
  rig.chain("CC_Base_Hip", {{"CC_Base_Pelvis", pelvis}});
  add_arm(rig, "CC_Base_Spine02",
          {"CC_Base_@_Clavicle", "CC_Base_@_Upperarm", "CC_Base_@_Forearm", "CC_Base_@_Hand"});
  add_leg(rig, "CC_Base_Pelvis",
          {"CC_Base_@_Thigh", "CC_Base_@_Calf", "CC_Base_@_Foot", "CC_Base_@_ToeBase",
           "CC_Base_@_BigToe1"});
  rig.chain("CC_Base_@_Foot", {{"CC_Base_@_ToeBaseShareBone", ball}});
  rig.chain("CC_Base_@_Calf", {{"CC_Base_@_KneeShareBone", knee}});
  rig.strand("CC_Base_@_Calf", "CC_Base_@_CalfTwist0#", 2, knee, (ankle - knee) / 2.0);
  rig.strand("CC_Base_@_Forearm", "CC_Base_@_ForearmTwist0#", 2, elbow, (wrist - elbow) / 2.0);
  add_fingers(rig, "CC_Base_@_Hand",
              {"CC_Base_@_Thumb#", "CC_Base_@_Index#", "CC_Base_@_Mid#", "CC_Base_@_Ring#",
               "CC_Base_@_Pinky#"});
  return rig;
}

RigSketch daz() {
  RigSketch rig("l", "r");
  rig.chain("", {{"Genesis", ground},
                 {"hip", pelvis, "hips"},
                 {"abdomenLower", waist, "spine"},
                 {"chestLower", ribs, "chest"},
                 {"chestUpper", chest, "upperChest"},
                 {"neckLower", neck, "neck"},
                 {"neckUpper", halfway(neck, head)},
                 {"head", head, "head"},
                 {"@Eye", eye}});
  rig.chain("chestUpper", {{"@Collar", clavicle, "Shoulder"},
                           {"@ShldrBend", shoulder, "UpperArm"},
                           {"@ShldrTwist", halfway(shoulder, elbow)},
                           {"@ForearmBend", elbow, "LowerArm"},
                           {"@ForearmTwist", halfway(elbow, wrist)},
                           {"@Hand", wrist, "Hand"}});
  rig.chain("hip", {{"pelvis", pelvis + Point(0, 0.02, 0)},
                    {"@ThighBend", hip, "UpperLeg"},
                    {"@ThighTwist", halfway(hip, knee)},
                    {"@Shin", knee, "LowerLeg"},
                    {"@Foot", ankle, "Foot"},
                    {"@Toe", ball, "Toes"}});
  rig.chain("@Foot", {{"@Metatarsals", halfway(ankle, ball)}});
  add_fingers(rig, "@Hand", {"@Thumb#", "@Index#", "@Mid#", "@Ring#", "@Pinky#"}, 3, "Carpal");
  return rig;
}

RigSketch human_ik() {
  RigSketch rig("Left", "Right");
  rig.chain("", {{"Reference", ground},
                 {"Hips", pelvis, "hips"},
                 {"Spine", waist, "spine"},
                 {"Spine1", chest, "chest"},
                 {"Neck", neck, "neck"},
                 {"Head", head, "head"}});
  rig.chain("Spine1", {{"@Shoulder", clavicle, "Shoulder"},
                       {"@Arm", shoulder, "UpperArm"},
                       {"@ArmRoll", halfway(shoulder, elbow)},
                       {"@ForeArm", elbow, "LowerArm"},
                       {"@ForeArmRoll", halfway(elbow, wrist)},
                       {"@Hand", wrist, "Hand"}});
  rig.chain("Hips", {{"@UpLeg", hip, "UpperLeg"},
                     {"@UpLegRoll", halfway(hip, knee)},
                     {"@Leg", knee, "LowerLeg"},
                     {"@LegRoll", halfway(knee, ankle)},
                     {"@Foot", ankle, "Foot"},
                     {"@ToeBase", ball, "Toes"}});
  add_fingers(rig, "@Hand", {"@HandThumb#", "@HandIndex#"});
  return rig;
}

RigSketch vroid() {
  RigSketch rig;
  rig.chain("", {{"Root", ground},
                 {"J_Bip_C_Hips", pelvis, "hips"},
                 {"J_Bip_C_Spine", waist, "spine"},
                 {"J_Bip_C_Chest", ribs, "chest"},
                 {"J_Bip_C_UpperChest", chest, "upperChest"},
                 {"J_Bip_C_Neck", neck, "neck"},
                 {"J_Bip_C_Head", head, "head"},
                 {"J_Adj_@_FaceEye", eye}});
  add_arm(rig, "J_Bip_C_UpperChest",
          {"J_Bip_@_Shoulder", "J_Bip_@_UpperArm", "J_Bip_@_LowerArm", "J_Bip_@_Hand"});
  add_leg(rig, "J_Bip_C_Hips",
          {"J_Bip_@_UpperLeg", "J_Bip_@_LowerLeg", "J_Bip_@_Foot", "J_Bip_@_ToeBase"});
  add_fingers(
      rig, "J_Bip_@_Hand",
      {"J_Bip_@_Thumb#", "J_Bip_@_Index#", "J_Bip_@_Middle#", "J_Bip_@_Ring#", "J_Bip_@_Little#"});
  rig.strand("J_Bip_C_Head", "J_Sec_@_Hair#", 7, {0.1, 1.72, -0.05}, {0.02, -0.15, -0.02});
  rig.strand("J_Bip_C_UpperChest", "J_Sec_@_Bust#", 3, {0.06, 1.35, 0.05}, {0.01, 0, 0.03});
  rig.strand("J_Bip_@_UpperLeg", "J_Sec_@_SkirtSide#", 4, {0.16, 0.95, 0}, {0.03, -0.12, 0});
  return rig;
}

RigSketch mmd() {
  RigSketch rig("左", "右");
  rig.chain("", {{"全ての親", ground},
                 {"センター", {0, 0.65, 0}},
                 {"腰", pelvis, "hips"},
                 {"上半身", waist, "spine"},
                 {"上半身2", chest, "chest"},
                 {"首", neck, "neck"},
                 {"頭", head, "head"},
                 {"@目", eye}});
  rig.chain("上半身2", {{"@肩P", clavicle},
                        {"@肩", clavicle, "Shoulder"},
                        {"@肩C", shoulder},
                        {"@腕", shoulder, "UpperArm"},
                        {"@腕捩", glm::mix(shoulder, elbow, 0.6)},
                        {"@ひじ", elbow, "LowerArm"},
                        {"@手捩", glm::mix(elbow, wrist, 0.6)},
                        {"@手首", wrist, "Hand"}});
  rig.chain("腰", {{"下半身", waist}, {"腰キャンセル@", hip}});
  add_leg(rig, "腰キャンセル@", {"@足", "@ひざ", "@足首", "@つま先"});
  rig.chain("全ての親",
            {{"@足IK親", ankle * Point(1, 0, 1)}, {"@足ＩＫ", ankle}, {"@つま先ＩＫ", ball}});
  add_fingers(rig, "@手首", {"@親指#", "@人指#", "@中指#", "@薬指#", "@小指#"});
  return rig;
}

RigSketch synty() {
  RigSketch rig;
  rig.chain("", {{"Root", ground},
                 {"Hips", pelvis, "hips"},
                 {"Spine_01", waist, "spine"},
                 {"Spine_02", ribs, "chest"},
                 {"Spine_03", chest, "upperChest"},
                 {"Neck", neck, "neck"},
                 {"Head", head, "head"},
                 {"Eyes", eye * Point(0, 1, 1)}});
  rig.chain("Head", {{"Eyebrows", {0, 1.7, 0.08}}});
  add_arm(rig, "Spine_03", {"Clavicle_@", "Shoulder_@", "Elbow_@", "Hand_@"});
  add_leg(rig, "Hips", {"UpperLeg_@", "LowerLeg_@", "Ankle_@", "Ball_@", "Toes_@"});
  add_fingers(rig, "Hand_@", {"Thumb_0#_@", "IndexFinger_0#_@", "Finger_0#_@"}, 4);
  return rig;
}

RigSketch roblox() {
  RigSketch rig("Left", "Right");
  rig.chain("", {{"Root", ground},
                 {"HumanoidRootNode", pelvis},
                 {"LowerTorso", pelvis, "hips"},
                 {"UpperTorso", waist, "spine"},
                 {"Head", neck, "head"}});
  rig.chain("UpperTorso", {{"@UpperArm", shoulder, "UpperArm"},
                           {"@LowerArm", elbow, "LowerArm"},
                           {"@Hand", wrist, "Hand"}});
  add_leg(rig, "LowerTorso", {"@UpperLeg", "@LowerLeg", "@Foot"});
  return rig;
}

/// Wings that are longer than its arms, a tail, a cape, a long skirt and a spear.
RigSketch demon() {
  RigSketch rig = mixamo_rig();
  rig.chain("rig:Spine2", {{"@WingRoot", {0.05, 1.38, -0.12}},
                           {"@WingArm", {0.2, 1.45, -0.2}},
                           {"@WingForeArm", {0.65, 1.6, -0.3}},
                           {"@WingHand", {1.1, 1.65, -0.3}}});
  rig.strand("rig:Hips", "Tail#", 6, {0, 0.95, -0.12}, {0, -0.08, -0.15});
  rig.strand("rig:Spine2", "@Cape#", 5, {0.15, 1.45, -0.12}, {0.01, -0.28, -0.03});
  rig.strand("rig:Hips", "@SkirtFront#", 4, {0.1, 0.97, 0.1}, {0.02, -0.29, 0.03});
  rig.strand("rig:Hips", "@SkirtBack#", 3, {0.1, 0.97, -0.1}, {0.02, -0.42, -0.03});
  rig.strand("rig:RightHand", "Spear#", 2, {-0.8, 1.41, -0.03}, {0, 0, 1.2});
  return rig;
}

}  // namespace

RigSketch mixamo_rig() {
  RigSketch rig("Left", "Right");
  rig.chain("", {{"rig:Hips", pelvis, "hips"},
                 {"rig:Spine", waist, "spine"},
                 {"rig:Spine1", ribs, "chest"},
                 {"rig:Spine2", chest, "upperChest"},
                 {"rig:Neck", neck, "neck"},
                 {"rig:Head", head, "head"},
                 {"rig:HeadTop_End", crown}});
  add_arm(rig, "rig:Spine2", {"rig:@Shoulder", "rig:@Arm", "rig:@ForeArm", "rig:@Hand"});
  add_leg(rig, "rig:Hips", {"rig:@UpLeg", "rig:@Leg", "rig:@Foot", "rig:@ToeBase", "rig:@Toe_End"});
  add_fingers(rig, "rig:@Hand",
              {"rig:@HandThumb#", "rig:@HandIndex#", "rig:@HandMiddle#", "rig:@HandRing#",
               "rig:@HandPinky#"},
              4);
  return rig;
}

RigFamilies rig_families() {
  RigFamilies families = {{"Mixamo", mixamo_rig()},
                          {"Unreal 4", unreal_4()},
                          {"Unreal 5", unreal_5(false)},
                          {"MetaHuman", unreal_5(true)},
                          {"Rigify", rigify()},
                          {"Rigify with controls", rigify_with_controls()},
                          {"Auto-Rig Pro", auto_rig_pro()},
                          {"Biped", biped()},
                          {"CAT", cat()},
                          {"Character Creator", character_creator()},
                          {"Daz", daz()},
                          {"HumanIK", human_ik()},
                          {"VRoid", vroid()},
                          {"MMD", mmd()},
                          {"Synty", synty()},
                          {"Roblox", roblox()},
                          {"demon", demon()}};
  for (auto& family : capture_rigs()) families.push_back(std::move(family));
  return families;
}

}  // namespace animkiln::test
