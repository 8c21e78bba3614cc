#include "tests/runtime/graph/fighter.h"

namespace animkiln::test {
namespace {

/// `markers` alternate between left and right, from left at 0.
RigClip strides(const char* name, double duration, const std::vector<double>& markers) {
  RigClip clip{.name = name, .duration = duration, .loop = LoopMode::loop};
  for (std::size_t i = 0; i < markers.size(); ++i) {
    clip.markers.push_back({markers[i], i % 2 == 0 ? "left" : "right"});
    clip.events.push_back({markers[i] + (duration == 2 ? 0.04 : 0.01), "step"});
  }
  clip.motion = [=](float time, RigPose& pose) {
    std::size_t i = markers.size() - 1;
    while (markers[i] > time) --i;
    const double end = i + 1 < markers.size() ? markers[i + 1] : duration;
    const auto part = static_cast<float>((time - markers[i]) / (end - markers[i]));
    pose.joints[stick::hand].position.z += i % 2 == 0 ? part : 1 - part;
  };
  return clip;
}

}  // namespace

TestRig fighter_rig() {
  TestRig rig = actor_rig();
  const auto turn = [](stick::Joint joint, float start, float rate) {
    return [=](float time, RigPose& pose) {
      pose.joints[joint].rotation = from_axis_angle({0, 1, 0}, start + rate * time);
    };
  };
  rig.clips.insert(
      rig.clips.end(),
      {{.name = "chop",
        .motion = [](float time, RigPose& pose) { pose.joints[stick::hand].position.x += time; },
        .events = {{0.6, "hit", {}, "dust"}},
        .windows = {{"swing", 0.2, 0.5}, {"cancel", 0.4, 0.7}},
        .curves = {{"glow", {0, 2}}}},
       strides("one", 1, {0, 0.5}),
       strides("two", 2, {0, 0.5, 1, 1.5}),
       strides("limp", 1, {0, 0.2}),
       {.name = "twist", .motion = turn(stick::hip, pi / 2, 0)},
       {.name = "spin", .motion = turn(stick::spine, 0, 1)},
       {.name = "talk",
        .motion = [](float time, RigPose& pose) { pose.morphs[0] = time; },
        .curves = {{"glow", {4, 4}}, {"pitch", {1, 1}}}}});
  rig.masked_curves = {Name("glow").hash};
  rig.masks.push_back({"mouth", std::vector<float>(stick::joint_count), {1, 1}});
  return rig;
}

ControllerDesc fighter() {
  const Condition attack{.parameter = "attack", .within = 0.25};
  return {.parameters = {{"speed"},
                         {"pace", ParameterType::number, 1},
                         {"attack", ParameterType::trigger},
                         {"dodge", ParameterType::trigger}},
          .states = {{"ready", "gait"},
                     {.name = "attack",
                      .play = "chop",
                      .speed_parameter = "pace",
                      .on_enter = "raised",
                      .on_exit = "lowered"},
                     {"dodge", "far"},
                     {"recover", "limp"}},
          .transitions = {
              {.from = "ready", .to = "attack", .when = {attack}, .fade = 0.2, .inertial = true},
              {.from = "attack",
               .to = "dodge",
               .when = {{"dodge"}},
               .fade = 0.4,
               .during = "cancel",
               .mute_outgoing = true},
              {.from = "attack",
               .to = "attack",
               .when = {attack},
               .fade = 0.5,
               .during = "cancel",
               .inertial = true},
              {.from = "attack", .to = "recover", .exit_time = 1, .fade = 0.3, .inertial = true},
              {.from = "dodge", .to = "recover", .exit_time = 0.3, .fade = 0.2, .inertial = true},
              {.from = "recover", .to = "ready", .exit_time = 0.4, .fade = 0.3, .sync = true}}};
}

Bundle fighter_bundle(const TestRig& rig, const ControllerDesc& rules) {
  return actor_bundle(rig, [&](BundleBuilder& builder) {
    builder.add("fighter", encode(rules));
    builder.add("gait", encode(line_of({{"one"}, {"two", {1}}, {"limp", {2}}})));
    builder.add(
        "kicker",
        encode(ControllerDesc{
            .parameters = {{"kick", ParameterType::trigger}},
            .states = {{"none"}, {"kick", "kick"}},
            .transitions = {
                {.from = "none", .to = "kick", .when = {{"kick"}}, .fade = 0.2, .inertial = true},
                {.from = "kick", .to = "none", .exit_time = 0.5, .fade = 0.25}}}));
  });
}

}  // namespace animkiln::test
