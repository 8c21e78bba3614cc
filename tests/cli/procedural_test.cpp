// Warping, ragdolls and springs, on the sample hero.
#include "tests/cli/performer.h"

namespace animkiln::test {
namespace {

const Bundle& stunt_bundle() {
  static const Bundle bundle = bake_with_samples(R"({"models": {
    "hero": {"file": "hero.glb", "animations": [{"file": "hero_takes.glb", "only": ["vault", "get_up*"]}],
      "clips": {"vault": {"root_motion": {"joint": "root"}, "windows": {"air": [0.3, 1]}},
                "jump": {"windows": {"air": [0.4, 1]}},
                "walk": {"loop": true, "root_motion": {"joint": "root"}}}},
    "goblin": {"file": "goblin.glb"},
    "cape": {"file": "cape.glb", "springs": [{"joint": "cape_l1", "gravity": [0, -1, 0]},
                                             {"joint": "cape_r1", "center": "collar"}]}},
    "controllers": {"hurdle": {"model": "hero", "states": {"before": {"play": "idle"}, "over": {"play": "vault"}, "after": {}},
      "start": "before", "transitions": [{"from": "before", "to": "over", "exit_time": 0.1},
                                         {"from": "over", "to": "after", "exit_time": 1}]}}})");
  return bundle;
}

struct Stuntman : Performer {
  explicit Stuntman(const char* clip, const Transform& place = {})
      : Performer(stunt_bundle(), "hero", place) {
    must(animator.play(must(model.clip(clip))));
  }
};

const Transform elsewhere{{3, 1, -2}, from_axis_angle({0, 1, 0}, 0.7F), {1.5F, 1.5F, 1.5F}};

TEST_CASE("warp: the window ends on its target, and the path is the same, at any update size") {
  const Vec3 target{6, 1.5F, 1};
  std::vector<Vec3> midway;
  for (const int updates : {1, 3, 7, 60}) {
    Stuntman hero("vault", elsewhere), onward("vault", elsewhere);
    for (Stuntman* each : {&hero, &onward})
      must(warp_to(each->world, each->entity, {"air", target, {}, 2.0F}));
    hero.run(0.6, updates);
    midway.push_back(hero.transform().position);
    CHECK(midway.back() == near(midway.front(), 0.001F));
    hero.run(0.4, updates);
    CHECK(hero.transform().position == near(target, 0.001F));
    CHECK(degrees_off(rotate(hero.transform().rotation, {0, 0, 1}), degrees(2)) < 0.1F);
    onward.run(1.5, updates);
    CHECK(onward.transform().position ==
          near(target + Vec3{std::sin(2.0F), 0, std::cos(2.0F)} * 0.375F, 0.001F));
  }
}

TEST_CASE("warp: it follows a moving target, goes by time without travel, and ends with its clip") {
  Stuntman hero("jump");
  const Entity mark = hero.world.create();
  hero.world.add<Transform>(mark, {{0, 0, 3}});
  must(warp_to(hero.world, hero.entity, {.window = "air", .entity = mark}));
  hero.run(0.6, 5);
  CHECK(hero.transform().position == near(Vec3{0, 0, 1}, 0.001F));
  hero.world.get<Transform>(mark).position.x = 2;
  hero.run(0.4, 5);
  CHECK(hero.transform().position == near(Vec3{2, 0, 3}, 0.001F));
  CHECK(hero.transform().rotation == Quat{});

  Stuntman cut("jump");
  must(warp_to(cut.world, cut.entity, {"air", {0, 0, 3}}));
  cut.run(0.2, 2);
  for (const char* clip : {"idle", "jump"}) {
    must(cut.animator.play(must(cut.model.clip(clip))));
    cut.run(1, 2);
  }
  CHECK(cut.transform().position == Vec3{});
}

TEST_CASE("warp: it waits for a delay and for a state, and is dropped with a clip that is cut") {
  const Vec3 target{1, 0, 5}, landed = target + Vec3{0, 0, 0.25F};
  for (const int updates : {1, 4, 180}) {
    Stuntman late("idle"), steered("idle");
    must(late.animator.play(must(late.model.clip("vault")), {.delay = 1}));
    must(play(steered.world, steered.entity, steered.bundle, "hurdle"));
    for (Stuntman* each : {&late, &steered})
      must(warp_to(each->world, each->entity, {"air", target}));
    late.run(0.9, updates);
    CHECK(late.transform().position == Vec3{});
    for (Stuntman* each : {&late, &steered}) {
      each->run(3, updates);
      CHECK(each->transform().position == near(landed, 0.001F));
    }
  }

  Stuntman cut("jump");
  cut.run(0.5, 2);
  must(warp_to(cut.world, cut.entity, {"air", target}));
  for (const char* clip : {"idle", "jump"}) {
    must(cut.animator.play(must(cut.model.clip(clip))));
    cut.run(1, 2);
  }
  CHECK(cut.transform().position == Vec3{});
}

TEST_CASE("warp: stride and orientation fit a velocity, without slide or a turned head") {
  const auto slide = [](Stuntman& hero) {
    hero.run(0.14, 7);
    const Vec3 planted = hero.joint("toe_l").position();
    hero.run(0.36, 18);
    return distance(hero.joint("toe_l").position(), planted) / 0.36F;
  };
  Stuntman plain("walk");
  const float own_slide = slide(plain);
  for (const auto [speed, bearing] : {Vec2{0.8F, 0}, {1.8F, 0}, {1.3F, 50}, {1.7F, -35}}) {
    Stuntman hero("walk");
    must(warp_stride(hero.world, hero.entity,
                     {"hips",
                      {{{"thigh_l", "shin_l", "foot_l"}, {"thigh_r", "shin_r", "foot_r"}}},
                      {"vx", "vz"},
                      "chest"}));
    const Vec3 velocity = Vec3{std::sin(radians(bearing)), 0, std::cos(radians(bearing))} * speed;
    hero.animator.set("vx", velocity.x);
    hero.animator.set("vz", velocity.z);
    CHECK(slide(hero) < own_slide + 0.02F);
    CHECK(hero.transform().position == near(velocity * 0.5F, 0.01F * speed));
    const Vec3 gaze = plain.joint("head").column(2);
    CHECK(degrees_off(hero.joint("head").column(2), degrees(std::atan2(gaze.x, gaze.z))) < 1);
    check_resumes(hero);
  }
}

TEST_CASE("ragdoll: neither hand-over moves a joint, and velocities are those of the clip") {
  for (const float pitch : {1.5F, -1.5F}) {
    Stuntman hero("walk", elsewhere);
    hero.run(0.31, 3);
    std::vector<JointMotion> motions(hero.model.joint_count());
    must(joint_motions(hero.world, hero.entity, motions));
    const std::size_t hips = *hero.model.find_joint("hips"),
                      shin = *hero.model.find_joint("shin_r");
    const auto check_unmoved = [&] {
      hero.world.update(0);
      for (std::size_t joint = hips; joint < hero.model.subtree_ends()[hips]; ++joint)
        CHECK(hero.joint(joint).position() == near(motions[joint].transform.position, 0.001F));
    };
    std::vector<RagdollJoint> joints;
    for (const std::size_t joint : {shin, hips})
      joints.push_back(
          {joint, motions[joint].transform.position, motions[joint].transform.rotation});
    must(set_ragdoll(hero.world, hero.entity, joints));
    check_unmoved();

    Stuntman later("walk", elsewhere);
    later.run(0.31 + 1.0 / 120, 1);
    CHECK(motions[shin].velocity ==
          near((later.joint(shin).position() - motions[shin].transform.position) * 120, 0.01F));
    CHECK(from_axis_angle(motions[shin].angular_velocity,
                          length(motions[shin].angular_velocity) / 120) *
              motions[shin].transform.rotation ==
          near(to_transform(later.joint(shin)).rotation, 1e-3F));

    joints[1] = {hips, {7, 1.2F, 4}, from_euler({pitch, 2, 0})};
    must(set_ragdoll(hero.world, hero.entity, joints));
    hero.run(0.1, 1);
    check_resumes(hero);
    CHECK(hero.joint(hips).position() == near(joints[1].position, 0.001F));
    CHECK(to_transform(hero.joint(shin)).rotation == near(joints[0].rotation, 1e-3F));
    CHECK(is_face_up(hero.world, hero.entity) == (pitch < 0));

    must(joint_motions(hero.world, hero.entity, motions));
    must(hero.animator.play(
        must(hero.model.clip(pitch < 0 ? "get_up_from_back" : "get_up_from_front"))));
    must(get_up(hero.world, hero.entity));
    check_unmoved();
    CHECK(hero.transform().position == near(Vec3{7, 1, 4}));
    CHECK(degrees_off(rotate(hero.transform().rotation, {0, 0, 1}), degrees(2)) < 1);
    CHECK_FALSE(get_up(hero.world, hero.entity));
  }
}

TEST_CASE("ragdoll: it starts with a warp's velocity") {
  Stuntman hero("vault");
  must(warp_to(hero.world, hero.entity, {"air", {4, 0, 5}}));
  hero.run(0.6, 6);
  std::vector<JointMotion> motions(hero.model.joint_count());
  must(joint_motions(hero.world, hero.entity, motions));
  const JointMotion& hips = motions[*hero.model.find_joint("hips")];
  hero.run(1.0 / 120, 1);
  CHECK(hips.velocity ==
        near((hero.joint("hips").position() - hips.transform.position) * 120, 0.01F));
}

TEST_CASE("ragdoll: it gets up where it lies, on a server and under an LOD") {
  for (const int interval : {0, 2, 4}) {
    Stuntman hero("idle");
    must(set_lod(hero.world, hero.entity, {.interval = static_cast<std::uint16_t>(interval)}));
    const RagdollJoint hips{
        *hero.model.find_joint("hips"), {3, 0.2F, 1}, from_euler({-1.5F, 0, 0})};
    must(set_ragdoll(hero.world, hero.entity, {&hips, 1}));
    hero.run(0.2, 12);
    CHECK(is_face_up(hero.world, hero.entity));
    must(hero.animator.play(must(hero.model.clip("get_up_from_back"))));
    must(get_up(hero.world, hero.entity));
    CHECK(hero.transform().position == near(Vec3{3, 0, 1}));
    for (int i = 0; i < 8; ++i) {
      hero.world.update(0);
      CHECK(hero.joint("hips").position() == near(hips.position, 0.001F));
    }
  }
}

TEST_CASE("planting: a teleport is not smoothed") {
  Stuntman hero("idle");
  must(plant_feet(hero.world, hero.entity,
                  {.pelvis = "hips", .legs = {{{"thigh_l", "shin_l", "foot_l"}}}, .smooth = 0.1}));
  std::vector<float> heights;
  for (const Vec3 place : {Vec3{}, Vec3{100, 0.4F, 0}}) {
    hero.transform().position = place;
    set_ground(hero.world, hero.entity, 0, Ground{place.y});
    hero.world.update(0);
    heights.push_back(hero.joint("hips").position().y - place.y);
  }
  CHECK(heights[1] == near(heights[0]));
}

TEST_CASE("ragdoll: getting up moves no joint of a rig that is turned at rest, and mirrored") {
  Performer goblin(stunt_bundle(), "goblin", {.scale = {-1, 1, 1}});
  const RagdollJoint joints[] = {{1, {2, 0.1F, 3}, from_euler({1, 2, 0.5F})},
                                 {3, {}, from_euler({0, 1, 1})}};
  must(set_ragdoll(goblin.world, goblin.entity, joints));
  goblin.run(0.1, 1);
  CHECK(to_transform(goblin.joint(3)).rotation == near(joints[1].rotation, 1e-3F));
  std::vector<JointMotion> lying(goblin.model.joint_count());
  must(joint_motions(goblin.world, goblin.entity, lying));
  must(get_up(goblin.world, goblin.entity));
  goblin.world.update(0);
  for (std::size_t joint = 1; joint < goblin.model.subtree_ends()[1]; ++joint)
    CHECK(goblin.joint(joint).position() == near(lying[joint].transform.position, 0.001F));
}

/// Drags a cape sideways at 3 m/s.
void drag(World& world, Entity cape) { must(move_by(world, cape, {30, 0, 0}, {.duration = 10})); }

TEST_CASE(
    "springs: they trail, but not in their centre's space, and a teleport or a gap resets them") {
  Performer cape(stunt_bundle(), "cape");
  const std::vector<Matrix> rest = cape.pose();
  const auto swing = [&](const char* name) {
    const std::size_t joint = *cape.model.find_joint(name);
    return (cape.pose()[joint].position() - rest[joint].position()).x;
  };
  drag(cape.world, cape.entity);
  cape.run(0.5, 30);
  CHECK(swing("cape_l5") < -0.2F);
  CHECK(swing("cape_r5") == near(0.0F));
  cape.run(0.26, 1);
  CHECK(swing("cape_l5") == near(0.0F));
  cape.run(0.5, 30);
  cape.transform().position.z += 100;
  cape.run(0.01, 1);
  CHECK(swing("cape_l5") == near(0.0F));
  enable_springs(cape.world, cape.entity, false);
  cape.run(0.5, 30);
  CHECK(cape.pose() == rest);
}

TEST_CASE("springs: they start again when a reload gives them other joints") {
  const auto hanging_from = [](const std::string& joint) {
    return bake_with_samples(R"({"models": {"cape": {"file": "cape.glb", "springs": {"joint": ")" +
                             joint + R"("}}}})");
  };
  Performer cape(hanging_from("cape_l1"), "cape");
  const std::vector<Matrix> rest = cape.pose();
  cape.run(0.5, 30);
  must(cape.world.reload(cape.bundle, hanging_from("cape_r1")));
  cape.run(0.02, 1);
  for (std::size_t joint = 0; joint < rest.size(); ++joint)
    CHECK(cape.pose()[joint].position() == near(rest[joint].position()));
}

TEST_CASE("springs: a character's bits do not depend on its batch, and they resume") {
  Performer alone(stunt_bundle(), "cape"), crowded(stunt_bundle(), "cape");
  for (int update = 0; update < 20; ++update) {
    drag(crowded.world, spawn_model(crowded.world, crowded.model));
    for (Performer* each : {&alone, &crowded}) {
      each->transform().position.x += 0.03F;
      each->run(0.011, 1);
    }
  }
  CHECK(alone.pose() == crowded.pose());
  check_resumes(alone);
}

}  // namespace
}  // namespace animkiln::test
