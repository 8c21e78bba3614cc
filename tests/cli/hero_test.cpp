// The sample character, as baked and played.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include "tests/cli/pictures.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

class Hero {
 public:
  explicit Hero(const char* clip) {
    static const Studio studio("{ HERO }");
    const Bundle bundle = must(Bundle::open(studio.path("game.akb")));
    entity_ = spawn_model(world, must(bundle.model("hero")));
    duration = must(bundle.clip(clip)).duration();
    must(world.get<Animator>(entity_).play(must(bundle.clip(clip))));
    world.update(0);
  }

  std::vector<Matrix> pose() const {
    return {joint_matrices(world, entity_).begin(), joint_matrices(world, entity_).end()};
  }
  Vec3 where(const char* joint) const {
    return transform_point(world_matrix(world, entity_),
                           pose()[*model_of(world, entity_)->find_joint(joint)].position());
  }

  Entity entity() const { return entity_; }

  World world;
  double duration = 0;

 private:
  Entity entity_;
};

constexpr std::pair<const char*, Vec3> gaits[] = {
    {"walk", {0, 0, 1.3F}},     {"run", {0, 0, 3.6F}},        {"crouch_walk", {0, 0, 0.75F}},
    {"strafe_left", {1, 0, 0}}, {"strafe_right", {-1, 0, 0}}, {"strafe_forward", {0, 0, 1}},
    {"strafe_back", {0, 0, -1}}};

TEST_CASE("hero: each gait travels at its speed, over a left foot that does not slide") {
  for (const auto& gait : gaits) {
    INFO(std::string(gait.first));
    Hero hero(gait.first);
    hero.world.update(0.13 * hero.duration);
    const Vec3 planted = hero.where("toe_l");
    CHECK(planted.y == near(0.02F, 0.004F));
    for (int i = 0; i < 5; ++i) {
      hero.world.update(0.03 * hero.duration);
      CHECK(hero.where("toe_l") == near(planted, 0.006F));
    }
    hero.world.update(3 - hero.world.time());
    CHECK(hero.where("root") == near(gait.second * 3, 0.01F));
  }
}

TEST_CASE("hero: on 17 cm stairs, smooth planting steadies the pelvis and sinks no foot") {
  static constexpr auto stair = [](float z) { return 0.17F * std::floor(z / 0.45F); };
  const auto largest_jolt = [](double smooth, float direction) {
    Hero hero("walk");
    const auto ground = [](void* way, Entity, Vec3 ankle) {
      return std::optional(Ground{*static_cast<float*>(way) * stair(ankle.z)});
    };
    set_ground_query(hero.world, ground, &direction);
    must(plant_feet(hero.world, hero.entity(),
                    {.pelvis = "hips",
                     .legs = {{{"thigh_l", "shin_l", "foot_l"}, {"thigh_r", "shin_r", "foot_r"}}},
                     .smooth = smooth}));
    hero.world.update(0);
    float jolt = 0;
    for (int frame = 0; frame < 240; ++frame) {
      const float before = hero.where("hips").y;
      Vec3& position = hero.world.get<Transform>(hero.entity()).position;
      position.y = direction * stair(position.z);
      hero.world.update(1.0 / 60);
      jolt = std::max(jolt, std::abs(hero.where("hips").y - before));
      for (const char* foot : {"foot_l", "foot_r"})
        CHECK(hero.where(foot).y - direction * stair(hero.where(foot).z) > 0.085F);
    }
    return jolt;
  };
  for (const float direction : {1.0F, -1.0F}) {
    CHECK(largest_jolt(0, direction) > 0.15F);
    CHECK(largest_jolt(0.1, direction) < 0.04F);
  }
}

TEST_CASE("hero: every clip ends in the pose that it starts in") {
  std::vector<const char*> clips{"idle",           "crouch",       "jump",   "wave", "sword_swing",
                                 "sword_backhand", "sword_thrust", "flinch", "aim",  "talk"};
  for (const auto& gait : gaits) clips.push_back(gait.first);
  for (const char* clip : clips) {
    INFO(std::string(clip));
    Hero hero(clip);
    const std::vector<Matrix> start = hero.pose();
    hero.world.update(hero.duration - 1e-4);
    for (std::size_t joint = 0; joint < start.size(); ++joint) {
      CHECK(hero.pose()[joint].position() == near(start[joint].position(), 0.004F));
    }
  }
}

TEST_CASE("hero: the sword stays clear of his head and of the ground") {
  for (const char* clip :
       {"sword_swing", "sword_backhand", "sword_thrust", "jump", "run", "walk", "crouch_walk"}) {
    for (Hero hero(clip); hero.world.time() < hero.duration; hero.world.update(0.01)) {
      const Vec3 skull = lerp(hero.where("head"), hero.where("plume"), 0.4F),
                 tip = hero.where("sword_tip");
      INFO(std::string(clip), " at ", hero.world.time());
      CHECK(distance(skull, nearest_on_segment(hero.where("sword_base"), tip, skull)) > 0.15F);
      CHECK(tip.y > 0);
    }
  }
}

}  // namespace
}  // namespace animkiln::test
