#include "runtime/src/systems/players/property_clip_system.h"

#include <algorithm>

#include "runtime/src/curve/sample.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/mid_cycle.h"
#include "runtime/src/systems/character/characters.h"

namespace animkiln::detail {
namespace {

/// When more clips than this would be fading out, their mix is held as it stands.
constexpr std::size_t max_fading_clips = 8;

/// Definitions store four numbers as a colour where nothing tells what they are.
bool can_drive(const CurveView& curve, ValueType property) {
  return curve.key_count() == 0 || curve.type() == property ||
         (curve.type() == ValueType::color && property == ValueType::quat);
}

}  // namespace

PropertyClipSystem::PropertyClipSystem(World& world)
    : PlayerSystem(world), properties_(use_system<PropertySystem>(world).table) {
  mixer_.resize(properties_.size());
  WorldCore::of(world).schedule<&PropertyClipSystem::update>(Phase::property_clips, this,
                                                             "animkiln: property clips");
}

void PropertyClipSystem::on_property_added() {
  mixer_.resize(properties_.size());
  for (std::size_t index = 0; index < clips_.size(); ++index) {
    if (clips_[index].used) bind(index);
  }
}

void PropertyClipSystem::bind(std::size_t index) {
  BoundClip& bound = clips_[index] = {.used = true};
  const auto* clip = core().assets.get<PropertyClip>(static_cast<AssetId>(index));
  if (clip == nullptr) return;
  bound.bytes = clip->bytes().data();
  bound.event_count = clip->event_count();
  for (std::size_t i = 0; i < clip->track_count(); ++i) {
    const Track track = clip->track(i);
    const std::optional<std::uint32_t> property = properties_.find(track.target);
    if (!property) {
      bound.lacks_morphs |= track.target.starts_with(morph_prefix);
      continue;
    }
    const PropertyAccess& access = properties_[*property];
    if (can_drive(track.curve, access.type)) {
      bound.tracks.push_back(
          {track.curve, access.set, access.context.get(), *property, access.type});
    } else {
      bound.mismatch.assign("has a ")
          .append(type_name(track.curve.type()))
          .append(" track for \"")
          .append(track.target)
          .append("\", which is a ")
          .append(type_name(access.type));
    }
  }
}

void PropertyClipSystem::register_morphs(std::size_t index) {
  Characters* characters = find_system<Characters>(world());
  if (!clips_[index].lacks_morphs || characters == nullptr) return;
  const PropertyClip& clip = *core().assets.get<PropertyClip>(static_cast<AssetId>(index));
  for (std::size_t i = 0; i < clip.track_count(); ++i) {
    const std::string_view target = clip.track(i).target;
    if (target.starts_with(morph_prefix)) characters->register_morph_property(target);
  }
}

Result<AssetId> PropertyClipSystem::prepare(const PropertyClip& clip) {
  const AssetId asset = core().assets.intern(clip);
  const auto index = static_cast<std::size_t>(asset);
  if (index >= clips_.size()) clips_.resize(index + 1);
  if (!clips_[index].used) bind(index);
  register_morphs(index);
  if (!clips_[index].mismatch.empty()) return clip.error(clips_[index].mismatch);
  return asset;
}

std::optional<Timeline> PropertyClipSystem::timeline_of(AssetId asset) const {
  const auto* clip = core().assets.get<PropertyClip>(asset);
  if (clip == nullptr) return std::nullopt;
  return Timeline{clip->duration(), clip->loop()};
}

PropertyClipSystem::Fade* PropertyClipSystem::fading(Entity entity) {
  Fade* fade = fades_.find(entity);
  return fade != nullptr && !fade->layers.empty() ? fade : nullptr;
}

float PropertyClipSystem::weight_of(Entity entity) const {
  const Fade* fade = fades_.find(entity);
  return fade != nullptr ? static_cast<float>(fade->weight()) : 1;
}

void PropertyClipSystem::stop(Entity entity) {
  PlayerSystem::stop(entity);
  PoolAccess::remove(fades_, entity);
}

void PropertyClipSystem::begin_crossfade(Entity entity, const Playhead& current,
                                         const Playhead& next, double fade) {
  Fade* state = fades_.find(entity);
  if (fade <= 0 || current.asset == AssetId::none) {
    if (state != nullptr) state->clear();
    return;
  }
  if (state == nullptr) state = &PoolAccess::set(fades_, entity, {});
  // A clip that has finished has let go of its properties, so the fade starts from them as they
  // are.
  const bool let_go = state->layers.empty() && current.finished;
  const Layer outgoing{let_go ? Playhead() : current, state->weight()};
  if (state->layers.size() < max_fading_clips) {
    state->layers.push_back(outgoing);
  } else {
    state->clear();
    state->layers.emplace_back();
  }
  state->elapsed = 0;
  state->duration = fade;
  hold_values(entity, *state, next);
}

void PropertyClipSystem::hold_values(Entity entity, Fade& fade, const Playhead& next) {
  const auto layer = static_cast<std::uint32_t>(fade.layers.size());
  const auto hold = [&](const Playhead& playhead) {
    for (const BoundTrack& track : bound(playhead.asset).tracks) {
      std::optional<Value> value = properties_.get(track.property, entity);
      if (!value || !is_finite(*value)) continue;
      value->type = track.type;
      fade.held.push_back({layer, track.property, *value});
    }
  };
  for (const Layer& each : fade.layers) hold(each.playhead);
  hold(next);
}

void PropertyClipSystem::report(Entity entity, const Playhead& playhead, const Sweep& sweep,
                                Interval interval, Share share) {
  const PropertyClip& clip = *core().assets.get<PropertyClip>(playhead.asset);
  const auto weight_before = [&](double seconds) {
    return static_cast<float>(std::clamp(share.at_end - share.per_second * seconds, 0.0, 1.0));
  };
  const auto time_of = [&](std::size_t index) { return clip.event(index).time; };
  const auto fire = [&](std::size_t index, double position) {
    const ClipEvent event = clip.event(index);
    const double since = time_since(playhead, sweep, position, interval);
    core().events.push_back({.entity = entity,
                             .name = event.name,
                             .clip = clip.name(),
                             .time = event.time,
                             .weight = weight_before(since),
                             .value = event.value,
                             .age = interval.age + since});
  };
  for_each_marker(playhead.timeline(), sweep, bound(playhead.asset).event_count, time_of, fire);
  if (!sweep.finished) return;
  const double since = time_since(playhead, sweep, sweep.to, interval);
  report_finished(entity, playhead, interval.age + since, weight_before(since));
}

void PropertyClipSystem::show_each(AssetId clip, const Entity* entities,
                                   std::span<const double> times) {
  for (const BoundTrack& track : bound(clip).tracks) {
    CurveAccess::sample_each(track.curve, times, track.type, sampled_.data());
    const auto set = track.set;
    for (std::size_t i = 0; i < times.size(); ++i) set(track.context, entities[i], sampled_[i]);
  }
}

void PropertyClipSystem::show_alone(Entity entity, const Playhead& playhead) {
  const double time = playhead.time();
  show_each(playhead.asset, &entity, {&time, 1});
}

void PropertyClipSystem::show_mix(Entity entity, const Playhead& playhead, const Fade& fade) {
  auto held = fade.held.begin();
  for (std::size_t index = 0; index <= fade.layers.size(); ++index) {
    const Layer layer =
        index < fade.layers.size() ? fade.layers[index] : Layer{playhead, fade.weight()};
    const double time = layer.playhead.time();
    for (const BoundTrack& track : bound(layer.playhead.asset).tracks) {
      mixer_.set_animated(track.property, CurveAccess::sample(track.curve, time, track.type));
    }
    for (; held != fade.held.end() && held->layer == index; ++held) {
      if (held->property < properties_.size()) mixer_.set_held(held->property, held->value);
    }
    mixer_.blend(static_cast<float>(layer.weight));
  }
  mixer_.write(properties_, entity);
}

void PropertyClipSystem::show(Entity entity, const Playhead& playhead) {
  const Fade* fade = fading(entity);
  fade != nullptr ? show_mix(entity, playhead, *fade) : show_alone(entity, playhead);
}

void PropertyClipSystem::advance_alone(Entity entity, Playhead& playhead, Interval interval) {
  const bool was_finished = playhead.finished;
  const Sweep sweep = playhead.advance(interval.length);
  if (was_finished && sweep.to == sweep.from) return;
  if (sweep.finished || bound(playhead.asset).event_count > 0)
    report(entity, playhead, sweep, interval, {});
  show_alone(entity, playhead);
}

/// `interval` does not go past the end of the fade.
void PropertyClipSystem::advance_fading(Entity entity, Playhead& playhead, Fade& fade,
                                        Interval interval) {
  fade.elapsed += interval.length;
  const bool ends = fade.elapsed >= fade.duration - time_epsilon;
  if (ends) fade.elapsed = fade.duration;
  const double rate = 1 / std::max(fade.duration, time_epsilon);

  double uncovered = 1;
  for (auto layer = fade.layers.rbegin(); layer != fade.layers.rend(); ++layer) {
    const double part = uncovered * layer->weight;
    uncovered -= part;
    if (layer->playhead.asset == AssetId::none) continue;
    const Sweep sweep = layer->playhead.advance(interval.length);
    report(entity, layer->playhead, sweep, interval, {part * (1 - fade.weight()), -part * rate});
  }
  const Sweep sweep = playhead.advance(interval.length);
  report(entity, playhead, sweep, interval, {fade.weight(), rate});
  show_mix(entity, playhead, fade);
  if (ends) fade.clear();
}

void PropertyClipSystem::advance(Entity entity, Playhead& playhead, Interval interval) {
  if (Fade* fade = fading(entity)) {
    const double length = std::min(interval.length, fade->duration - fade->elapsed);
    interval.length -= length;
    advance_fading(entity, playhead, *fade, {length, interval.age + interval.length});
    if (interval.length <= 0) return;
  }
  advance_alone(entity, playhead, interval);
}

// Nearly every update only moves a clip on. Neighbours for which that holds, and which play the
// same clip, are shown together.
void PropertyClipSystem::advance_all(std::span<const Entity> entities,
                                     std::span<Playhead> playheads, double dt) {
  const bool any_fades = fades_.size() > 0;
  std::array<double, batch_size> times;
  for (std::size_t first = 0; first < entities.size();) {
    const AssetId clip = playheads[first].asset;
    const std::size_t most =
        bound(clip).event_count > 0 ? 0 : std::min(batch_size, entities.size() - first);
    std::size_t count = 0;
    for (; count < most; ++count) {
      Playhead& playhead = playheads[first + count];
      const double next = playhead.position + dt * playhead.speed;
      if (playhead.asset != clip || !playhead.started || playhead.finished ||
          !is_mid_cycle(playhead.timeline(), next) ||
          (any_fades && fading(entities[first + count]) != nullptr)) {
        break;
      }
      playhead.position = next;
      times[count] = mid_cycle_time(playhead.duration, next);
    }
    if (count > 0) {
      show_each(clip, &entities[first], {times.data(), count});
    } else if (clip != AssetId::none) {
      advance(entities[first], playheads[first], {dt});
    }
    first += std::max<std::size_t>(count, 1);
  }
}

void PropertyClipSystem::rebind() {
  // A snapshot may name clips that another world prepared.
  clips_.resize(std::max(clips_.size(), core().assets.size()));
  for (std::size_t index = 0; index < clips_.size(); ++index) {
    const auto* clip = core().assets.get<PropertyClip>(static_cast<AssetId>(index));
    if (clips_[index].bytes != (clip != nullptr ? clip->bytes().data() : nullptr)) bind(index);
    register_morphs(index);
  }
  PlayerSystem::rebind();
  for (std::size_t row = 0; row < fades_.size(); ++row) {
    Fade& fade = fades_.components()[row];
    if (!status(fades_.entities()[row])) fade.clear();
    for (Layer& layer : fade.layers) {
      const std::optional<Timeline> fresh = timeline_of(layer.playhead.asset);
      fresh ? layer.playhead.retime(*fresh) : void(layer.playhead = {});
    }
  }
}

void PropertyClipSystem::mark_assets(AssetMarker& marker) const {
  PlayerSystem::mark_assets(marker);
  for (const Fade& fade : fades_.components()) {
    for (const Layer& layer : fade.layers) marker.mark(layer.playhead.asset);
  }
}

void PropertyClipSystem::on_release(std::span<const AssetId> ids) {
  for (const AssetId id : ids) {
    if (const auto index = static_cast<std::size_t>(id); index < clips_.size()) clips_[index] = {};
  }
}

void PropertyClipSystem::save(SnapshotWriter& out) const {
  PlayerSystem::save(out);
  out.write(fades_);
}

void PropertyClipSystem::restore(SnapshotReader& in) {
  PlayerSystem::restore(in);
  in.read(fades_);
}

}  // namespace animkiln::detail
