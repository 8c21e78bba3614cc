#include "tests/importers/humanoid/body_parts.h"

#include <array>

namespace animkiln::test::figure {

void add_arm(RigSketch& rig, const std::string& parent, const Names& names) {
  rig.chain(parent, {{names[0], clavicle, "Shoulder"},
                     {names[1], shoulder, "UpperArm"},
                     {names[2], elbow, "LowerArm"},
                     {names[3], wrist, "Hand"}});
}

void add_leg(RigSketch& rig, const std::string& parent, const Names& names) {
  std::vector<SketchJoint> joints = {{"", hip, "UpperLeg"},
                                     {"", knee, "LowerLeg"},
                                     {"", ankle, "Foot"},
                                     {"", ball, "Toes"},
                                     {"", toe_tip}};
  joints.resize(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) joints[i].name = names[i];
  rig.chain(parent, joints);
}

void add_fingers(RigSketch& rig, const std::string& hand, const Names& names, int bones,
                 const std::string& metacarpal) {
  const std::array<std::string, 5> fingers = {"Thumb", "Index", "Middle", "Ring", "Little"};
  const std::array<std::string, 4> parts = {"Metacarpal", "Proximal", "Intermediate", "Distal"};
  const std::array<double, 4> along = {0, 0.042, 0.068, 0.09};
  for (std::size_t finger = 0; finger < names.size(); ++finger) {
    const auto name = [&](const std::string& number) {
      return std::string(names[finger]).replace(names[finger].find('#'), 1, number);
    };
    const double z = 0.05 - 0.02 * static_cast<double>(finger);
    std::vector<SketchJoint> joints;
    if (finger > 0 && !metacarpal.empty()) {
      joints.push_back({name(metacarpal), wrist + Point(0.03, 0, z / 2)});
    }
    for (int bone = 0; bone < bones; ++bone) {
      const Point offset = finger == 0
                               ? Point(0.025, -0.01, 0.025) + Point(0.75, -0.3, 0.6) * along[bone]
                               : Point(0.09 + along[bone], 0, z);
      const int part = finger == 0 && bone < 2 ? bone : bone + 1;
      joints.push_back({name(std::to_string(bone + 1)), wrist + offset,
                        bone < 3 ? fingers[finger] + parts[part] : ""});
    }
    rig.chain(hand, joints);
  }
}

}  // namespace animkiln::test::figure
