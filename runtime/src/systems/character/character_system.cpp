#include "runtime/src/systems/character/character_system.h"

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/graph/inspect.h"
#include "runtime/src/graph/nodes/controller.h"
#include "runtime/src/simd/prefetch.h"
#include "runtime/src/systems/character/passes/inertia.h"
#include "runtime/src/systems/character/passes/springs.h"

namespace animkiln::detail {
namespace {

constexpr std::size_t task_size = 4 * Chunk::size;
// Room for the first events, so that a game's first footstep does not allocate.
constexpr std::size_t usual_events = 32;
/// Of one update. It bounds the cost of a hitch.
constexpr std::size_t max_parts = 600;

Event event_of(const FiredEvent& fired, const Library& library) {
  using Kind = FiredEvent::Kind;
  if (fired.kind == Kind::entered || fired.kind == Kind::exited) {
    const auto& controller = library.get<BoundController>(fired.asset);
    const BoundController::State& state = controller.states[fired.index];
    return {.name = fired.kind == Kind::entered ? state.on_enter : state.on_exit,
            .clip = controller.view->name()};
  }
  const Clip& clip = *library.clips[fired.asset].view;
  if (fired.kind == Kind::finished)
    return {.type = EventType::finished, .name = clip.name(), .clip = clip.name()};
  const ClipEvent reached = clip.event(fired.index);
  return {.name = reached.name, .clip = clip.name(), .value = reached.value, .text = reached.text};
}

/// The first records are the ones most used.
void prefetch_records(const NodeRecords& records) {
  const std::size_t count = std::min<std::size_t>(records.capacity(), 8);
  if (count > 0) prefetch(&records[0], (count + 1) * sizeof(NodeRecord));
}

bool is_due(const Character& character, std::uint64_t update) {
  const std::uint16_t interval = character.pose_interval;
  if (interval == 0 || character.lost_clips) return false;
  return interval == 1 || character.overdue || (update + character.entity_index) % interval == 0;
}

}  // namespace

CharacterSystem::CharacterSystem(World& world)
    : world_(world),
      core_(WorldCore::of(world)),
      transforms_(world.pool<Transform>()),
      animators_(world.pool<Animator>()),
      binder_(WorldCore::of(world).assets),
      crowds_(world),
      workers_(core_.workers()) {
  reserve_for_workers();
  core_.schedule<&CharacterSystem::update>(Phase::characters, this, "animkiln: characters");
}

Entity CharacterSystem::spawn(const Model& model, const Transform& transform) {
  const Entity entity = world_.create();
  world_.add(entity, is_finite(transform) ? transform : Transform{});
  add(entity, model);
  return entity;
}

void CharacterSystem::add(Entity entity, const Model& model) {
  const AssetId id = core_.assets.intern(model);
  world_.add(entity, Animator(this, entity));
  crowds_.add(entity, id, core_.assets.get<Model>(id));
  add_springs_if_needed(world_, entity, model);
}

void CharacterSystem::pose_if_new(Entity entity) {
  const CharacterSlot slot = find(entity);
  if (!slot || !slot.character().at_rest || !is_due(slot.character(), core_.updates)) return;
  Worker& worker = workers_.front();
  worker.mixer.invalidate();
  slot.character().at_rest = false;
  worker.queue.add({slot.character().records, binder_.library(), worker.mixer}, *slot.crowd->model,
                   slot.matrices(), slot.morphs());
  worker.queue.flush(*slot.crowd->model);
  for_each_pass(core_, [&](Pass& pass) { pass.edit_first_pose(entity); });
}

bool CharacterSystem::applies_root_motion(Entity entity) const {
  const CharacterSlot slot = find(entity);
  return slot && slot.character().root_motion_mode == RootMotionMode::apply &&
         (slot.character().has_root_motion_pass ||
          has_root_motion(slot.character().records, binder_.library()));
}

HWY_INLINE Motion CharacterSystem::advance_graph(const CharacterSlot& slot, Worker& worker,
                                                 double begin, double dt,
                                                 AdvanceScratch& scratch) const {
  const Playback playback{slot.character().records, binder_.library(), worker.mixer};
  if (!slot.character().has_inertia) return detail::advance(playback, begin, dt, scratch);
  return find_system<InertiaPass>(world_)->advance(crowds_.entity_of(slot.character()),
                                                   *slot.crowd->model, playback, {begin, dt},
                                                   scratch, &worker - workers_.data());
}

HWY_NOINLINE Motion CharacterSystem::advance_with_passes(const CharacterSlot& slot, Worker& worker,
                                                         double begin, double dt,
                                                         AdvanceScratch& scratch) const {
  Character& character = slot.character();
  const Entity entity = crowds_.entity_of(character);
  Motion whole;
  for (std::size_t parts = 0; parts == 0 || dt > 0; ++parts) {
    double part = dt;
    // Passes go by the entity's place, so parts are of use only where each moves it.
    if (parts < max_parts && character.root_motion_mode == RootMotionMode::apply)
      for_each_pass(core_,
                    [&](Pass& pass) { part = std::min(part, pass.longest_advance(entity)); });
    if (part > dt - time_epsilon) part = dt;
    for_each_pass(core_,
                  [&](Pass& pass) { pass.before_advance(entity, slot, {begin, part}, scratch); });
    Motion motion = advance_graph(slot, worker, begin, part, scratch);
    scratch.guidance = nullptr;
    for_each_pass(core_, [&](Pass& pass) { pass.edit_root_motion(entity, slot, motion, part); });
    move_entity(character, motion);
    whole = parts == 0 ? motion : compose(whole, motion);
    begin += part;
    dt -= part;
  }
  return whole;
}

HWY_INLINE Motion CharacterSystem::advance(const CharacterSlot& slot, Worker& worker, double begin,
                                           double dt, AdvanceScratch& scratch) const {
  if (slot.character().has_root_motion_pass)
    return advance_with_passes(slot, worker, begin, dt, scratch);
  const Motion motion = advance_graph(slot, worker, begin, dt, scratch);
  if (motion.moves()) move_entity(slot.character(), motion);
  return motion;
}

void CharacterSystem::advance_early(Entity entity, double begin, double dt) {
  const CharacterSlot slot = find(entity);
  if (double* done = head_starts_.find(entity)) {
    const double end = begin + dt;
    begin = std::max(begin, *done);
    dt = end - begin;
    *done = std::max(end, *done);
  }
  if (!slot || dt <= 0) return;
  Character& character = slot.character();
  // The events stay through a character's parts, so that their limit holds for the whole update.
  Vector<FiredEvent>& events = early_scratch_.events;
  if (!character.advanced) {
    character.advanced = true;
    character.motion = {};
    events.clear();
  }
  const std::size_t earlier = events.size();
  workers_.front().mixer.invalidate();
  early_scratch_.update_start = core_.update_start;
  early_scratch_.reports_windows = core_.reports_windows;
  const Motion motion = advance(slot, workers_.front(), begin, dt, early_scratch_);
  character.motion = compose(character.motion, motion);
  for (const FiredEvent& fired : std::span(events).subspan(earlier)) {
    early_events_.push_back({entity, fired});
  }
}

void CharacterSystem::advance_until(Entity entity, double time) {
  if (!find(entity)) return;
  if (head_starts_.find(entity) == nullptr) PoolAccess::set(head_starts_, entity, 0.0);
  advance_early(entity, 0, time);
}

void CharacterSystem::move_entity(Character& character, Motion motion) const {
  if (!motion.moves() || character.root_motion_mode != RootMotionMode::apply) return;
  if (Transform* transform = transforms_.find(crowds_.entity_of(character))) {
    apply(motion, *transform, character.remainder);
  }
}

void CharacterSystem::report_early_events(double dt) {
  for (const Entity entity : head_starts_.entities()) advance_early(entity, 0, dt);
  PoolAccess::assign(head_starts_, {}).clear();
  for (const auto& [entity, fired] : early_events_)
    report(fired, entity, dt, core_.events, core_.open_windows);
  early_events_.clear();
}

void CharacterSystem::report(const FiredEvent& fired, Entity entity, double dt,
                             Vector<Event>& events, Vector<OpenWindow>& windows) const {
  const Library& library = binder_.library();
  if (fired.kind == FiredEvent::Kind::window) {
    const Name name = library.clips[fired.asset].windows[fired.index].name;
    return windows.push_back({entity, name, fired.update_time, fired.time});
  }
  Event& event = events.emplace_back(event_of(fired, library));
  event.entity = entity;
  event.time = fired.time;
  event.weight = fired.weight;
  event.age = std::max(dt - fired.update_time, 0.0);
}

void CharacterSystem::update(double dt) {
  report_early_events(dt);
  tasks_.clear();
  voices_.clear();
  for (const Crowd& crowd : crowds_.all()) {
    for (std::size_t row = 0; crowd.model != nullptr && row < crowd.size; row += task_size) {
      tasks_.push_back({&crowd, {row, std::min(row + task_size, crowd.size)}});
    }
  }
  if (tasks_.empty()) return;
  core_.parallel_for(
      "animkiln: characters task", tasks_.size(),
      [&](std::size_t task, std::size_t worker) { run(tasks_[task], workers_[worker], dt); });
  merge_events();
  reserve_for_workers();
}

void CharacterSystem::run(Task& task, Worker& worker, double dt) const {
  const Crowd& crowd = *task.crowd;
  task.worker = &worker;
  worker.scratch.update_start = core_.update_start;
  worker.scratch.reports_windows = core_.reports_windows;
  task.events.begin = worker.events.size();
  task.voices.begin = worker.voices.size();
  for (std::size_t row = task.rows.begin; row < task.rows.end; ++row) {
    // A large crowd is not in the cache, so fetch a chunk ahead for records and two for characters.
    if (row + 2 * Chunk::size < crowd.size) {
      prefetch(&crowds_.slot(crowd, row + 2 * Chunk::size).character());
      prefetch_records(crowds_.slot(crowd, row + Chunk::size).character().records);
    }
    step(crowds_.slot(crowd, row), worker, dt);
  }
  worker.queue.flush(*crowd.model);
  task.events.end = worker.events.size();
  task.voices.end = worker.voices.size();
}

void CharacterSystem::step(const CharacterSlot& slot, Worker& worker, double dt) const {
  Character& character = slot.character();
  const Library& library = binder_.library();
  const Playback playback{character.records, library, worker.mixer};
  worker.mixer.invalidate();

  if (character.advanced) {
    character.advanced = false;
  } else {
    worker.scratch.events.clear();
    character.motion = advance(slot, worker, 0, dt, worker.scratch);
    for (const FiredEvent& fired : worker.scratch.events)
      report(fired, crowds_.entity_of(character), dt, worker.events, worker.windows);
  }
  if (library.has_sounds) append_voices(playback, crowds_.entity_of(character), worker.voices);

  character.fresh = is_due(character, core_.updates);
  if (!character.fresh) return;
  character.at_rest = character.overdue = false;
  if (character.has_local_pass || character.has_lod || character.has_inertia) [[unlikely]]
    return queue_with_passes(slot, worker, dt, character.has_lod);
  worker.queue.add(playback, *slot.crowd->model, slot.matrices(), slot.morphs());
}

void CharacterSystem::merge_events() {
  const auto append = [](auto& all, const auto& list, Range range) {
    const auto part = std::span(list).subspan(range.begin, range.end - range.begin);
    all.insert(all.end(), part.begin(), part.end());
  };
  for (const Task& task : tasks_) {
    append(core_.events, task.worker->events, task.events);
    append(voices_, task.worker->voices, task.voices);
  }
  for (const Worker& worker : workers_)
    append(core_.open_windows, worker.windows, {0, worker.windows.size()});
}

/// Any worker may get all of the next update's work, so each has room for the most that it can be.
void CharacterSystem::reserve_for_workers() {
  Vector<Event>& events = core_.events;
  events.reserve(usual_events);
  voices_.reserve(usual_events);
  if (core_.reports_windows) core_.open_windows.reserve(usual_events);
  early_events_.reserve(usual_events);
  early_scratch_.events.reserve(usual_events);
  const auto level = [](Worker& worker, const Worker& other) {
    worker.queue.reserve_like(other.queue);
    worker.scratch.events.reserve(std::max(other.scratch.events.capacity(), usual_events));
    worker.scratch.weights.reserve(other.scratch.weights.capacity());
  };
  for (const Worker& worker : workers_) level(workers_.front(), worker);
  for (Worker& worker : workers_) {
    level(worker, workers_.front());
    worker.events.clear();
    worker.events.reserve(events.capacity());
    worker.voices.clear();
    worker.voices.reserve(voices_.capacity());
    worker.windows.clear();
    worker.windows.reserve(core_.open_windows.capacity());
  }
}

}  // namespace animkiln::detail
