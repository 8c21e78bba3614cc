#include "tests/runtime/graph/actor.h"

#include <algorithm>

namespace animkiln::test {
namespace {

auto move_hand(Vec3 start, Vec3 velocity = {}) {
  return [=](float time, RigPose& pose) {
    pose.joints[stick::hand].position += start + velocity * time;
  };
}

std::vector<RootMotion> quarter_circle() {
  std::vector<RootMotion> keys;
  for (int i = 0; i <= 200; ++i) {
    const float yaw = pi / 2 * i / 200;
    keys.push_back({{1 - std::cos(yaw), 0, std::sin(yaw)}, yaw});
  }
  return keys;
}

}  // namespace

TestRig actor_rig() {
  const auto kick = [](float, RigPose& pose) {
    pose.joints[stick::hand].position.z += 1;
    pose.joints[stick::foot].position.z += 1;
  };
  TestRig rig = stick_figure();
  rig.clips = {
      {.name = "idle", .loop = LoopMode::loop},
      {"walk",
       1,
       move_hand({}, {1, 0, 0}),
       LoopMode::once,
       false,
       {{0.2, "step"}, {0.7, "step", 5}}},
      {"run",
       0.5,
       move_hand({}, {0, 2, 0}),
       LoopMode::once,
       false,
       {{0.15, "step"}, {0.4, "step"}}},
      {"far", 1, move_hand({10, 0, 0})},
      {"pose", 0, move_hand({2, 0, 0})},
      {"kick", 1, kick},
      {"lean", 1, move_hand({0, 1, 0}), LoopMode::loop, true},
      {.name = "sing", .sounds = {{0.25, "la", 0.5F}}},
      {.name = "stride", .loop = LoopMode::loop, .root_motion = {{}, {{0, 0, 2}}}},
      {.name = "veer", .loop = LoopMode::loop, .root_motion = quarter_circle()},
  };
  return rig;
}

Bundle actor_bundle(const TestRig& rig, const std::function<void(BundleBuilder&)>& more) {
  BundleBuilder builder;
  rig.add_to(builder);
  builder.add("move", encode(line_of({{"idle"}, {"walk", {1}}, {"run", {2}}})));
  if (more) more(builder);
  return must(builder.finish("rig.akb"));
}

BlendDesc line_of(const std::vector<BlendTree>& clips) {
  return {{.x = "speed", .children = clips}};
}

ControllerDesc jumper(double fade) {
  return {.parameters = {{"speed"}, {"jump", ParameterType::trigger}},
          .states = {{"ground", "move"}, {"air", "far"}},
          .transitions = {{"ground", "air", {{"jump"}}, {}, fade}, {"air", "ground", {}, 1, fade}}};
}

Actor::Actor(Bundle from, WorldOptions options)
    : bundle(std::move(from)),
      world(options),
      entity(spawn_model(world, must(bundle.model("rig")))),
      animator(world.get<Animator>(entity)),
      graph(animator.graph()) {}

Actor::Actor(const BlendDesc& blend, const TestRig& rig)
    : Actor(actor_bundle(rig, [&](BundleBuilder& builder) { builder.add("it", encode(blend)); })) {
  play("it");
}

Actor::Actor(const ControllerDesc& controller)
    : Actor(actor_bundle(actor_rig(),
                         [&](BundleBuilder& builder) { builder.add("it", encode(controller)); })) {
  play("it");
}

Asset Actor::asset(std::string_view name) const {
  for (const Asset& asset : bundle.assets()) {
    if (asset.name() == name) return asset;
  }
  return must(bundle.find(Clip::asset_kind, name));
}

void Actor::play(std::string_view name, const PlayOptions& options) {
  must(animator.play(asset(name), options));
}

Node Actor::add(std::string_view name, const PlayOptions& options) {
  return must(graph.add(asset(name), options));
}

void Actor::run(double seconds, int updates) {
  for (int i = 0; i < updates; ++i) {
    world.update(seconds / updates);
    for (const Event& event : world.events()) {
      events.push_back(event);
      event_times.push_back(world.time() - event.age);
    }
  }
}

Vec3 Actor::moved(stick::Joint joint) const {
  const Model& model = *model_of(world, entity);
  Vec3 rest;
  for (int above = joint; above >= 0; above = model.parents()[above])
    rest += model.rest(above).position;
  return joint_matrices(world, entity)[joint].position() - rest;
}

int Actor::count(std::string_view event_name) const {
  return std::count_if(events.begin(), events.end(),
                       [&](const Event& event) { return event.name == event_name; });
}

}  // namespace animkiln::test
