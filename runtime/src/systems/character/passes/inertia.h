#pragma once

#include <tuple>

#include "runtime/src/pose/pose_offsets.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln::detail {

struct CurveOffset {
  Name name;
  float offset = 0;
  float slope = 0;
};

/// On each character that has, or may come to have, an inertial transition.
struct Inertia {
  PoseOffsets pose;
  Vector<CurveOffset> curves;       ///< They keep the morphs' clock.
  std::uint64_t skeleton_hash = 0;  ///< Of `pose`.

  /// What a curve has added to it, `ahead` seconds from now.
  float curve_offset(Name curve, double ahead = 0) const;
  void stop() { pose.elapsed = pose.duration = 0; }

  auto saved_fields() {
    return std::tie(pose.parts, pose.rows, pose.morph_clock, pose.elapsed, pose.duration, curves,
                    skeleton_hash);
  }
};

/// A graph starts an inertial transition as a crossfade with a flag. This cuts the character's
/// update at that moment, poses both sides, drops the outgoing one, and from then on adds their
/// difference to the whole pose. So it works alike below the layers, on them and in controllers.
class InertiaPass final : public PassWith<Inertia> {
 public:
  static constexpr SystemId id = system_id(PassId::inertia);

  explicit InertiaPass(World& world);

  /// Gives a character all the memory that its transitions need.
  Inertia& add(const CharacterSlot& slot);
  Inertia& of(Entity entity) const { return *states_.find(entity); }

  /// In place of `detail::advance`, over the interval's `begin` and `dt`.
  Motion advance(Entity entity, const Model& model, const Playback& playback, Interval interval,
                 AdvanceScratch& scratch, std::size_t worker);

 private:
  struct Sampled {
    const Clip* clip;
    double time;
  };
  /// A curve on the two sides of a switch, as in `SwitchPoses`.
  struct SwitchCurve {
    Name name;
    std::array<float, 4> values{};
  };
  struct alignas(64) Scratch {
    Vector<NodeRecord> backup;
    NodeRecords copy;
    AdvanceScratch ahead;
    PoseQueue queue;
    Vector<Sampled> sampled;
    Vector<SwitchCurve> curves;
    Vector<float> poses;
  };
  class Switch;

  void bind(const Model* model, Inertia& inertia) override;
  void reserve(const Model& model, Inertia& inertia);

  Vector<Scratch> scratches_;  ///< One for each worker.
};

/// Gives a character its `Inertia`, if it has none.
void allow_inertia(World& world, const CharacterSlot& slot);
/// The same, if its graph may start an inertial transition.
void allow_inertia_if_needed(World& world, const CharacterSlot& slot);

}  // namespace animkiln::detail
