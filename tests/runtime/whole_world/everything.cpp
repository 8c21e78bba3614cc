#include "tests/runtime/whole_world/everything.h"

#include <animkiln/blend.h>
#include <animkiln/controller.h>
#include <animkiln/flipbook.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include "tests/runtime/stage.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

RigClip swing(std::string name, double duration, std::size_t joint, LoopMode loop) {
  const auto motion = [=](float time, RigPose& pose) {
    const float angle = std::sin(2 * pi * time / static_cast<float>(duration));
    pose.joints[joint].rotation = from_axis_angle({1, 0, 0}, angle);
    pose.morphs[0] = angle * angle;
  };
  return {std::move(name), duration, motion, loop};
}

void add_model(BundleBuilder& builder, const Edition& edition) {
  TestRig rig = stick_figure();
  if (edition.extra_joint) {
    rig.joints.push_back({"tail", stick::root});
    rig.masks[0].weights.push_back(0);
  }
  if (edition.playables) {
    rig.clips = {swing("walk", edition.walk_seconds, stick::knee, LoopMode::loop),
                 swing("run", 0.5, stick::hip, LoopMode::loop),
                 swing("leap", 0.75, stick::spine, LoopMode::once),
                 swing("wave", 0.6, stick::hand, LoopMode::ping_pong)};
    rig.clips[0].events = {{0.25, "step"}};
    rig.clips[0].sounds = {{0.1, "scuff"}};
    rig.clips[0].root_motion = {{}, {{0, 0, 1}, 0.5F}};
    rig.clips[1].events = {{0.125, "step"}};
  }
  rig.add_to(builder);
}

void add_graphs(BundleBuilder& builder) {
  const BlendTree move{.x = "speed", .children = {{.clip = "walk"}, {.clip = "run", .at = {1}}}};
  builder.add("move", encode(BlendDesc{move}));
  builder.add("fighter",
              encode(ControllerDesc{
                  .parameters = {{"speed"}, {"jump", ParameterType::trigger}},
                  .states = {{"ground", "move"}, {"air", "leap"}},
                  .transitions = {{.from = "ground", .to = "air", .when = {{"jump"}}, .fade = 0.1},
                                  {.from = "air", .to = "ground", .exit_time = 1, .fade = 0.2}}}));
}

void add_effects(BundleBuilder& builder) {
  const CurveDesc fade{.keys = {{0, 1.0F}, {1, 0.0F}}};
  builder.add("fade", encode(fade));
  builder.add("puff", encode(ParticleDesc{.bursts = {{.count = 3}}, .lifetime = 0.2}));
  builder.add("dust", encode(ParticleDesc{
                          .bursts = {{.count = 4}}, .on_events = {"step"}, .lifetime = 0.3}));
  builder.add("sparks", encode(ParticleDesc{.rate = 40,
                                            .shape = {EmitterShape::Type::sphere},
                                            .lifetime = {0.2, 0.5},
                                            .size_over_life = fade,
                                            .gravity = {0, -9, 0},
                                            .on_death = SubEmitter{"puff"}}));
  builder.add("ribbon", encode(TrailDesc{}));
}

void add_motions(BundleBuilder& builder) {
  PropertyClipDesc slide = slide_clip();
  slide.loop = LoopMode::ping_pong;
  slide.events = {{0.5, "half"}};
  const CurveDesc blush{.keys = {{0, Color{}}, {0.4, Color{1, 0, 0, 1}}}};
  SplineDesc arc = arc_spline();
  arc.offsets.orbit = {0.3F, 2};
  arc.random = {.reflect = true, .jitter = 1};
  builder.add("slide", encode(slide));
  builder.add("blush", encode(PropertyClipDesc{.tracks = {{"sprite.tint", blush}}}));
  builder.add("coin", encode(FlipbookDesc{.columns = 4, .loop = LoopMode::loop}));
  builder.add("arc", encode(arc));
  builder.add(
      "missile",
      encode(SequenceDesc{
          {step::parallel({step::follow("arc", {.duration = 0.7, .face = true}),
                           step::tween({TweenType::scale_by, {1, 1, 1}, {.duration = 0.3}})}),
           step::burst("puff"), step::event("hit"), step::play("blush"), step::destroy()}}));
  builder.add("patrol", encode(SequenceDesc{{step::follow("arc", {.duration = 3600})}}));
}

SceneDesc party() {
  const TweenOptions for_ever{.duration = 1.3, .ease = Ease::hermite, .loop = LoopMode::loop};
  SceneDesc scene;
  scene.entities = {
      {.name = "hero",
       .model = "rig",
       .play = "fighter",
       .parameters = {{"speed", 0.25F}},
       .layers = {{"wave", "upper", 0.5F}},
       .ik = {{IkGoal::look_at("head", {}), "bird"}},
       .plant_feet = FootPlanting{"root", {{{"hip", "knee", "foot"}}}},
       .ground = Ground{0.1F},
       .emitter = "dust",
       .trail = "ribbon",
       .trail_options = {{"head"}, TrailAnchor{"hand"}}},
      {.name = "walker", .model = "rig", .play = "walk"},
      {.name = "sword", .parent = "hero", .joint = "hand", .emitter = "sparks"},
      {.name = "coin", .sprite = Sprite{}, .play = "coin"},
      {.name = "slider", .sprite = Sprite{}, .play = "slide"},
      {.name = "gem",
       .transform = {{0, 0, 9}},
       .tweens = {{TweenType::rotate_by, {0, 2 * pi, 0}, for_ever},
                  {TweenType::hover, {0, 1, 9}, for_ever}}},
      {.name = "bird",
       .follow = FollowDesc{"arc", {.loop = LoopMode::ping_pong, .face = true}, "sword", "gem"}},
      {.name = "guard", .play = "patrol", .source = "coin", .target = "gem"},
      {.name = "shot", .play = "missile", .source = "hero", .target = "gem", .emitter = "sparks"}};
  scene.cues = {{.time = 0.9, .entity = "hero", .set = {{"jump", 1}}},
                {.time = 1, .entity = "slider", .play = "blush", .options = {.fade = 0.3}},
                {.time = 1.5, .entity = "slider", .play = "slide", .options = {.fade = 0.3}}};
  return scene;
}

}  // namespace

Bundle everything(const Edition& edition) {
  BundleBuilder builder;
  add_model(builder, edition);
  builder.add("party", encode(party()));
  if (edition.playables) {
    add_graphs(builder);
    add_effects(builder);
    add_motions(builder);
    const SceneEntity shot{.name = "shot",
                           .sprite = Sprite{},
                           .play = "missile",
                           .target = "foe",
                           .emitter = "sparks",
                           .trail = "ribbon"};
    builder.add("shot", encode(SceneDesc{{shot, {.name = "foe"}}}));
  }
  return must(builder.finish());
}

}  // namespace animkiln::test
