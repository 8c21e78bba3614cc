#include "runtime/src/springs/spring_state.h"

#include <animkiln/playback.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/ik/pose_edits.h"

namespace animkiln::detail {
namespace {

constexpr double spring_step = 1.0 / 60;
constexpr double longest_gap = 0.25;
/// In model space. An entity that goes further between two poses has been teleported.
constexpr float longest_move = 5;

Matrix without_position(Matrix matrix) {
  for (auto& row : matrix.rows) row[3] = 0;
  return matrix;
}

}  // namespace

void SpringBatch::put(std::size_t row, Vec3 point) const {
  rows_[row][size_] = point.x;
  rows_[row + 1][size_] = point.y;
  rows_[row + 2][size_] = point.z;
}

void SpringBatch::put(std::size_t row, const Matrix& matrix) const {
  for (const auto& values : matrix.rows) {
    for (const float value : values) rows_[row++][size_] = value;
  }
}

void SpringBatch::gather_pose(std::span<const Matrix> pose) const {
  for (std::size_t i = 0; i < rig_.bones.size(); ++i) {
    const SpringBone& bone = rig_.bones[i];
    put(layout_.bone(i) + SpringLayout::head, pose[bone.joint].position());
    put(layout_.bone(i) + SpringLayout::tip,
        transform_point(pose[bone.tail_joint], bone.tail_offset));
  }
  for (std::size_t i = 0; i < rig_.colliders.size(); ++i) {
    const SpringCollider& collider = rig_.colliders[i];
    const Matrix& joint = pose[collider.joint];
    const bool is_plane = collider.shape == SpringCollider::Shape::plane;
    put(layout_.collider(i), transform_point(joint, collider.a));
    put(layout_.collider(i) + 3,
        transform_point(joint, is_plane ? collider.a + collider.b : collider.b));
    rows_[layout_.collider(i) + 6][size_] = collider.radius * length(joint.column(0));
  }
}

/// False if what was kept cannot be carried over.
bool SpringBatch::gather_spaces(const SpringState& state, std::span<const Matrix> pose) const {
  const Matrix to_model = inverse(without_position(state.to_world));
  // Positions are subtracted first, so that nothing is lost far from the origin.
  Matrix last = state.spaces[0];
  for (int row = 0; row < 3; ++row) last.rows[row][3] -= state.to_world.rows[row][3];
  const Matrix carried = to_model * last;
  put(layout_.space(0), carried);
  for (std::size_t i = 0; i < rig_.centers.size(); ++i)
    put(layout_.space(i + 1), pose[rig_.centers[i]] * inverse(state.spaces[i + 1]));
  Matrix axes = to_model;
  const float scale = length(state.to_world.column(1));
  for (auto& row : axes.rows) {
    for (float& value : row) value *= scale;
  }
  put(layout_.world_axes, axes);
  return length(carried.position()) < longest_move;
}

void SpringBatch::start_from_pose() const {
  const auto copy = [&](std::size_t from, std::size_t to) {
    put(to, Vec3{rows_[from][size_], rows_[from + 1][size_], rows_[from + 2][size_]});
  };
  for (std::size_t i = 0; i < rig_.bones.size(); ++i) {
    for (std::size_t row = 0; row < SpringLayout::kept_for_bone; row += 3) {
      copy(layout_.bone(i) +
               (row == SpringLayout::last_head ? SpringLayout::head : SpringLayout::tip),
           SpringLayout::kept_bone(i) + row);
    }
  }
  for (std::size_t i = 0; i < rig_.colliders.size(); ++i) {
    for (const std::size_t end : {0, 3})
      copy(layout_.collider(i) + end, layout_.kept_collider(i) + end);
  }
  for (std::size_t i = 0; i <= rig_.centers.size(); ++i) put(layout_.space(i), Matrix{});
}

void SpringBatch::schedule(SpringState::Clock& clock) {
  const double dt = clock.since_pose;
  const double count = std::floor((clock.since_step + dt + time_epsilon) / spring_step);
  steps_.first[size_] = static_cast<float>((spring_step - clock.since_step) / dt);
  steps_.spacing[size_] = static_cast<float>(spring_step / dt);
  steps_.count[size_] = static_cast<float>(count);
  clock.since_step += dt - count * spring_step;
  steps_.provisional[size_] =
      clock.since_step > time_epsilon ? static_cast<float>(clock.since_step / spring_step) : 0;
}

void SpringBatch::add(SpringState& state, std::span<Matrix> pose, bool advances) {
  SpringState::Clock& clock = state.clock;
  gather_pose(pose);
  steps_.count[size_] = 0;
  steps_.provisional[size_] = -1;
  const bool goes_on = gather_spaces(state, pose) && clock.since_pose >= 0 &&
                       clock.since_pose <= longest_gap + time_epsilon;
  // An update too short to take a velocity from waits for the next.
  const bool steps = goes_on && advances && clock.since_pose > 100 * time_epsilon;
  if (goes_on) {
    for (std::size_t row = 0; row < layout_.kept; ++row) rows_[row][size_] = state.kept[row];
    if (steps) schedule(clock);
  } else {
    start_from_pose();
    clock.since_step = 0;
  }
  lanes_[size_] = {&state, pose, steps || !goes_on};
  if (lanes_[size_].keeps) {
    clock.since_pose = 0;
    state.spaces[0] = state.to_world;
    for (std::size_t i = 0; i < rig_.centers.size(); ++i)
      state.spaces[i + 1] = pose[rig_.centers[i]];
  }
  if (++size_ == spring_lanes) flush();
}

void SpringBatch::scatter(std::size_t lane) const {
  const auto& [state, pose, keeps] = lanes_[lane];
  const auto point = [&](std::size_t row) {
    return Vec3{rows_[row][lane], rows_[row + 1][lane], rows_[row + 2][lane]};
  };
  for (std::size_t row = 0; keeps && row < layout_.kept; ++row) state->kept[row] = rows_[row][lane];
  float sum = 0;
  for (std::size_t i = 0; i < rig_.bones.size(); ++i)
    sum += rows_[SpringLayout::kept_bone(i) + SpringLayout::shown][lane];
  if (!std::isfinite(sum)) {
    state->clock.since_pose = -1;
    return;
  }
  const PoseEditor editor(subtree_ends_, pose);
  for (std::size_t i = 0; i < rig_.bones.size(); ++i) {
    const std::size_t row = layout_.bone(i);
    const Vec3 axis = point(row + SpringLayout::turn);
    const Quat turn{axis.x, axis.y, axis.z, rows_[row + SpringLayout::turn + 3][lane]};
    const Matrix motion = to_matrix(
        {point(row + SpringLayout::moved_head) - rotate(turn, point(row + SpringLayout::head)),
         turn});
    // The bones below it move their own joints.
    std::size_t begin = rig_.bones[i].joint;
    const std::size_t end = subtree_ends_[begin];
    for (std::size_t next = i + 1;
         begin < end && next < rig_.bones.size() && rig_.bones[next].joint < end; ++next) {
      if (rig_.bones[next].joint < begin) continue;
      editor.apply(motion, begin, rig_.bones[next].joint);
      begin = subtree_ends_[rig_.bones[next].joint];
    }
    if (begin < end) editor.apply(motion, begin, end);
  }
}

void SpringBatch::flush() {
  if (size_ == 0) return;
  std::fill(steps_.count.begin() + size_, steps_.count.end(), 0.0F);
  std::fill(steps_.provisional.begin() + size_, steps_.provisional.end(), -1.0F);
  run_springs(rig_, steps_, rows_, size_);
  for (std::size_t lane = 0; lane < size_; ++lane) scatter(lane);
  size_ = 0;
}

}  // namespace animkiln::detail
