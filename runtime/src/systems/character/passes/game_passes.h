#pragma once

#include <animkiln/pass.h>

#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln::detail {

/// One of a game's passes, with its state for each character as bytes.
class GamePass : public Rows {
 public:
  struct Status {
    double skipped = 0;               ///< Seconds of the updates since the last with a pose.
    std::uint64_t skeleton_hash = 0;  ///< What `bind` last saw.
    std::uint64_t bound = 1;
  };

  GamePass(std::string_view pass_name, const PassType& pass_type)
      : name(pass_name), type(pass_type) {
    fit();
  }

  void* state(std::size_t row) {
    return reinterpret_cast<std::byte*>(lines_.data()) + row * type.size;
  }
  Status& status(std::size_t row) { return statuses_[row]; }

  Result<> set(Entity entity, const Model& model, const void* initial);
  /// Without a call of `bind`.
  void put(Entity entity, const void* bytes, const Status& status);
  void remove(Entity entity);

  void save(SnapshotWriter& out) const;
  void restore(SnapshotReader& in, std::span<const Entity> entities);
  void clear();

  const String name;
  const PassType type;

 private:
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  /// Keeps one row more than there are characters, in which `set` tries a state out.
  void fit();

  Vector<CacheLine> lines_;
  Vector<Status> statuses_;
};

class GamePasses final : public Pass {
 public:
  static constexpr SystemId id = system_id(PassId::game);

  explicit GamePasses(World& world) : Pass(world), transforms_(world.pool<Transform>()) {}

  Result<> register_type(std::string_view name, const PassType& type);
  /// Null if the type is not registered.
  GamePass* find(const TypeId& type) const;
  std::span<const Owned<GamePass>> all() const { return passes_; }
  bool has_any(Entity entity) const {
    return std::ranges::any_of(
        passes_, [&](const Owned<GamePass>& pass) { return pass->row_of(entity) != Rows::none; });
  }

  InlineStages stages_of(Entity entity) const override;
  void edit_root_motion(Entity entity, const CharacterSlot& slot, Motion& motion,
                        double dt) override;
  void edit_local_pose(Entity entity, const CharacterSlot& slot, LocalPose pose,
                       double dt) override;
  void edit_model_poses(double dt) override;
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override;

  void on_destroy(Entity entity) override;
  void rebind() override;
  void rebind(Entity entity) const;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  /// Does nothing for `Rows::none`.
  void run(GamePass& pass, std::uint32_t row, const CharacterSlot& slot, double dt,
           void* subject) const;

  const Pool<Transform>& transforms_;
  Vector<Owned<GamePass>> passes_;
  Vector<Entity> restored_;
};

}  // namespace animkiln::detail
