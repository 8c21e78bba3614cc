#include <animkiln/ik.h>
#include <animkiln/player.h>
#include <animkiln/properties.h>
#include <animkiln/property_clip.h>

#include "tests/runtime/graph/fighter.h"
#include "tests/support/assets.h"

namespace animkiln::test {
namespace {

TEST_CASE("layers: in model space a joint turns toward the layer's own, by the weight") {
  for (const float weight : {1.0F, 0.5F}) {
    Actor actor(fighter_bundle());
    actor.play("twist");
    must(actor.animator.play_layer(0, actor.asset("idle"), {"upper", weight, LayerSpace::model}));
    actor.run(0.1);
    const float angle = (1 - weight) * pi / 2;
    CHECK(actor.moved() == near(Vec3{std::cos(angle) - 1, 0, -std::sin(angle)}, 1e-4F));
  }
}

TEST_CASE("layers: an additive one in model space turns about the model's axes") {
  TestRig rig = fighter_rig();
  const auto raise = [](float, RigPose& pose) {
    pose.joints[stick::spine].rotation = from_axis_angle({1, 0, 0}, pi / 2);
  };
  rig.clips.push_back({.name = "raise", .motion = raise, .additive = true});
  Actor actor(fighter_bundle(rig));
  actor.play("twist");
  must(actor.animator.play_layer(0, actor.asset("raise"),
                                 {.mask = "upper", .space = LayerSpace::model}));
  actor.run(0.1);
  CHECK(actor.moved() == near(Vec3{-1, 1, 0}, 1e-4F));
}

TEST_CASE("layers: a one-shot loses its weight over its last seconds, and is cleared") {
  for (const int updates : cuts) {
    Actor actor(fighter_bundle());
    actor.play("idle");
    must(actor.animator.play_layer(0, actor.asset("walk"), {.fade_out = 0.5}));
    actor.animator.set_layer_weight(0, 0.5F);
    actor.run(0.8, updates);
    CHECK(actor.moved().x == near(0.8F * 0.4F * 0.5F));
    CHECK(actor.events.back().weight == near(0.6F * 0.5F));
    actor.run(0.3, updates);
    CHECK(actor.count("walk") == 1);
    CHECK(actor.graph.nodes().back().kind == NodeKind::empty);
  }
}

TEST_CASE("faces: a mask picks morphs and curves, and the game's morph lies over them") {
  Actor actor(fighter_bundle());
  actor.play("chop");
  must(actor.animator.play_layer(0, actor.asset("talk"), {"mouth", 0.5F}));
  actor.run(0.5);
  const auto smile = [&] { return morph_weights(actor.world, actor.entity)[0]; };
  CHECK(actor.moved().x == near(0.5F));
  CHECK(smile() == near(0.25F));
  CHECK(actor.animator.curve("glow") == near(2.5F));
  CHECK(actor.animator.curve("pitch") == 0);

  must(set_morph(actor.world, actor.entity, "face/smile", 1, 0.2F));
  actor.run(0);
  CHECK(smile() == near(0.4F));
  clear_morph(actor.world, actor.entity, "face/smile");
  actor.run(0);
  CHECK(smile() == near(0.25F));
  CHECK(set_morph(actor.world, actor.entity, "face/smiel", 1)
            .error()
            .message.ends_with("\"face/smile\"?"));
}

TEST_CASE("faces: a property clip plays a morph, and a curve drives a property") {
  struct Lamp {
    float brightness = 0;
  };
  Assets assets;
  Actor actor(fighter_bundle());
  must(register_property(actor.world, "lamp.brightness", &Lamp::brightness));
  actor.world.add<Lamp>(actor.entity);
  must(drive_property(actor.world, actor.entity, "lamp.brightness", "glow"));
  actor.play("chop");
  const PropertyClipDesc line{.tracks = {{"morph.face/smile", {.keys = {{0, 1}, {1, 0}}}}}};
  must(play(actor.world, actor.entity, assets.make<PropertyClip>(line)));
  actor.run(0.25, 2);
  CHECK(morph_weights(actor.world, actor.entity)[0] == near(0.75F));
  CHECK(actor.world.get<Lamp>(actor.entity).brightness == near(0.5F));
}

}  // namespace
}  // namespace animkiln::test
