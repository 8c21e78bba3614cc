#pragma once

#include <animkiln/tween.h>
#include <animkiln/world.h>

#include <array>
#include <tuple>

#include "runtime/src/systems/stepping/mover.h"

namespace animkiln::detail {

/// A tween under way. An entity's only tween is a component of this type.
struct RunningTween {
  /// Its clock's. Until the tween begins, minus what is left of its delay.
  double position = 0;
  double duration = 0;
  Vec3 from;  ///< For a `_by` tween, the change that rounding has kept back so far.
  Vec3 value;
  Ease ease;
  float eased = 0;  ///< At the last update.
  TweenId id{};
  TweenType type{};
  LoopMode loop{};
  bool has_from = false;
  bool begun = false;
};
static_assert(sizeof(RunningTween) == 72);

struct GroupedTween : RunningTween {
  std::array<double, 3> offset{};  ///< What `_by` tweens have added since it began.
};

/// The tweens of an entity that has had several at once, in the order in which they begin.
struct TweenGroup {
  Vector<GroupedTween> tweens;

  auto saved_fields() { return std::tie(tweens); }
};

/// A rotation has many sets of Euler angles. This keeps the one that tweens last gave an entity.
struct TweenedAngles {
  Vec3 angles;
  Quat rotation;
};

/// What rounding kept back from an entity's last `move_by`, for the next that starts at `position`.
struct TweenRemainder {
  Vec3 position;
  Vec3 owed;
};

class TweenSystem final : public Mover {
 public:
  static constexpr SystemId id = SystemId::tweens;

  explicit TweenSystem(World& world);

  /// `desc` has passed `check_tween`, and the entity lives.
  TweenId start(Entity entity, const TweenDesc& desc);

  void advance_entity(Entity entity, double dt, double age) override;
  double time_to_begin_or_end(Entity entity, double limit) const override;
  bool rotates_or_scales(Entity entity) const override;

  void exchange(Archive& archive);
  void update(double dt);
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  class Subject;

  Subject subject_of(Entity entity);
  bool update_mid_cycle(Entity entity, RunningTween& tween, double dt);
  bool update_single(Entity entity, RunningTween& tween, double dt, double age);
  void update_group(Entity entity, Vector<GroupedTween>& tweens, double dt, double age);
  void step_group(Subject& subject, Vector<GroupedTween>& tweens, double dt, double age);
  void begin(const Subject& subject, RunningTween& tween);
  void finish(const Subject& subject, const RunningTween& tween, double age);
  template <class Visit>
  void for_each_tween(Entity entity, Visit visit) const;

  World& world_;
  Pool<Transform>& transforms_;
  Pool<RunningTween>& singles_;
  Pool<TweenGroup>& groups_;
  Pool<TweenedAngles>& angles_;
  Pool<TweenRemainder>& remainders_;
  Transform nobody_;  ///< Takes the writes for an entity whose `Transform` has been removed.
  std::uint32_t last_id_ = 0;
};

}  // namespace animkiln::detail
