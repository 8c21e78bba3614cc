#include "runtime/src/systems/trails/trail_system.h"

#include <animkiln/character.h>

#include <algorithm>
#include <utility>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/seeds.h"
#include "runtime/src/particles/emitter.h"
#include "runtime/src/systems/hierarchy/hierarchy_system.h"

namespace animkiln::detail {
namespace {

void append_joints(const World& world, Entity entity, std::size_t joint, Linkage& linkage) {
  const std::span<const Matrix> pose = joint_matrices(world, entity);
  if (joint >= pose.size()) return;
  const std::span<const std::int16_t> parents = model_of(world, entity)->parents();
  for (; parents[joint] >= 0; joint = static_cast<std::size_t>(parents[joint])) {
    linkage.push_back(to_transform(inverse(pose[parents[joint]]) * pose[joint]));
  }
  linkage.push_back(to_transform(pose[joint]));
}

// Gives a number that stands for the entities and joints passed.
std::uint64_t read_linkage(const World& world, Entity entity, Name joint_name, Linkage& linkage) {
  linkage.clear();
  const Model* model = joint_name.empty() ? nullptr : model_of(world, entity);
  std::uint64_t joint =
      (model != nullptr ? model->find_joint(joint_name) : std::nullopt).value_or(Parent::no_joint);
  for (std::uint64_t shape = 0;;) {
    if (joint != Parent::no_joint) append_joints(world, entity, joint, linkage);
    if (const Transform* local = world.find<Transform>(entity)) {
      linkage.push_back({local->position, normalize(local->rotation), local->scale});
    }
    shape = derive_seed(shape + static_cast<std::uint32_t>(joint),
                        std::uint64_t{entity.index} << 32 | linkage.size());
    const Parent* parent = world.find<Parent>(entity);
    if (parent == nullptr || !world.alive(parent->entity)) return shape;
    entity = parent->entity;
    joint = parent->joint;
  }
}

// Lays down the points of one update, which ends at the trail's clock.
class Pen {
 public:
  Pen(WorldTrail& trail, const RibbonStyle& style, double dt)
      : trail_(trail), style_(style), dt_(dt) {}

  void mark(double time, bool starts_strip, bool provisional = false) const {
    const TrailState& state = trail_.state;
    const auto t =
        static_cast<float>(dt_ > 0 ? std::clamp(1 - (state.clock - time) / dt_, 0.0, 1.0) : 1);
    const auto place = [&](std::size_t i) {
      return swing(trail_.linkages[i], trail_.latest[i], t, state.offsets[i]);
    };
    const Vec3 from = place(0);
    trail_.points.push_back(
        {time, from, state.anchors == 2 ? place(1) : from, starts_strip, provisional});
  }

  // Those on the rate's grid after `from` and up to `to`, but for any that would be gone at once.
  void mark_grid(double from, double to) const {
    from = std::max(from, trail_.state.clock - style_.lifetime - 1 / style_.rate);
    const double first = std::floor((from + time_epsilon) * style_.rate) + 1;
    const double count = std::floor((to + time_epsilon) * style_.rate) + 1 - first;
    for (int i = 0; i < std::min<double>(count, max_trail_points + 2); ++i)
      mark((first + i) / style_.rate, false);
  }

  // Unless the last point is there already.
  void finish(double time, bool provisional) const {
    if (trail_.points.empty() || trail_.points.back().time < time - time_epsilon)
      mark(time, false, provisional);
  }

 private:
  WorldTrail& trail_;
  const RibbonStyle& style_;
  double dt_;
};

// A point past its life stays while the next of its strip lives, for the tail to slide along.
void expire(Vector<RibbonPoint>& points, double oldest) {
  auto kept = std::partition_point(
      points.begin(), points.end(),
      [oldest](const RibbonPoint& point) { return point.time <= oldest + time_epsilon; });
  if (kept != points.begin() && kept != points.end() && kept->starts_strip == 0) --kept;
  points.erase(points.begin(), kept);
}

}  // namespace

TrailSystem::TrailSystem(World& world)
    : world_(world), indices_(world.pool<TrailIndex>()), windows_(world) {
  WorldCore::of(world).schedule<&TrailSystem::update>(Phase::trails, this, "animkiln: trails");
}

bool TrailSystem::load_style(AssetId id) {
  const Trail* asset = WorldCore::of(world_).assets.get<Trail>(id);
  styles_.resize(std::max(styles_.size(), static_cast<std::size_t>(id) + 1));
  Style& entry = styles_[static_cast<std::size_t>(id)];
  if (asset == nullptr) {
    entry.source.reset();
  } else if (entry.source != *asset) {
    entry = {*asset, prepare_ribbon(*asset)};
    if (!entry.style.during.empty()) windows_.enable();
  }
  return asset != nullptr;
}

WorldTrail& TrailSystem::acquire() {
  if (count_ == trails_.size()) trails_.emplace_back();
  trails_[count_].points.clear();
  return trails_[count_++];
}

template <class Predicate>
void TrailSystem::remove_if(Predicate predicate) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count_; ++i) {
    if (predicate(trails_[i])) continue;
    if (kept != i) {
      std::swap(trails_[kept], trails_[i]);
      if (const TrailState& state = trails_[kept].state; state.attached) {
        indices_.find(state.entity)->index = kept;
      }
    }
    ++kept;
  }
  count_ = kept;
}

WorldTrail* TrailSystem::find(Entity entity) {
  const TrailIndex* found = indices_.find(entity);
  if (found == nullptr || found->index >= count_) return nullptr;
  WorldTrail& trail = trails_[found->index];
  return trail.state.entity == entity && trail.state.attached ? &trail : nullptr;
}

Result<> TrailSystem::start(Entity entity, const Trail& asset, const TrailOptions& options) {
  const AssetId id = WorldCore::of(world_).assets.intern(asset);
  if (!load_style(id)) return WorldCore::of(world_).assets.lost(id);
  if (WorldTrail* old = find(entity)) old->state.attached = false;
  world_.add(entity, TrailIndex{count_});

  WorldTrail& trail = acquire();
  const TrailAnchor second = options.to.value_or(TrailAnchor{});
  trail.state = {.entity = entity,
                 .joints = {options.from.joint, second.joint},
                 .offsets = {options.from.offset, second.offset},
                 .asset = id,
                 .anchors = options.to ? 2U : 1U};
  const RibbonStyle& look = style(trail);
  trail.state.switched_on = look.start_on.empty();
  trail.state.in_window = look.during.empty();
  trail.state.drawing = trail.state.switched_on && trail.state.in_window;
  trail.state.cosmetic = look.cosmetic;
  // An update adds a life's worth of points at most, before those past their life go.
  trail.points.reserve(2 * static_cast<std::size_t>(look.lifetime * look.rate) + 16);
  trail.latest[1].clear();
  const bool finite = read_linkages(trail);
  trail.state.teleported = !finite;
  trail.linkages = trail.latest;
  return {};
}

// Reads where the anchors hang now into `latest`. False if any of it is not finite.
bool TrailSystem::read_linkages(WorldTrail& trail) const {
  TrailState& state = trail.state;
  bool finite = true;
  for (std::size_t i = 0; i < state.anchors; ++i) {
    const std::uint64_t shape =
        read_linkage(world_, state.entity, state.joints[i], trail.latest[i]);
    state.teleported |= std::exchange(state.shapes[i], shape) != shape ||
                        trail.latest[i].size() != trail.linkages[i].size();
    for (const Transform& link : trail.latest[i]) finite = finite && is_finite(link);
  }
  return finite;
}

void TrailSystem::find_switches(const WorldTrail& trail, double dt) {
  const RibbonStyle& events = style(trail);
  switches_.clear();
  switches_.reserve(16);
  if (events.start_on.empty() && events.stop_on.empty()) return;
  // Nothing is left of the strokes before this age, so only the last switch before it counts.
  const double horizon = events.lifetime + 2 / events.rate;
  events_.for_each(world_, trail.state.entity, [&](Name name, double age, float /*weight*/) {
    const bool on = contains(events.start_on, name);
    if (!on && !contains(events.stop_on, name)) return;
    if (age > horizon) switches_.clear();
    switches_.push_back({trail.state.clock - std::clamp(age, 0.0, dt), on});
  });
}

void TrailSystem::find_window_switches(const WorldTrail& trail, double dt) {
  const Name window = style(trail).during;
  const auto add = [&](double update_time, bool open) {
    const Switch change{trail.state.clock - dt + std::clamp(update_time, 0.0, dt), open, true};
    switches_.insert(std::ranges::upper_bound(switches_, change.time, {}, &Switch::time), change);
  };
  if (window.empty() || dt == 0) {
    if (window.empty() && !trail.state.in_window) add(0, true);
    return;
  }
  const std::span<const OpenWindow> stretches = windows_.find(trail.state.entity, window);
  if (stretches.empty() || stretches.front().begin > time_epsilon) add(0, false);
  for (const OpenWindow& open : stretches) {
    add(open.begin, true);
    if (open.end < dt - time_epsilon) add(open.end, false);
  }
}

void TrailSystem::draw(WorldTrail& trail, double dt) {
  TrailState& state = trail.state;
  if (!read_linkages(trail)) {
    state.teleported = true;
    return;
  }
  const Pen pen(trail, style(trail), dt);
  double time = state.clock - dt;
  if (state.teleported) trail.linkages = trail.latest;
  if (state.drawing && (state.teleported || trail.points.empty())) {
    pen.mark(time, true);
  } else if (state.drawing && trail.points.back().provisional != 0) {
    trail.points.pop_back();
  }

  find_switches(trail, dt);
  find_window_switches(trail, dt);
  for (const Switch& change : switches_) {
    (change.is_window ? state.in_window : state.switched_on) = change.on;
    if ((state.switched_on && state.in_window) == state.drawing) continue;
    if (change.on) {
      pen.mark(change.time, true);
    } else {
      pen.mark_grid(time, change.time);
      pen.finish(change.time, false);
    }
    state.drawing = change.on;
    time = change.time;
  }
  if (state.drawing) {
    pen.mark_grid(time, state.clock);
    pen.finish(state.clock, true);
  }
  state.teleported = false;
  trail.linkages.swap(trail.latest);
}

void TrailSystem::update(double dt) {
  if (count_ == 0) return;
  events_.rebuild(world_.events());
  windows_.sort();
  dt = std::min(dt, longest_update);
  remove_if([&](WorldTrail& trail) {
    trail.state.clock += dt;
    if (trail.state.attached) draw(trail, dt);
    expire(trail.points, trail.state.clock - style(trail).lifetime);
    return !trail.state.attached && trail.points.empty();
  });
}

void TrailSystem::on_destroy(Entity entity) {
  if (WorldTrail* trail = find(entity)) trail->state.attached = false;
}

void TrailSystem::on_teleport(Entity entity, double /*age*/, bool moved) {
  if (WorldTrail* trail = find(entity)) trail->state.teleported |= moved;
}

void TrailSystem::on_reload() {
  for (std::size_t id = 0; id < styles_.size(); ++id) {
    if (styles_[id].source) load_style(AssetId{static_cast<std::uint32_t>(id)});
  }
}

void TrailSystem::rebind() {
  remove_if([&](const WorldTrail& trail) { return !load_style(trail.state.asset); });
}

void TrailSystem::mark_assets(AssetMarker& marker) const {
  for (const WorldTrail& trail : trails()) marker.mark(trail.state.asset, trail.state.cosmetic);
}

void TrailSystem::on_release(std::span<const AssetId> ids) {
  for (const AssetId id : ids) {
    if (const auto index = static_cast<std::size_t>(id); index < styles_.size())
      styles_[index] = {};
  }
}

void TrailSystem::save(SnapshotWriter& out) const {
  for (const WorldTrail& trail : trails()) {
    if (trail.state.cosmetic) continue;
    out.write(true);
    out.write(trail.state);
    for (const Linkage& linkage : trail.linkages) out.write(linkage);
    out.write(trail.points);
  }
  out.write(false);
}

void TrailSystem::restore(SnapshotReader& in) {
  remove_if([&](WorldTrail& trail) {
    trail.state.attached &= world_.alive(trail.state.entity);
    // Its entity jumps back in time, and that is no stroke to draw.
    trail.state.teleported = true;
    return !trail.state.cosmetic;
  });
  bool more = false;
  for (in.read(more); more; in.read(more)) {
    TrailState state;
    in.read(state);
    if (WorldTrail* cosmetic = state.attached ? find(state.entity) : nullptr)
      cosmetic->state.attached = false;
    WorldTrail& trail = acquire();
    trail.state = state;
    for (Linkage& linkage : trail.linkages) in.read(linkage);
    trail.latest = trail.linkages;
    in.read(trail.points);
    if (state.attached) world_.add(state.entity, TrailIndex{count_ - 1});
  }
}

}  // namespace animkiln::detail
