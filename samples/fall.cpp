// A runner trips, tumbles on the game's own physics, and gets up.
#include <animkiln/animator.h>
#include <animkiln/bundle.h>
#include <animkiln/character.h>
#include <animkiln/ragdoll.h>

#include <cstdio>
#include <utility>
#include <vector>

namespace {

using animkiln::Vec3;

constexpr float tick = 1.0F / 60;

/// Stands in for a physics engine: points at some joints, held apart by sticks, over a floor.
class Tumbler {
 public:
  Tumbler(const animkiln::Model& model, std::span<const animkiln::JointMotion> motions) {
    for (const char* name :
         {"hips", "head", "thigh_l", "thigh_r", "shin_l", "shin_r", "foot_l", "foot_r"}) {
      const std::size_t joint = *model.find_joint(name);
      const auto& [transform, velocity, spin] = motions[joint];
      points_.push_back(
          {joint, transform, transform.position, transform.position - velocity * tick});
    }
  }

  std::vector<animkiln::RagdollJoint> step() {
    for (Point& point : points_)
      point.now +=
          point.now - std::exchange(point.before, point.now) + Vec3{0, -9.8F * tick * tick, 0};
    for (int round = 0; round < 20; ++round) {
      for (const auto& [a, b] : sticks) hold_apart(points_[a], points_[b]);
      for (Point& point : points_) {
        if (point.now.y < 0.12F) point.now = {point.before.x, 0.12F, point.before.z};
      }
    }
    const auto trunk = [&](Vec3 (*at)(const Point&)) {
      const Vec3 up = at(points_[1]) - at(points_[0]);
      return animkiln::look_rotation(cross(at(points_[2]) - at(points_[3]), up), up);
    };
    const animkiln::Quat turn =
        trunk([](const Point& point) { return point.now; }) *
        inverse(trunk([](const Point& point) { return point.start.position; }));
    std::vector<animkiln::RagdollJoint> joints{
        {points_[0].joint, points_[0].now, turn * points_[0].start.rotation}};
    for (std::size_t leg = 2; leg < 6; ++leg) {
      const Point &from = points_[leg], &to = points_[leg + 2];
      const animkiln::Quat swing = rotation_between(
          rotate(turn, to.start.position - from.start.position), to.now - from.now);
      joints.push_back({from.joint, from.now, swing * turn * from.start.rotation});
    }
    return joints;
  }

 private:
  struct Point {
    std::size_t joint;
    animkiln::Transform start;
    Vec3 now, before;
  };
  static constexpr std::pair<int, int> sticks[] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3},
                                                   {2, 3}, {2, 4}, {3, 5}, {4, 6}, {5, 7}};

  static void hold_apart(Point& a, Point& b) {
    const float excess = distance(a.now, b.now) - distance(a.start.position, b.start.position);
    const Vec3 pull = normalize(b.now - a.now) * (excess / 2);
    a.now += pull;
    b.now -= pull;
  }

  std::vector<Point> points_;
};

}  // namespace

int main(int argc, char** argv) {
  const auto bundle = animkiln::Bundle::open(argc > 1 ? argv[1] : SAMPLE_BUNDLE);
  if (!bundle) {
    std::fprintf(stderr, "%s\n", bundle.error().message.c_str());
    return 1;
  }
  const animkiln::Model model = *bundle->model("hero");
  animkiln::World world;
  const animkiln::Entity hero = animkiln::spawn_model(world, model);
  animkiln::Animator animator = world.get<animkiln::Animator>(hero);
  animator.play(*model.clip("run"));
  world.update(1);

  std::vector<animkiln::JointMotion> motions(model.joint_count());
  animkiln::joint_motions(world, hero, motions);
  Tumbler tumbler(model, motions);
  animator.stop();
  for (int frame = 0; frame < 150; ++frame) {
    animkiln::set_ragdoll(world, hero, tumbler.step());
    world.update(tick);
  }
  const auto head_height = [&] {
    return animkiln::joint_matrices(world, hero)[*model.find_joint("head")].position().y;
  };
  const float fallen = head_height();

  const bool face_up = animkiln::is_face_up(world, hero);
  animator.play(*model.clip(face_up ? "get_up_from_back" : "get_up_from_front"));
  animkiln::get_up(world, hero);
  world.update(2.1);
  std::printf("he lay face %s with his head at %.2f m, and now has it at %.2f m\n",
              face_up ? "up" : "down", fallen, head_height());
  return fallen < 0.4F && head_height() > 1.5F ? 0 : 1;
}
