#pragma once

#include <animkiln/ik.h>

#include <vector>

#include "runtime/src/ecs/system.h"
#include "runtime/src/ik/pose_edits.h"
#include "runtime/src/ik/reach_queue.h"
#include "runtime/src/systems/editable_pose.h"

namespace animkiln::detail {

/// A character's goals, and in step with them their joints. A goal whose joints a reload took away
/// has `no_chain`, and waits.
struct IkGoals {
  std::vector<IkGoal> goals;
  std::vector<Chain> chains;
  bool waits_for_others = false;  ///< In this update, a target rides on something that IK may move.
};

inline constexpr Chain no_chain{0xFFFF, 0xFFFF, 0xFFFF};

struct PlantedFeet {
  FootPlanting settings;
  /// In world space, as the game set it; a zero normal means none.
  std::array<Ground, max_planted_legs> grounds;
  /// The legs that the model has, and where each is in `settings`.
  std::array<Foothold, max_planted_legs> footholds;
  std::array<std::uint8_t, max_planted_legs> slots{};
  std::uint32_t leg_count = 0;
  std::uint32_t pelvis = 0;
  /// For a leg without a ground of its own: a plane with its height at x = z = 0, or a zero normal.
  Ground plane{0, {}};
};

struct PoseHookCall {
  PoseHook hook = nullptr;
  void* context = nullptr;
};

/// The joints of a goal or of planted feet, or why the model does not have them.
Result<Chain> bind_goal(const Model& model, const IkGoal& goal);
Result<> bind_feet(const Model& model, PlantedFeet& feet);

/// Stands planted feet on a plane through (0, height, 0), in place of the game's query.
void set_ground_plane(World& world, Entity entity, Ground plane);

class IkSystem final : public System {
 public:
  explicit IkSystem(World& world);

  /// Solves the goals of a character that has just been posed out of turn.
  void reach(Entity entity) const;

  void update(double dt) override;
  void on_reload() override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

  GroundQuery ground_query = nullptr;
  void* ground_context = nullptr;

 private:
  void plant_feet(const AnimationSystem& animation);
  std::optional<Ground> ground_below(Entity entity, const PlantedFeet& feet, std::size_t leg,
                                     Vec3 ankle) const;
  void find_footholds(Entity entity, PlantedFeet& feet, std::span<const Matrix> pose) const;
  void solve_goals(const AnimationSystem& animation);
  void solve(std::size_t first_row, std::span<const EditablePose> poses) const;
  void solve(Entity entity, const IkGoal& goal, Chain chain, const EditablePose& pose,
             ReachQueue& queue) const;
  bool depends_on_poses(Entity entity, const IkGoals& rig) const;
  std::optional<Vec3> locate(Entity entity, const IkTarget& target) const;

  World& world_;
  Pool<IkGoals>& goals_;
  Pool<PlantedFeet>& feet_;
  Pool<PoseHookCall>& hooks_;
  std::vector<Entity> restored_;
};

}  // namespace animkiln::detail
