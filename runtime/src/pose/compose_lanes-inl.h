// Several characters' matrices at once, one character to a lane. It does the arithmetic of
// `compose_alone` in the same order, so a character has the same bits either way.
#if defined(ANIMKILN_POSE_COMPOSE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMKILN_POSE_COMPOSE_LANES_INL_H
#undef ANIMKILN_POSE_COMPOSE_LANES_INL_H
#else
#define ANIMKILN_POSE_COMPOSE_LANES_INL_H
#endif

#include <bit>

#include "runtime/src/pose/batch_scratch.h"
#include "runtime/src/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {

using CharacterTag = hn::CappedTag<float, pose_batch_size>;
inline constexpr std::size_t character_lanes = hn::MaxLanes(CharacterTag());

#if HWY_TARGET != HWY_SCALAR

class LaneComposer {
 public:
  /// There must be a result in the scratch for each job.
  LaneComposer(const Model& model, const Activity& parts, const BatchScratch& scratch,
               std::span<const PoseJob> jobs)
      : rest_(model.rest_values().data()),
        depths_(PoseAccess::depths(model).data()),
        subtree_ends_(model.subtree_ends()),
        parts_(parts),
        ancestors_(scratch.ancestors()) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      changes_[lane] = scratch.result(lane < jobs.size() ? lane : 0);
      out_[lane] = lane < jobs.size() ? jobs[lane].matrices.data() : scratch.spare_matrices();
    }
  }

  /// Parent first, and it writes each matrix once. Each division stalls all that follows it; in
  /// short loops, the next joint's work fills the wait.
  HWY_NOINLINE void run() const {
    const std::size_t count = subtree_ends_.size();
    for (std::size_t first = 0; first < count; first += group_joints) {
      const std::size_t size = std::min(group_joints, count - first);
      const float* rest = rest_ + channel_of(first);
      const unsigned changed = parts_.changed.group_from(first) & ((1U << size) - 1);
      const unsigned moved = parts_.moved.group_from(first) & changed;
      const unsigned scaled = parts_.scaled.group_from(first) & changed;
      Group group;
      gather<rotation_x, 4>(channel_of(first), changed, group);
      gather<position_x, 3>(channel_of(first), moved, group);
      gather<scale_x, 3>(channel_of(first), scaled, group);
      for (unsigned left = changed; left != 0; left &= left - 1) {
        const int i = std::countr_zero(left);
        Local& local = group[i];
        const RestRelativeTurn<V> turn =
            turn_from_rest(rest_rotation(rest + i), exact_if_unturned(local.joint.rotation));
        store_rotation(turn.rotation, reinterpret_cast<float*>(&local), lanes);
        local.factor = turn.factor;
      }
      for (std::size_t i = 0; i < size; ++i) {
        const auto has = [i](unsigned set) { return (set >> i & 1) != 0; };
        const JointLanes<V>& change = group[i].joint;
        Vec3Lanes<V> position = rest_vector(rest + i, position_x);
        if (has(moved)) position = add(position, change.position);
        MatrixLanes<V> local = has(changed)
                                   ? to_matrix(change.rotation, group[i].factor, position)
                                   : to_matrix(rest_rotation(rest + i), splat<V>(2), position);
        if (has(scaled)) {
          scale_axes(local, add(rest_vector(rest + i, scale_x), change.scale));
        } else if (!has_unit_scale(rest + i)) {
          scale_axes(local, rest_vector(rest + i, scale_x));
        }
        place(first + i, local);
      }
    }
  }

 private:
  using V = hn::Vec<CharacterTag>;
  static constexpr std::size_t lanes = character_lanes;

  struct Local {
    JointLanes<V> joint;
    V factor;
  };
  using Group = Local[group_joints];

  /// Four floats of every fourth character.
  template <class D>
  static HWY_INLINE hn::Vec<D> load_blocks(D d, const float* const* changes, std::size_t channel) {
    if constexpr (hn::MaxLanes(D()) == 4) {
      return hn::Load(d, changes[0] + channel);
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, load_blocks(half, changes + hn::MaxLanes(half), channel),
                         load_blocks(half, changes, channel));
    }
  }

  /// A channel and the next three, each of all the characters.
  HWY_INLINE QuatLanes<V> transposed(std::size_t channel) const {
    const CharacterTag d;
    return transpose_blocks(
        load_blocks(d, changes_, channel), load_blocks(d, changes_ + 1, channel),
        load_blocks(d, changes_ + 2, channel), load_blocks(d, changes_ + 3, channel));
  }

  /// Four joints at a time, where the set has any of them.
  template <Component From, std::size_t Count>
  HWY_INLINE void gather(std::size_t channel, unsigned set, Group& group) const {
    for (std::size_t i = 0; set != 0; i += 4, set >>= 4) {
      if ((set & 15) == 0) continue;
      HWY_UNROLL(4)
      for (std::size_t component = From; component < From + Count; ++component) {
        store_rotation(transposed(channel + component * group_joints + i),
                       reinterpret_cast<float*>(&group[i]) + component * lanes,
                       sizeof(Local) / sizeof(float));
      }
    }
  }

  static HWY_INLINE bool has_unit_scale(const float* rest) {
    const auto off = [rest](Component component) {
      return std::bit_cast<std::uint32_t>(rest[component * group_joints]) ^
             std::bit_cast<std::uint32_t>(1.0F);
    };
    return (off(scale_x) | off(scale_y) | off(scale_z)) == 0;
  }

  static HWY_INLINE Vec3Lanes<V> rest_vector(const float* rest, Component first) {
    return {splat<V>(rest[first * group_joints]), splat<V>(rest[(first + 1) * group_joints]),
            splat<V>(rest[(first + 2) * group_joints])};
  }
  static HWY_INLINE QuatLanes<V> rest_rotation(const float* rest) {
    const auto [x, y, z] = rest_vector(rest, rotation_x);
    return {x, y, z, splat<V>(rest[rotation_w * group_joints])};
  }

  HWY_INLINE void place(std::size_t joint, MatrixLanes<V>& matrix) const {
    const std::size_t depth = depths_[joint];
    float* own = ancestors_ + depth * 12 * lanes;
    if (depth > 0) matrix = under(own - 12 * lanes, lanes, matrix);
    if (subtree_ends_[joint] > joint + 1) {
      HWY_UNROLL(12)
      for (std::size_t i = 0; i < 12; ++i)
        hn::Store(matrix.rows[i / 4][i % 4], CharacterTag(), own + i * lanes);
    }
    store_matrices(matrix, out_, joint);
  }

  const float* rest_;
  const std::uint16_t* depths_;
  std::span<const std::uint16_t> subtree_ends_;
  Activity parts_;
  float* ancestors_;
  const float* changes_[lanes];
  Matrix* out_[lanes];
};

#endif

}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
