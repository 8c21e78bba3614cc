#include "runtime/src/systems/scenes/cues.h"

#include <animkiln/character.h>
#include <animkiln/play.h>

#include "runtime/src/ecs/intern.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/sequences/schedule.h"

namespace animkiln::detail {
namespace {

using Kind = CueAction::Kind;

Result<> prepare_play(World& world, const Bundle& bundle, const CueView& cue,
                      const SceneEntityView& owner, CueAction& action, SceneInstance& instance) {
  const Model* model = model_of(world, action.entity);
  const Result<Asset> asset = find_playable(bundle, cue.play, model);
  const Result<AssetId> id = asset ? intern_playable(world, *asset) : asset.error();
  if (!id) return id.error();
  if (model == nullptr && playable(*asset)->skeletal)
    return asset->error("needs an entity that has a model");
  action.asset = *id;
  action.speed *= owner.speed;
  action.value = 1;
  if (cue.layer && *cue.layer < owner.layers.size()) {
    const SceneLayerView& layer = owner.layers[*cue.layer];
    action.name = layer.mask;
    action.value = layer.weight;
    action.space = layer.space;
    action.fade_out = layer.fade_out;
  }
  extend_duration(world, action.entity, *asset, cue.time, action.play_options(), instance);
  return {};
}

}  // namespace

void extend_duration(World& world, Entity entity, const Asset& asset, double time,
                     const PlayOptions& options, SceneInstance& instance) {
  const AssetTable& assets = WorldCore::of(world).assets;
  const AssetId id = assets.find(asset);
  double length = 0;
  if (const auto* sequence = assets.get<Sequence>(id)) {
    const Result<Schedule> schedule = make_schedule(world, *sequence, model_of(world, entity));
    length = schedule ? schedule->duration : 0;
  } else if (const auto timeline_of = playable(asset)->timeline) {
    const Timeline timeline = timeline_of(*assets.get(id));
    const double from = options.time.value_or(options.speed < 0 ? timeline.duration : 0);
    if (options.loop.value_or(timeline.loop) == LoopMode::once)
      length = options.speed < 0 ? from : timeline.duration - from;
  }
  const double seconds = options.speed != 0 ? length / std::abs(options.speed) : 0;
  const double end = time + options.delay + std::max(seconds, options.fade);
  if (std::isfinite(end)) instance.progress.duration = std::max(instance.progress.duration, end);
}

Result<> add_cue(World& world, const Bundle& bundle, const CueView& cue, std::size_t index,
                 const SceneEntityView& owner, SceneInstance& instance) {
  const auto add = [&](Kind kind, Name name = {}, Value value = {}) -> CueAction& {
    CueAction& action = instance.actions.emplace_back(
        CueAction{cue.time, instance.find(cue.entity)->tracked.entity, name, value,
                  cue.layer.value_or(CueAction::no_layer)});
    action.kind = kind;
    action.set_options(cue.options);
    return action;
  };
  instance.progress.duration = std::max(instance.progress.duration, cue.time);
  for (const NamedValueView& named : cue.set) add(Kind::set, named.name, named.value);
  if (!cue.play.empty()) {
    if (Result<> ready = prepare_play(world, bundle, cue, owner, add(Kind::play), instance); !ready)
      return ready;
  }
  if (!cue.state.empty()) add(Kind::state, cue.state);
  if (cue.layer_weight)
    add(Kind::layer_weight, {}, *cue.layer_weight).index = cue.layer.value_or(0);
  if (cue.ik_weight) {
    // A role's goals follow those that its entity had of its own.
    CueAction& action = add(Kind::ik_weight, {}, *cue.ik_weight);
    const auto lent = std::ranges::find(instance.goals, action.entity, &LentGoal::entity);
    action.index = cue.ik + (lent != instance.goals.end() ? lent->index : 0);
  }
  for (const SceneMorphView& morph : cue.morphs)
    add(Kind::morph, morph.name, Vec2{morph.value, morph.weight});
  if (!cue.attach.empty()) {
    SceneEntry& parent = *instance.find(cue.attach);
    parent.is_parent = 1;
    add(Kind::attach, cue.joint).parent = parent.tracked.entity;
  }
  if (cue.warp) {
    const auto& [target, entity] = *cue.warp;
    CueAction& action = add(Kind::warp, target.window, target.point);
    if (!entity.empty()) action.parent = instance.find(entity)->tracked.entity;
    action.has_from = target.heading.has_value();
    action.from = target.heading.value_or(0);
  }
  if (cue.detach) add(Kind::detach);
  if (cue.event) add(Kind::event, cue.event->name).index = static_cast<std::uint32_t>(index);
  return {};
}

}  // namespace animkiln::detail
