#include "runtime/src/systems/animation/system.h"

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/graph/inspect.h"
#include "runtime/src/math/prefetch.h"

namespace animkiln::detail {
namespace {

constexpr std::size_t chunk_size = 4 * Slab::size;
// Room for the first events, so that a game's first footstep does not allocate.
constexpr std::size_t usual_reports = 32;

Event event_of(const Report& report, const Library& library, Entity entity, double dt) {
  const Clip& clip = *library.clips[report.clip].view;
  Event event{.entity = entity,
              .type = EventType::finished,
              .name = clip.name(),
              .clip = clip.name(),
              .time = report.time,
              .weight = report.weight,
              .age = std::max(dt - report.moment, 0.0)};
  if (report.event == Report::finished) return event;
  const ClipEvent reached = clip.event(report.event);
  event.type = EventType::event;
  event.name = reached.name;
  event.value = reached.value;
  return event;
}

/// The first cells are the ones most used.
void prefetch_cells(const Cells& cells) {
  const std::size_t count = std::min<std::size_t>(cells.capacity(), 8);
  if (count > 0) prefetch(&cells[0], (count + 1) * sizeof(Cell));
}

bool is_due(const Character& character, std::uint64_t update) {
  const std::uint16_t interval = character.pose_interval;
  if (interval == 0 || character.stranded) return false;
  return interval == 1 || character.overdue || (update + character.entity_index) % interval == 0;
}

}  // namespace

AnimationSystem::AnimationSystem(World& world)
    : world_(world),
      transforms_(world.pool<Transform>()),
      animators_(world.pool<Animator>()),
      binder_(WorldCore::of(world).assets),
      crowds_(world) {}

Entity AnimationSystem::spawn(const Model& model, const Transform& transform) {
  AssetTable& assets = WorldCore::of(world_).assets;
  const AssetId id = assets.intern(model);
  const Entity entity = world_.create();
  world_.add(entity, is_finite(transform) ? transform : Transform{});
  world_.add(entity, Animator(this, entity));
  crowds_.add(entity, id, assets.get<Model>(id));
  if (workers_.empty()) {
    workers_.resize(WorldCore::of(world_).workers());
    level_workers();
  }
  return entity;
}

bool AnimationSystem::pose_if_new(Entity entity) {
  const Seat seat = find(entity);
  if (!seat || !seat.character().at_rest || !is_due(seat.character(), updates_)) return false;
  if (workers_.empty()) workers_.resize(WorldCore::of(world_).workers());
  Worker& worker = workers_.front();
  worker.mixer.forget();
  seat.character().at_rest = false;
  worker.queue.add({seat.character().cells, binder_.library(), worker.mixer}, *seat.crowd->model,
                   seat.matrices(), seat.morphs());
  worker.queue.flush(*seat.crowd->model);
  return true;
}

bool AnimationSystem::applies_root_motion(Entity entity) const {
  const Seat seat = find(entity);
  return seat && seat.character().root_motion_mode == RootMotionMode::apply &&
         has_root_motion(seat.character().cells, binder_.library());
}

void AnimationSystem::advance_early(Entity entity, double begin, double dt) {
  const Seat seat = find(entity);
  if (!seat || dt <= 0) return;
  Character& character = seat.character();
  // The reports stay through a character's parts, so that their limit holds for the whole update.
  std::vector<Report>& reports = early_scratch_.reports;
  if (!character.advanced) {
    character.advanced = true;
    character.motion = {};
    reports.clear();
  }
  const std::size_t earlier = reports.size();
  if (workers_.empty()) workers_.resize(WorldCore::of(world_).workers());
  BlendMixer& mixer = workers_.front().mixer;
  mixer.forget();
  const Motion motion =
      advance_part({character.cells, binder_.library(), mixer}, begin, dt, early_scratch_);
  character.motion = compose(character.motion, motion);
  move_entity(character, motion);
  for (const Report& report : std::span(reports).subspan(earlier)) {
    early_reports_.push_back({entity, report});
  }
}

void AnimationSystem::move_entity(Character& character, Motion motion) const {
  if (!motion.moves() || character.root_motion_mode != RootMotionMode::apply) return;
  if (Transform* transform = transforms_.find(crowds_.entity_of(character))) {
    apply(motion, *transform, character.remainder);
  }
}

void AnimationSystem::report_early_events(double dt) {
  for (const auto& [entity, report] : early_reports_) {
    WorldCore::of(world_).events.push_back(event_of(report, binder_.library(), entity, dt));
  }
  early_reports_.clear();
}

void AnimationSystem::update(double dt) {
  ++updates_;
  report_early_events(dt);
  chunks_.clear();
  voices_.clear();
  for (const Crowd& crowd : crowds_.all()) {
    for (std::size_t row = 0; crowd.model != nullptr && row < crowd.size; row += chunk_size) {
      chunks_.push_back({&crowd, {row, std::min(row + chunk_size, crowd.size)}});
    }
  }
  if (chunks_.empty()) return;
  if (workers_.empty()) workers_.resize(WorldCore::of(world_).workers());
  WorldCore::of(world_).parallel_for(chunks_.size(), [&](std::size_t chunk, std::size_t worker) {
    run(chunks_[chunk], workers_[worker], dt);
  });
  merge_reports();
  level_workers();
}

void AnimationSystem::run(Chunk& chunk, Worker& worker, double dt) const {
  const Crowd& crowd = *chunk.crowd;
  chunk.worker = &worker;
  chunk.events.begin = worker.events.size();
  chunk.voices.begin = worker.voices.size();
  for (std::size_t row = chunk.rows.begin; row < chunk.rows.end; ++row) {
    // A large crowd is not in the cache, so fetch a slab ahead for cells and two for characters.
    if (row + 2 * Slab::size < crowd.size) {
      prefetch(&crowds_.seat(crowd, row + 2 * Slab::size).character());
      prefetch_cells(crowds_.seat(crowd, row + Slab::size).character().cells);
    }
    step(crowds_.seat(crowd, row), worker, dt);
  }
  worker.queue.flush(*crowd.model);
  chunk.events.end = worker.events.size();
  chunk.voices.end = worker.voices.size();
}

void AnimationSystem::step(const Seat& seat, Worker& worker, double dt) const {
  Character& character = seat.character();
  const Library& library = binder_.library();
  const Playback playback{character.cells, library, worker.mixer};
  worker.mixer.forget();

  if (character.advanced) {
    character.advanced = false;
  } else {
    character.motion = advance(playback, dt, worker.scratch);
    move_entity(character, character.motion);
    for (const Report& report : worker.scratch.reports) {
      worker.events.push_back(event_of(report, library, crowds_.entity_of(character), dt));
    }
  }
  if (library.has_sounds) append_voices(playback, crowds_.entity_of(character), worker.voices);

  character.fresh = is_due(character, updates_);
  if (!character.fresh) return;
  character.at_rest = character.overdue = false;
  worker.queue.add(playback, *seat.crowd->model, seat.matrices(), seat.morphs());
}

void AnimationSystem::merge_reports() {
  const auto append = [](auto& all, const auto& list, Range range) {
    const auto part = std::span(list).subspan(range.begin, range.end - range.begin);
    all.insert(all.end(), part.begin(), part.end());
  };
  for (const Chunk& chunk : chunks_) {
    append(WorldCore::of(world_).events, chunk.worker->events, chunk.events);
    append(voices_, chunk.worker->voices, chunk.voices);
  }
}

/// Any worker may get all of the next update's work, so each has room for the most that it can be.
void AnimationSystem::level_workers() {
  std::vector<Event>& events = WorldCore::of(world_).events;
  events.reserve(usual_reports);
  voices_.reserve(usual_reports);
  early_reports_.reserve(usual_reports);
  early_scratch_.reports.reserve(usual_reports);
  const auto level = [](Worker& worker, const Worker& other) {
    worker.queue.reserve_like(other.queue);
    worker.scratch.reports.reserve(std::max(other.scratch.reports.capacity(), usual_reports));
    worker.scratch.weights.reserve(other.scratch.weights.capacity());
  };
  for (const Worker& worker : workers_) level(workers_.front(), worker);
  for (Worker& worker : workers_) {
    level(worker, workers_.front());
    worker.events.clear();
    worker.events.reserve(events.capacity());
    worker.voices.clear();
    worker.voices.reserve(voices_.capacity());
  }
}

}  // namespace animkiln::detail
