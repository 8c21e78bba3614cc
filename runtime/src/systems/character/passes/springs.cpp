#include "runtime/src/systems/character/passes/springs.h"

#include <animkiln/hierarchy.h>
#include <animkiln/springs.h>

#include "runtime/src/host/misuse.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/springs/spring_state.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

class SpringPass final : public PassWith<SpringState> {
 public:
  static constexpr SystemId id = system_id(PassId::springs);

  explicit SpringPass(World& world) : PassWith(world), rows_(WorldCore::of(world).workers()) {}

  /// Springs start from the pose as it is before their first update.
  void begin_update() override {
    for (std::size_t row = 0; row < states_.size(); ++row) {
      const SpringState& state = states_.components()[row];
      if (state.clock.since_pose >= 0 || !is_running(state)) continue;
      const CharacterSlot slot = characters_.find(states_.entities()[row]);
      if (slot && slot.character().pose_interval != 0) characters_.pose_now(slot);
    }
  }

  void edit_model_poses(double dt) override {
    for (std::size_t row = 0; row < states_.size(); ++row) {
      SpringState& state = states_.components()[row];
      if (!is_running(state)) continue;
      if (state.clock.since_pose >= 0) state.clock.since_pose += dt;
      state.to_world = world_matrix(world_, states_.entities()[row]);
    }
    tasks_.clear();
    for (const Crowd& crowd : characters_.crowds().all()) {
      if (crowd.model == nullptr || spring_bone_count(*crowd.model) == 0) continue;
      for (std::size_t row = 0; row < crowd.size; row += rows_per_task)
        tasks_.push_back({&crowd, row});
    }
    WorldCore::of(world_).parallel_for(
        "animkiln: springs task", tasks_.size(),
        [&](std::size_t task, std::size_t worker) { run(tasks_[task], worker); });
  }

  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    SpringState* state = states_.find(entity);
    if (state == nullptr || !is_running(*state)) return;
    state->to_world = world_matrix(world_, entity);
    SpringBatch batch(*slot.crowd->model, rows_.front().data());
    batch.add(*state, slot.matrices(), false);
    batch.flush();
  }

  void on_teleport(Entity entity, double /*age*/, bool /*moved*/) override {
    if (SpringState* state = states_.find(entity)) state->clock.since_pose = -1;
  }

 private:
  static constexpr std::size_t rows_per_task = 4 * spring_lanes;

  struct Task {
    const Crowd* crowd = nullptr;
    std::size_t first_row = 0;
  };

  static bool is_running(const SpringState& state) {
    return state.clock.enabled != 0 && !state.kept.empty();
  }

  void bind(const Model* model, SpringState& state) override {
    if (model == nullptr) return state.kept.clear();
    const SpringRig rig(*model);
    const SpringLayout layout(rig);
    std::uint64_t hash = model->skeleton_hash();
    for (const SpringBone& bone : rig.bones) {
      for (const std::uint16_t part : {bone.joint, bone.tail_joint, bone.space})
        hash = hash * 65599 + part;
    }
    if (std::exchange(state.rig_hash, hash) != hash || state.kept.size() != layout.kept ||
        state.spaces.size() != rig.centers.size() + 1)
      state.clock.since_pose = -1;
    state.kept.resize(layout.kept);
    state.spaces.resize(rig.centers.size() + 1);
    for (Vector<SpringRow>& rows : rows_) rows.resize(std::max(rows.size(), layout.size));
  }

  void run(const Task& task, std::size_t worker) {
    const Crowds& crowds = characters_.crowds();
    SpringBatch batch(*task.crowd->model, rows_[worker].data());
    for (std::size_t row = task.first_row;
         row < std::min(task.first_row + rows_per_task, task.crowd->size); ++row) {
      const CharacterSlot slot = crowds.slot(*task.crowd, row);
      SpringState* state = states_.find(crowds.entity_of(slot.character()));
      if (slot.character().fresh && state != nullptr && is_running(*state))
        batch.add(*state, slot.matrices(), true);
    }
    batch.flush();
  }

  Vector<Vector<SpringRow>> rows_;  ///< For each worker.
  Vector<Task> tasks_;
};

void exchange_springs(Archive& archive, World& world, Entity entity) {
  SpringState state = archive.saves() ? world.get<SpringState>(entity) : SpringState{};
  SpringState::Clock& clock = state.clock;
  archive(clock.since_pose, clock.since_step, clock.enabled);
  archive.require(clock.since_step > -1e-3 && clock.since_step < 0.02);
  if (clock.since_pose >= 0) {
    archive(state.rig_hash);
    archive.list(state.kept, [&](float& value) { archive(value); });
    archive.list(state.spaces, [&](Matrix& matrix) { archive.unchecked(matrix); });
  }
  if (archive.loads_onto(entity)) use_system<SpringPass>(world).put(entity, std::move(state));
}

}  // namespace

constinit const PassCodec springs_codec{codec_for<SpringState>(exchange_springs).has,
                                        exchange_springs, [](World& world, Entity entity) {
                                          if (auto* state = world.find<SpringState>(entity))
                                            state->clock = {};
                                        }};

void add_springs_if_needed(World& world, Entity entity, const Model& model) {
  if (spring_bone_count(model) > 0 && !world.has<SpringState>(entity))
    use_system<SpringPass>(world).put(entity, {});
}

}  // namespace detail

void reset_springs(World& world, Entity entity) {
  if (!detail::expect_alive(world, entity, "reset_springs")) return;
  if (auto* state = world.find<detail::SpringState>(entity)) state->clock.since_pose = -1;
}

void enable_springs(World& world, Entity entity, bool enabled) {
  if (!detail::expect_alive(world, entity, "enable_springs")) return;
  auto* state = world.find<detail::SpringState>(entity);
  if (state != nullptr && (state->clock.enabled != 0) != enabled)
    state->clock = {.enabled = enabled};
}

}  // namespace animkiln
