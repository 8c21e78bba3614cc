#pragma once

#include <tuple>

#include "runtime/src/host/containers.h"
#include "runtime/src/springs/spring_batch.h"

namespace animkiln::detail {

/// One character's springs.
struct SpringState {
  struct Clock {
    double since_pose = -1;  ///< Below 0, they start again from the next pose.
    double since_step = 0;   ///< As of the last pose.
    std::uint64_t enabled = 1;
  } clock;
  Vector<float> kept;  ///< See `SpringLayout`.
  Vector<Matrix>
      spaces;  ///< At the last pose: the entity in the world, then each centre in the model.
  std::uint64_t rig_hash = 0;  ///< Of the bones that `kept` is for.
  Matrix to_world;             ///< Now.

  auto saved_fields() { return std::tie(clock, kept, spaces, rig_hash); }
};

/// Gathers characters of one model into the kernel's rows, and hands its results back.
class SpringBatch {
 public:
  /// `rows` has room for the rig's `SpringLayout`.
  SpringBatch(const Model& model, SpringRow* rows)
      : subtree_ends_(model.subtree_ends()), rig_(model), layout_(rig_), rows_(rows) {}

  /// Unless it `advances`, the springs are only shown as they last were.
  void add(SpringState& state, std::span<Matrix> pose, bool advances);
  void flush();

 private:
  struct Lane {
    SpringState* state = nullptr;
    std::span<Matrix> pose;
    bool keeps = false;
  };

  void put(std::size_t row, Vec3 point) const;
  void put(std::size_t row, const Matrix& matrix) const;
  void gather_pose(std::span<const Matrix> pose) const;
  bool gather_spaces(const SpringState& state, std::span<const Matrix> pose) const;
  void schedule(SpringState::Clock& clock);
  void start_from_pose() const;
  void scatter(std::size_t lane) const;

  std::span<const std::uint16_t> subtree_ends_;
  SpringRig rig_;
  SpringLayout layout_;
  SpringRow* rows_;
  SpringSteps steps_;
  std::array<Lane, spring_lanes> lanes_;
  std::size_t size_ = 0;
};

}  // namespace animkiln::detail
