#include "runtime/src/systems/character/passes/inertia.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/graph/curves.h"
#include "runtime/src/graph/nodes/crossfade.h"
#include "runtime/src/graph/playing_clips.h"
#include "runtime/src/pose/pose_access.h"
#include "runtime/src/saved/pass_codec.h"

namespace animkiln::detail {
namespace {

// These keep an update from hanging. Past them, the transitions that are left are crossfades.
constexpr std::size_t max_switches = 1 << 14;
constexpr std::size_t max_switches_at_once = 8;
/// Keeps offsets finite.
constexpr double longest_transition = 1e4;

/// Of a node's own jumps.
constexpr double jump_transition = 0.2;

constexpr std::size_t usual_records = 64;
constexpr std::size_t usual_curves = 16;

bool may_switch(const NodeRecords& records, const Library& library) {
  return std::ranges::any_of(records.used(), [&](const NodeRecord& record) {
    return record.is_node() &&
           (record.inertial || library.is_inertial({record.kind, record.asset}));
  });
}

/// Inputs come first. The records' own order would not survive saved state.
RecordId due_switch(const NodeRecords& records, RecordId id) {
  for (; id != no_record; id = records[id].next) {
    if (const RecordId below = due_switch(records, records[id].first); below != no_record)
      return below;
    if (records[id].inertial && records[id].started) return id;
  }
  return no_record;
}

bool is_stopped(const NodeRecords& records) {
  const RecordId base = records.base();
  return base != no_record && records[base].halted;
}

/// That of the nearest layer that the node lies on.
std::span<const float> mask_over(const Playback& playback, RecordId id) {
  const NodeRecords& records = playback.records;
  for (RecordId above = records.parent_of(id); above != no_record;
       id = std::exchange(above, records.parent_of(above))) {
    if (records[above].kind == RecordKind::layer && records[above].first != id)
      return playback.library.masks[records[above].asset].weights;
  }
  return {};
}

/// All that the graph can change of the rest pose.
Activity activity_of(const Playback& playback) {
  Activity parts;
  for (const NodeRecord& record : playback.records.used()) {
    if (record.kind == RecordKind::custom) return Activity::everything();
    if (record.kind == RecordKind::layer && record.model_space)
      parts.changed = Activity::everything().changed;
  }
  for_each_clip(playback, playback.records.root, {.with_overlays = true},
                [&](const PlayingClip& playing, const Inherited& /*from*/) {
                  parts.add(PoseAccess::activity(*playing.clip.view));
                });
  return parts;
}

void exchange_inertia(Archive& archive, World& world, Entity entity) {
  Inertia inertia = archive.saves() ? world.get<Inertia>(entity) : Inertia{};
  PoseOffsets& pose = inertia.pose;
  for (JointSet* set : {&pose.parts.changed, &pose.parts.moved, &pose.parts.scaled})
    archive(set->words[0], set->words[1]);
  archive(inertia.skeleton_hash, pose.elapsed, pose.duration, pose.morph_clock.start,
          pose.morph_clock.rate);
  archive.require(pose.elapsed >= 0 && pose.duration <= longest_transition);
  Vector<float> values(pose.values().begin(), pose.values().end());
  archive.sparse(values);
  archive.list(inertia.curves,
               [&](CurveOffset& curve) { archive(curve.name, curve.offset, curve.slope); });
  if (!archive.loads_onto(entity)) return;
  const CharacterSlot slot = find_system<CharacterSystem>(world)->find(entity);
  if (values.size() != 2 * LocalPose::size_for(*slot.crowd->model)) return;
  pose.rows.resize(values.size() / group_joints);
  std::ranges::copy(values, pose.values().begin());
  allow_inertia(world, slot);
  find_system<InertiaPass>(world)->put(entity, std::move(inertia));
}

}  // namespace

constinit const PassCodec inertia_codec{[](const World& world, Entity entity) {
                                          const Inertia* inertia = world.find<Inertia>(entity);
                                          return inertia != nullptr && inertia->pose.active();
                                        },
                                        exchange_inertia,
                                        [](World& world, Entity entity) {
                                          if (Inertia* inertia = world.find<Inertia>(entity))
                                            inertia->stop();
                                        }};

float Inertia::curve_offset(Name curve, double ahead) const {
  const auto found = std::ranges::find(curves, curve, &CurveOffset::name);
  if (!pose.active() || found == curves.end()) return 0;
  return decayed(found->offset, found->slope, pose.morph_clock.at(pose.elapsed + ahead));
}

/// Replaces one flagged crossfade or jump with its incoming side and offsets.
class InertiaPass::Switch {
 public:
  Switch(const Model& model, const Playback& playback, Inertia& inertia, Scratch& scratch)
      : model_(model),
        playback_(playback),
        inertia_(inertia),
        scratch_(scratch),
        parts_(activity_of(playback)) {}

  void run(RecordId fade) {
    NodeRecords& records = playback_.records;
    const std::span<const float> mask = mask_over(playback_, fade);
    const auto jump = ops_of(records[fade].kind).jump;
    const double seconds = jump != nullptr ? jump_transition
                                           : std::clamp<double>(records[fade].duration,
                                                                time_epsilon, longest_transition);
    scratch_.curves.clear();
    if (inertia_.pose.active()) {
      parts_.add(inertia_.pose.parts);
      for (const CurveOffset& old : inertia_.curves) scratch_.curves.push_back({old.name});
    }
    if (jump != nullptr) {
      add_parts_after(jump, fade);
      pose_side(0);
      jump(playback_, fade);
    } else {
      pose_side(0);
      collapse(records, fade, records.last_input(fade));
    }
    pose_side(2);
    if (mask.empty() || mask.size() > model_.joint_count()) restart_curves(seconds);
    inertia_.pose.restart(model_, {{pose(0), pose(1)}, {pose(2), pose(3)}}, parts_, mask, seconds);
  }

 private:
  float* pose(std::size_t index) const {
    return scratch_.poses.data() + index * LocalPose::size_for(model_);
  }

  /// A node lists only the clip that it plays, and a jump may lead to another.
  void add_parts_after(void (*jump)(const Playback&, RecordId), RecordId id) {
    scratch_.copy.assign(playback_.records.header(), playback_.records.used());
    const Playback copy{scratch_.copy, playback_.library, playback_.mixer};
    jump(copy, id);
    parts_.add(activity_of(copy));
  }

  /// It works on a copy, since a game's nodes may change their state as they pose.
  void pose_side(std::size_t index) {
    scratch_.copy.assign(playback_.records.header(), playback_.records.used());
    const Playback copy{scratch_.copy, playback_.library, playback_.mixer};
    std::span<PoseStep> steps = scratch_.queue.flatten(copy, model_);
    scratch_.sampled.clear();
    for (const PoseStep& step : steps) scratch_.sampled.push_back({step.clip, step.time});
    run_steps(steps, index);

    scratch_.ahead.events.clear();
    detail::advance(copy, 0, velocity_interval, scratch_.ahead,
                    Interval::look_ahead | Interval::weightless | Interval::silenced);
    steps = scratch_.queue.flatten(copy, model_);
    for (PoseStep& step : steps) {
      if (step.clip != nullptr) hold_if_jumped(step);
    }
    run_steps(steps, index + 1);
  }

  /// A clip that wraps, or passes a step key, gives no velocity.
  void hold_if_jumped(PoseStep& step) const {
    const double duration = step.clip->duration();
    double nearest = std::numeric_limits<double>::infinity();
    double before = step.time;
    for (const auto [clip, time] : scratch_.sampled) {
      const double apart = std::abs(step.time - time);
      if (clip != step.clip || std::min(apart, duration - apart) >= nearest) continue;
      nearest = std::min(apart, duration - apart);
      before = time;
    }
    if (std::abs(step.time - before) > duration / 2 ||
        PoseAccess::jumps_between(*step.clip, before, step.time))
      step.time = before;
  }

  void run_steps(std::span<const PoseStep> steps, std::size_t index) {
    scratch_.queue.blend(model_, parts_, pose(index));
    Vector<SwitchCurve>& curves = scratch_.curves;
    for_each_curve(steps, [&](Name name) {
      if (std::ranges::find(curves, name, &SwitchCurve::name) == curves.end())
        curves.push_back({name});
    });
    for (SwitchCurve& curve : curves) curve.values[index] = mix_curve(steps, model_, curve.name);
  }

  void restart_curves(double seconds) {
    for (auto& [name, values] : scratch_.curves) {
      values[0] += inertia_.curve_offset(name) - values[2];
      values[1] += inertia_.curve_offset(name, velocity_interval) - values[3];
    }
    inertia_.curves.clear();
    const auto to_slope = static_cast<float>(seconds / velocity_interval);
    for (const auto& [name, values] : scratch_.curves)
      inertia_.curves.push_back({name, values[0], (values[1] - values[0]) * to_slope});
  }

  const Model& model_;
  const Playback& playback_;
  Inertia& inertia_;
  Scratch& scratch_;
  Activity parts_;
};

InertiaPass::InertiaPass(World& world)
    : PassWith(world), scratches_(WorldCore::of(world).workers()) {
  for (Scratch& scratch : scratches_) {
    scratch.backup.reserve(usual_records);
    scratch.copy.reserve(usual_records);
    scratch.sampled.reserve(usual_records);
    scratch.curves.reserve(usual_curves);
    scratch.queue.reserve_like({});
  }
}

void InertiaPass::reserve(const Model& model, Inertia& inertia) {
  constexpr std::size_t usual_slots = 3;
  const std::size_t size = LocalPose::size_for(model);
  inertia.pose.rows.reserve(2 * size / group_joints);
  inertia.curves.reserve(usual_curves);
  for (Scratch& scratch : scratches_) {
    scratch.poses.resize(std::max(scratch.poses.size(), 4 * size));
    scratch.queue.reserve_slots(model, usual_slots);
  }
}

Inertia& InertiaPass::add(const CharacterSlot& slot) {
  const Entity entity = characters_.crowds().entity_of(slot.character());
  Inertia& inertia = states_.find(entity) != nullptr ? of(entity) : world_.add<Inertia>(entity);
  bind(slot.crowd->model, inertia);
  slot.character().has_inertia = true;
  return inertia;
}

void InertiaPass::bind(const Model* model, Inertia& inertia) {
  const std::uint64_t hash = model != nullptr ? model->skeleton_hash() : 0;
  if (std::exchange(inertia.skeleton_hash, hash) != hash) inertia.stop();
  if (model != nullptr) reserve(*model, inertia);
}

// Where a switch falls is found by advancing. If it is before the end, the graph is put back and
// advanced again up to there, so that all of its nodes are at that moment.
Motion InertiaPass::advance(Entity entity, const Model& model, const Playback& playback,
                            Interval interval, AdvanceScratch& scratch, std::size_t worker) {
  Inertia& inertia = of(entity);
  Scratch& own = scratches_[worker];
  NodeRecords& records = playback.records;
  const auto switch_all = [&] {
    for (RecordId id = due_switch(records, records.root); id != no_record;
         id = due_switch(records, records.root))
      Switch(model, playback, inertia, own).run(id);
  };
  const auto advance_by = [&](double dt, Interval::Traits traits) {
    scratch.first_switch = std::numeric_limits<double>::infinity();
    scratch.has_cut = false;
    return detail::advance(playback, interval.begin, dt, scratch, traits);
  };

  const auto let_pass = [&](double dt) {
    if (scratch.has_cut) inertia.stop();
    if (inertia.pose.active() && !is_stopped(records)) inertia.pose.elapsed += dt;
  };

  if (!may_switch(records, playback.library)) {
    const Motion motion = advance_by(interval.dt, 0);
    let_pass(interval.dt);
    return motion;
  }
  switch_all();
  Motion motion;
  for (std::size_t count = 0, at_once = 0;; ++count) {
    const bool stops = count < max_switches && at_once < max_switches_at_once;
    const Interval::Traits traits =
        (stops ? Interval::stops_at_switch : 0) | (at_once > 0 ? Interval::resumed : 0);
    const NodeRecords::Header header = records.header();
    const std::span<const NodeRecord> used = records.used();
    own.backup.assign(used.begin(), used.end());
    const std::size_t events = scratch.events.size();

    scratch.turned = motion.yaw;
    Motion part = advance_by(interval.dt, traits);
    double dt = std::max(scratch.first_switch - interval.begin, 0.0);
    const bool switches = std::isfinite(dt);
    const bool is_cut = dt < interval.dt - time_epsilon;
    if (is_cut) {
      records.assign(header, own.backup);
      scratch.events.resize(events);
      part = advance_by(dt, traits);
    } else {
      dt = interval.dt;
    }
    motion = count == 0 ? part : compose(motion, part);
    let_pass(dt);
    if (switches) switch_all();
    if (!is_cut) return motion;
    at_once = dt > 0 ? 0 : at_once + 1;
    interval = interval.after(dt);
  }
}

void allow_inertia(World& world, const CharacterSlot& slot) {
  if (!slot.character().has_inertia) use_system<InertiaPass>(world).add(slot);
}

void allow_inertia_if_needed(World& world, const CharacterSlot& slot) {
  const Library& library = find_system<CharacterSystem>(world)->binder().library();
  if (may_switch(slot.character().records, library)) allow_inertia(world, slot);
}

}  // namespace animkiln::detail
