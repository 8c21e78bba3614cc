#include "runtime/src/systems/players/player_system.h"

#include <algorithm>
#include <tuple>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/sort.h"

namespace animkiln::detail {

PlayerSystem::PlayerSystem(World& world) : world_(world), core_(WorldCore::of(world)) {}

Playhead* PlayerSystem::playing(Entity entity) {
  Playhead* playhead = playheads_.find(entity);
  return playhead != nullptr && playhead->asset != AssetId::none ? playhead : nullptr;
}

void PlayerSystem::play(Entity entity, AssetId asset, const PlayOptions& options) {
  ++requests_;
  Playhead* playhead = playheads_.find(entity);
  if (playhead == nullptr) {
    playhead =
        &PoolAccess::set(playheads_, entity, {.session = static_cast<std::uint32_t>(requests_)});
  }
  const Request request{.entity = entity,
                        .delay = options.delay,
                        .fade = options.fade,
                        .time = options.time.value_or(0),
                        .order = requests_,
                        .asset = asset,
                        .session = playhead->session,
                        .speed = options.speed,
                        .loop = options.loop.value_or(LoopMode::once),
                        .has_loop = options.loop.has_value(),
                        .has_time = options.time.has_value()};
  if (options.delay <= 0) return begin(*playhead, request);
  waiting_.push_back(request);
  advanced_rows_.reserve(waiting_.capacity());
}

void PlayerSystem::begin(Playhead& playhead, const Request& request) {
  const std::optional<Timeline> own = timeline_of(request.asset);
  if (!own) return;
  Playhead next{.duration = own->duration,
                .asset = request.asset,
                .speed = request.speed,
                .loop = request.has_loop ? request.loop : own->loop,
                .loop_is_own = !request.has_loop,
                .session = playhead.session};
  Clock clock = Clock::starting(next.timeline(), request.speed < 0);
  if (request.has_time) {
    // Unlike a seek, starting at an event's time reaches it.
    clock.seek(next.timeline(), request.time);
    clock.started = false;
  }
  next.set(clock);
  begin_crossfade(request.entity, playhead, next, request.fade);
  playhead = next;
}

void PlayerSystem::stop(Entity entity) { PoolAccess::remove(playheads_, entity); }

void PlayerSystem::seek(Entity entity, double time) {
  Playhead* playhead = playing(entity);
  if (playhead == nullptr) return;
  Clock clock = playhead->clock();
  clock.seek(playhead->timeline(), time);
  playhead->set(clock);
  show(entity, *playhead);
}

void PlayerSystem::restart(Entity entity) {
  Playhead* playhead = playing(entity);
  if (playhead == nullptr) return;
  playhead->set(Clock::starting(playhead->timeline(), playhead->speed < 0));
  show(entity, *playhead);
}

void PlayerSystem::set_speed(Entity entity, float speed) {
  Playhead* playhead = playing(entity);
  if (playhead != nullptr) playhead->speed = speed;
}

std::optional<PlayerStatus> PlayerSystem::status(Entity entity) const {
  const Playhead* playhead = playheads_.find(entity);
  if (playhead == nullptr || playhead->asset == AssetId::none) return std::nullopt;
  const double pose_progress = playhead->finished ? 1 : 0;
  const double progress =
      playhead->duration > 0 ? playhead->time() / playhead->duration : pose_progress;
  return PlayerStatus{.name = core_.assets.get(playhead->asset)->name(),
                      .time = playhead->time(),
                      .duration = playhead->duration,
                      .progress = static_cast<float>(progress),
                      .speed = playhead->speed,
                      .weight = weight_of(entity),
                      .loop = playhead->loop,
                      .finished = playhead->finished};
}

double PlayerSystem::time_since(const Playhead& playhead, const Sweep& sweep, double position,
                                Interval interval) {
  const double reached_after = playhead.speed != 0 ? (position - sweep.from) / playhead.speed : 0;
  return std::clamp(interval.length - reached_after, 0.0, interval.length);
}

void PlayerSystem::report_finished(Entity entity, const Playhead& playhead, double age,
                                   float weight) {
  const std::string_view name = core_.assets.get(playhead.asset)->name();
  core_.events.push_back({.entity = entity,
                          .type = EventType::finished,
                          .name = name,
                          .clip = name,
                          .time = playhead.time(),
                          .weight = weight,
                          .age = age});
}

/// Takes each player with a play that is due through the whole update, cut at those plays.
void PlayerSystem::begin_due(double dt) {
  std::erase_if(waiting_, [&](const Request& request) {
    const Playhead* playhead = playheads_.find(request.entity);
    return playhead == nullptr || playhead->session != request.session;
  });
  const auto due = std::partition(waiting_.begin(), waiting_.end(), [&](const Request& request) {
    return request.delay >= dt - time_epsilon;
  });
  detail::sort(std::span(due, waiting_.end()), [&](const Request& a, const Request& b) {
    return std::tuple(PoolAccess::row_of(playheads_, a.entity), a.delay, a.order) <
           std::tuple(PoolAccess::row_of(playheads_, b.entity), b.delay, b.order);
  });
  for (auto request = due; request != waiting_.end();) {
    const Entity entity = request->entity;
    Playhead& playhead = *playheads_.find(entity);
    double played = 0;
    const auto play_until = [&](double time) {
      time = std::max(time, played);
      if (playhead.asset != AssetId::none) advance(entity, playhead, {time - played, dt - time});
      played = time;
    };
    for (; request != waiting_.end() && request->entity == entity; ++request) {
      play_until(request->delay);
      begin(playhead, *request);
    }
    play_until(dt);
    advanced_rows_.push_back(PoolAccess::row_of(playheads_, entity));
  }
  waiting_.erase(due, waiting_.end());
  for (Request& request : waiting_) request.delay -= dt;
}

void PlayerSystem::update(double dt) {
  advanced_rows_.clear();
  begin_due(dt);
  std::size_t first = 0;
  const auto advance_until = [&](std::size_t end) {
    advance_all(playheads_.entities().subspan(first, end - first),
                playheads_.components().subspan(first, end - first), dt);
    first = end + 1;
  };
  for (const std::uint32_t row : advanced_rows_) advance_until(row);
  advance_until(playheads_.size());
}

void PlayerSystem::rebind() {
  for (Playhead& playhead : playheads_.components()) {
    if (const std::optional<Timeline> fresh = timeline_of(playhead.asset)) {
      playhead.retime(*fresh);
    } else {
      playhead = {.session = playhead.session};
    }
  }
}

void PlayerSystem::mark_assets(AssetMarker& marker) const {
  for (const Playhead& playhead : playheads_.components()) marker.mark(playhead.asset);
  for (const Request& request : waiting_) marker.mark(request.asset);
}

void PlayerSystem::save(SnapshotWriter& out) const {
  out.write(playheads_);
  out.write(waiting_);
  out.write(requests_);
}

void PlayerSystem::restore(SnapshotReader& in) {
  in.read(playheads_);
  in.read(waiting_);
  in.read(requests_);
}

}  // namespace animkiln::detail
