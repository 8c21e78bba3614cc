#include "runtime/src/systems/character/passes/matching.h"

#include <animkiln/hierarchy.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/graph/nodes/controller.h"
#include "runtime/src/graph/nodes/matcher.h"
#include "runtime/src/ik/foot_lock.h"
#include "runtime/src/matching/course.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/systems/character/passes/pass.h"

// What a matcher needs beside its node: a course in the world, which outlasts a controller's
// states, and locks on the feet.
namespace animkiln {
namespace detail {
namespace {

/// A stick never holds quite still, so a command counts as changed once it is this far off.
constexpr float speed_change = 0.1F;
constexpr double heading_change = radians(5);
/// In radians. Less is rounding.
constexpr double least_outside_turn = 1e-3;
constexpr float least_speed = 0.01F;
constexpr float greatest_speed = 1e6F;
/// Of one update. It bounds the searches of a hitch.
constexpr double longest_matching = 600;

struct Matching {
  Course course;
  /// The command that was last counted.
  struct Counted {
    Vec2 velocity;
    double heading = 0;
    std::uint64_t tags = 0;
  } counted;
  std::array<FootLock, 2> locks;
  double since_pose = 0;
  double search_phase = 0;
  std::uint32_t has_heading = 0;
  double own_heading = 0;  ///< Of the entity's +Z, had root motion alone turned it.
  struct Floor {
    Entity entity;
    bool is_known = false;
  } floor;  ///< The parent that the locks were taken on.

  Matrix parent;
  Guidance guidance;

  auto saved_fields() {
    return std::tie(course, counted, locks, since_pose, search_phase, has_heading, own_heading,
                    floor.entity, floor.is_known);
  }
};

/// The one that was started last, of those that feed the pose.
const NodeRecord* latest_matcher(const NodeRecords& records) {
  const NodeRecord* latest = nullptr;
  for (RecordId id = 0; id < records.capacity(); ++id) {
    const NodeRecord& record = records[id];
    if (record.kind == RecordKind::matcher &&
        (latest == nullptr || record.serial > latest->serial) && !records.is_free(id))
      latest = &record;
  }
  return latest;
}

/// Whether it is on its way out of a crossfade.
bool is_leaving(const NodeRecords& records, const NodeRecord& node) {
  const RecordId parent = records.parent_of(static_cast<RecordId>(&node - &records[0]));
  return parent != no_record && records[parent].kind == RecordKind::crossfade &&
         records[parent].started && node.next != no_record;
}

double heading_of(Vec3 direction) { return std::atan2(double{direction.x}, double{direction.z}); }

double nearest_turn(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

double heading_of(const Matrix& to_world, double heading = 0) {
  return heading_of(transform_vector(to_world, direction_of(heading)));
}

/// The course turns with whatever else turns the entity, such as the game or a platform.
void follow_entity(const Matrix& to_world, const BoundMatcher& matcher, Matching& state) {
  Course& course = state.course;
  const double heading = heading_of(to_world);
  const double turn = nearest_turn(heading - state.own_heading);
  if (std::exchange(state.has_heading, 1) == 0) {
    course.wanted_heading = heading_of(to_world, matcher.forward);
    course.heading = {course.wanted_heading};
  } else if (std::abs(turn) > least_outside_turn) {
    course.heading.value += turn;
    course.wanted_heading += turn;
  } else {
    return;
  }
  state.own_heading = heading;
}

void read_command(const NodeRecords& records, const BoundMatcher& matcher, Matching& state) {
  const auto read = [&](std::size_t index) {
    return std::clamp(records.parameter(matcher.parameters[index]), -greatest_speed,
                      greatest_speed);
  };
  Course& course = state.course;
  const Vec3 velocity = course.is_given != 0 ? course.given.offsets[2] : Vec3{read(0), 0, read(1)};
  Vec3 facing = course.is_given != 0 ? course.given.facings[2] : Vec3{read(2), 0, read(3)};
  if (facing == Vec3{} && length(velocity) > least_speed) facing = velocity;
  course.wanted_velocity = {velocity.x, velocity.z};
  // Only a new direction chooses the way round, so that updates of any size agree.
  if (facing != Vec3{} && std::abs(nearest_turn(heading_of(facing) - course.wanted_heading)) > 1e-9)
    course.wanted_heading =
        course.heading.value + nearest_turn(heading_of(facing) - course.heading.value);

  Matching::Counted now{course.wanted_velocity, course.wanted_heading};
  for (std::size_t tag = 4; tag < matcher.parameters.size(); ++tag)
    now.tags = 4 * now.tags + (read(tag) > 0 ? 1 : read(tag) < 0 ? 2 : 0);
  const Vec2 apart = now.velocity - state.counted.velocity;
  if (dot(apart, apart) < speed_change * speed_change && now.tags == state.counted.tags &&
      std::abs(now.heading - state.counted.heading) < heading_change)
    return;
  state.counted = now;
  ++course.command;
}

class MatchingPass final : public PassWith<Matching> {
 public:
  static constexpr SystemId id = system_id(PassId::matching);

  explicit MatchingPass(World& world) : PassWith(world) {}

  InlineStages stages_of(Entity entity) const override {
    return {.root_motion = states_.find(entity) != nullptr};
  }

  void begin_update() override {
    for (std::size_t row = 0; row < states_.size(); ++row)
      states_.components()[row].parent = parent_matrix(world_, states_.entities()[row]);
  }

  void before_advance(Entity entity, const CharacterSlot& slot, const Interval& interval,
                      AdvanceScratch& scratch) override {
    Matching* state = states_.find(entity);
    if (state == nullptr) return;
    const NodeRecords& records = slot.character().records;
    const Matrix to_world = placement(entity, state->parent);
    const BoundMatcher* matcher = steered_matcher(records);
    if (matcher == nullptr || !is_finite(to_world)) return;
    follow_entity(to_world, *matcher, *state);
    read_command(records, *matcher, *state);
    state->guidance = {&state->course, interval.begin,
                       interval.begin + interval.dt - longest_matching, state->search_phase,
                       inverse(to_world)};
    scratch.guidance = &state->guidance;
  }

  void edit_root_motion(Entity entity, const CharacterSlot& slot, Motion& motion,
                        double dt) override {
    Matching* state = states_.find(entity);
    if (state == nullptr) return;
    state->course.advance(dt);
    const Matrix to_world = placement(entity, state->parent);
    const double turn = heading_of(to_world, motion.yaw) - heading_of(to_world);
    if (std::isfinite(turn)) state->own_heading = nearest_turn(state->own_heading + turn);
    // Whatever plays in between may turn the character.
    if (latest_matcher(slot.character().records) == nullptr) state->has_heading = 0;
  }

  void edit_model_poses(double dt) override {
    for (std::size_t row = 0; row < states_.size(); ++row)
      find_floor(states_.entities()[row], states_.components()[row]);
    in_parallel(
        "animkiln: foot lock task", states_.size(), [&](std::size_t begin, std::size_t end) {
          for (std::size_t row = begin; row < end; ++row) {
            Matching& state = states_.components()[row];
            state.since_pose += dt;
            const Entity entity = states_.entities()[row];
            if (const CharacterSlot slot = fresh_pose(entity))
              lock_feet(entity, slot, state, state.locks, std::exchange(state.since_pose, 0));
          }
        });
  }

  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    Matching* state = states_.find(entity);
    if (state == nullptr) return;
    find_floor(entity, *state);
    std::array<FootLock, 2> locks = state->locks;
    lock_feet(entity, slot, *state, locks, 0);
  }

  void rebind() override { begin_update(); }

 private:
  void bind(const Model* /*model*/, Matching& /*state*/) override {}

  void find_floor(Entity entity, Matching& state) const {
    state.parent = parent_matrix(world_, entity);
    const Entity parent = parent_of(world_, entity);
    if (state.floor.is_known && state.floor.entity != parent) state.locks = {};
    state.floor = {parent, true};
  }

  const BoundMatcher& bound(const NodeRecord& node) const {
    return characters_.binder().library().get<BoundMatcher>(node.asset);
  }

  /// A controller may enter a matcher's state within the update, and that too needs a course.
  const BoundMatcher* steered_matcher(const NodeRecords& records) const {
    if (const NodeRecord* node = latest_matcher(records)) return &bound(*node);
    const Library& library = characters_.binder().library();
    for (const NodeRecord& record : records.used()) {
      if (record.kind != RecordKind::controller) continue;
      for (const auto& state : library.get<BoundController>(record.asset).states) {
        if (state.play.kind == RecordKind::matcher)
          return &library.get<BoundMatcher>(state.play.index);
      }
    }
    return nullptr;
  }

  void lock_feet(Entity entity, const CharacterSlot& slot, const Matching& state,
                 std::array<FootLock, 2>& locks, double dt) const {
    const NodeRecords& records = slot.character().records;
    const BoundMatcher* matcher = steered_matcher(records);
    if (matcher == nullptr || matcher->legs.empty()) {
      locks = {};
      return;
    }
    std::uint8_t contacts = 0;
    if (const NodeRecord* node = latest_matcher(records);
        node != nullptr && !is_leaving(records, *node)) {
      contacts = matcher->index.flags[matcher->frame_at(
          characters_.binder().library(), MatcherState::of(records, *node).take, node->time)];
    }
    const PoseEditor pose(slot.crowd->model->subtree_ends(), slot.matrices());
    // A character that moves itself walks on its parent. Otherwise the parent may be what moves it.
    const bool moves_itself = slot.character().root_motion_mode == RootMotionMode::apply;
    const Matrix to_floor = placement(entity, moves_itself ? Matrix{} : state.parent);
    for (std::size_t side = 0; side < locks.size(); ++side) {
      const auto [hip, knee, ankle, toe] = matcher->legs[side];
      locks[side].apply(pose, {hip, knee, ankle}, toe, to_floor, (contacts >> side & 1) != 0,
                        matcher->contact_height, dt);
    }
  }
};

void exchange_matching(Archive& archive, World& world, Entity entity) {
  Matching state = archive.saves() ? world.get<Matching>(entity) : Matching{};
  Course& course = state.course;
  for (DampedSpring* spring : {&course.velocity_x, &course.velocity_z, &course.heading}) {
    archive(spring->value, spring->velocity);
    archive.require(std::abs(spring->value) < 1e30 && std::abs(spring->velocity) < 1e30);
  }
  archive(course.wanted_heading, course.wanted_velocity.x, course.wanted_velocity.y,
          course.is_given, course.command, state.counted.velocity.x, state.counted.velocity.y,
          state.counted.heading, state.counted.tags, state.since_pose, state.search_phase,
          state.has_heading, state.own_heading);
  archive.require(state.search_phase >= 0 && state.search_phase < 1 && state.since_pose >= 0);
  if (course.is_given != 0) archive(course.given.offsets, course.given.facings);
  for (FootLock& lock : state.locks) {
    archive.choice(lock.phase, FootLock::Phase::strained);
    archive(lock.spot, lock.height, lock.offset, lock.slope, lock.released);
    archive.require(lock.released >= 0 && lock.released <= 1);
  }
  if (!archive.loads_onto(entity)) return;
  state.parent = parent_matrix(world, entity);
  use_system<MatchingPass>(world).put(entity, state);
}

}  // namespace

constinit const PassCodec matching_codec = codec_for<Matching>(exchange_matching);

void allow_matching(World& world, const CharacterSlot& slot) {
  const Entity entity = find_system<CharacterSystem>(world)->crowds().entity_of(slot.character());
  if (world.has<Matching>(entity)) return;
  const double phase = std::fmod(entity.index * std::numbers::phi, 1);
  use_system<MatchingPass>(world).put(
      entity, {.search_phase = phase, .parent = parent_matrix(world, entity)});
}

void allow_matching_if_needed(World& world, const CharacterSlot& slot) {
  const Library& library = find_system<CharacterSystem>(world)->binder().library();
  const auto is_steered = [&](const NodeRecord& record) {
    return record.is_node() && library.is_steered({record.kind, record.asset});
  };
  if (std::ranges::any_of(slot.character().records.used(), is_steered)) allow_matching(world, slot);
}

}  // namespace detail

Result<> set_trajectory(World& world, Entity entity, const std::optional<Trajectory>& trajectory) {
  auto* state = world.find<detail::Matching>(entity);
  if (state == nullptr) return Error{detail::describe(entity) + " has played no matcher"};
  Trajectory path = trajectory.value_or(Trajectory{});
  for (auto* group : {&path.offsets, &path.facings}) {
    for (Vec3& point : *group) {
      point.y = 0;
      if (!(length(point) < detail::greatest_speed))
        return Error{detail::describe(entity) + " cannot take a trajectory that is not finite"};
    }
  }
  state->course.given = path;
  state->course.is_given = trajectory ? 1 : 0;
  return {};
}

std::optional<MatchStatus> match_status(const World& world, Entity entity) {
  using namespace detail;
  const auto* state = world.find<Matching>(entity);
  const CharacterSlot slot =
      state != nullptr ? find_system<CharacterSystem>(world)->find(entity) : CharacterSlot{};
  const NodeRecord* node = slot ? latest_matcher(slot.character().records) : nullptr;
  if (node == nullptr) return std::nullopt;
  const Library& library = find_system<CharacterSystem>(world)->binder().library();
  const auto& matcher = library.get<BoundMatcher>(node->asset);
  const std::size_t take = MatcherState::of(slot.character().records, *node).take;
  const Trajectory chosen = matcher.index.future_of(matcher.frame_at(library, take, node->time));
  return MatchStatus{library.clips[matcher.takes[take].clip].view->name(),
                     node->time,
                     state->course.path(),
                     transform_trajectory(world_matrix(world, entity), chosen),
                     {state->locks[0].phase == FootLock::Phase::locked,
                      state->locks[1].phase == FootLock::Phase::locked}};
}

}  // namespace animkiln
