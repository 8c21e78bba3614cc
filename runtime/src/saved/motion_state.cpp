#include <animkiln/hierarchy.h>
#include <animkiln/scene.h>
#include <animkiln/sprite.h>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/saved/sections.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/hierarchy/hierarchy_system.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/players/property_clip_system.h"
#include "runtime/src/systems/scenes/scene_system.h"
#include "runtime/src/systems/sequences/sequence_system.h"
#include "runtime/src/systems/tweens/tween_system.h"

// The saved state of transforms, and of all that drives them but characters.
namespace animkiln::detail {
namespace {

/// A counter goes on from the higher of the saved one and the world's.
template <class Whole>
void exchange_counter(Archive& archive, Whole& counter) {
  Whole saved = counter;
  archive(saved);
  if (archive.loads()) counter = std::max(counter, saved);
}

void exchange_target(Archive& archive, HomingTarget& target) {
  archive(target.entity, target.known);
  archive.unchecked(target.position);
}

void exchange_tween(Archive& archive, RunningTween& tween) {
  archive(tween.position, tween.duration, tween.value, tween.ease, tween.eased, tween.loop,
          tween.has_from, tween.begun);
  archive.unchecked(tween.from);
  archive.choice(tween.id, TweenId{UINT32_MAX});
  archive.choice(tween.type, TweenType::hover);
  archive.require(tween.duration >= 0);
}

void exchange_playhead(Archive& archive, AssetTable& assets, AssetKind kind, OpenView open,
                       Playhead& playhead) {
  archive.asset(assets, playhead.asset, kind, open);
  archive(playhead.position, playhead.duration, playhead.speed, playhead.loop, playhead.loop_is_own,
          playhead.started, playhead.finished, playhead.session);
  archive.require(playhead.duration >= 0 && playhead.position >= -2 * time_epsilon &&
                  playhead.position <= playhead.timeline().period() + 2 * time_epsilon);
}

void exchange_action(Archive& archive, World& world, CueAction& action) {
  archive.choice(action.kind, CueAction::Kind::warp);
  archive(action.time, action.entity, action.name, action.value, action.index, action.parent);
  if (action.kind == CueAction::Kind::warp) archive(action.from, action.has_from);
  if (action.kind != CueAction::Kind::play && action.kind != CueAction::Kind::state) return;
  archive(action.fade, action.delay, action.from, action.fade_out, action.speed, action.loop,
          action.has_from, action.has_loop, action.inertial, action.sync, action.mute_outgoing);
  archive.choice(action.space, LayerSpace::model);
  const Asset* asset = WorldCore::of(world).assets.get(action.asset);
  AssetKind kind = asset != nullptr ? asset->kind() : AssetKind{};
  archive.raw(&kind, sizeof kind);
  const NamedAsset named = archive.asset(kind, asset);
  if (!named.asset) return;
  const Result<AssetId> id = intern_playable(world, *named.asset);
  action.asset = id ? *id : AssetId::none;
}

}  // namespace

void exchange_transforms(Archive& archive, World& world) {
  archive.pool(world.pool<Transform>(), [&](Transform& transform) {
    archive.unchecked(transform);
    return true;
  });
  archive.pool(world.pool<Sprite>(), [&](Sprite& sprite) {
    archive(sprite.frame, sprite.image);
    for (Vec2* pair : {&sprite.position, &sprite.size, &sprite.uv.min, &sprite.uv.max})
      archive.unchecked(*pair);
    archive.unchecked(sprite.rotation);
    archive.unchecked(sprite.tint);
    return true;
  });

  // Each parent's children, last first, which is the order that they were attached in.
  Vector<Entity> children;
  const Pool<Parent>& parents = world.pool<Parent>();
  for (std::size_t row = 0; archive.saves() && row < parents.size(); ++row) {
    if (parents.components()[row].next_sibling) continue;
    for (Entity child = parents.entities()[row]; child;
         child = parents.find(child)->previous_sibling)
      children.push_back(child);
  }
  archive.list(children, [&](Entity& child) {
    Parent link = archive.saves() ? *parents.find(child) : Parent{};
    child = archive.owner(child);
    archive(link.entity, link.joint_name);
    // Without its joint, which is looked up once the models are there, and may have gone.
    if (archive.loads_onto(child) && attach(world, child, link.entity))
      world.get<Parent>(child).joint_name = link.joint_name;
  });
}

void TweenSystem::exchange(Archive& archive) {
  exchange_counter(archive, last_id_);
  archive.pool(singles_, [&](RunningTween& tween) {
    exchange_tween(archive, tween);
    return true;
  });
  archive.pool(groups_, [&](TweenGroup& group) {
    archive.list(group.tweens, [&](GroupedTween& tween) {
      exchange_tween(archive, tween);
      archive.unchecked(tween.offset);
    });
    return true;
  });
  archive.pool(angles_, [&](TweenedAngles& last) {
    archive.unchecked(last.angles);
    archive.unchecked(last.rotation);
    return true;
  });
  archive.pool(remainders_, [&](TweenRemainder& remainder) {
    archive.unchecked(remainder.position);
    archive.unchecked(remainder.owed);
    return true;
  });
}

void FollowerSystem::exchange(Archive& archive) {
  exchange_counter(archive, seeds_given_);
  archive.pool(followers_, [&](Follower& follower) {
    HomingState& homing = follower.homing;
    exchange_target(archive, homing.source);
    exchange_target(archive, homing.target);
    archive.unchecked(homing.ahead);
    archive(homing.seed, homing.started, follower.elapsed, follower.duration, follower.ease,
            follower.loop, follower.face);
    archive.require(follower.duration >= 0 &&
                    follower.loop <= static_cast<std::uint32_t>(LoopMode::ping_pong));
    return archive.asset<Spline>(WorldCore::of(world_).assets, follower.spline);
  });
}

void SequenceSystem::exchange(Archive& archive) {
  AssetTable& assets = WorldCore::of(world_).assets;
  archive.pool(runs_, [&](SequenceRun& run) {
    archive(run.time, run.delay, run.speed, run.seed, run.started);
    archive.require(run.time >= 0 && run.delay >= 0 && run.speed >= 0);
    exchange_target(archive, run.source);
    exchange_target(archive, run.target);
    archive.asset<Model>(assets, run.model);
    return archive.asset<Sequence>(assets, run.sequence);
  });
}

void PlayerSystem::exchange_players(Archive& archive, AssetKind kind, OpenView open) {
  exchange_counter(archive, requests_);
  archive.pool(playheads_, [&](Playhead& playhead) {
    exchange_playhead(archive, core_.assets, kind, open, playhead);
    return true;
  });
  Vector<Request> requests = waiting_;
  archive.list(requests, [&](Request& request) {
    archive(request.entity, request.delay, request.fade, request.time, request.order,
            request.session, request.speed, request.loop, request.has_loop, request.has_time);
    archive.asset(core_.assets, request.asset, kind, open);
  });
  if (!archive.loads()) return;
  waiting_.insert(waiting_.end(), requests.begin(), requests.end());
  advanced_rows_.reserve(waiting_.capacity());
}

void PropertyClipSystem::exchange(Archive& archive) {
  exchange_players(archive, PropertyClip::asset_kind, open_view<PropertyClip>);
  // A fade may hold a morph's property, which is there once its clip is bound.
  if (archive.loads()) rebind();
  archive.pool(fades_, [&](Fade& fade) {
    archive(fade.elapsed, fade.duration);
    archive.list(fade.layers, [&](Layer& layer) {
      exchange_playhead(archive, core().assets, PropertyClip::asset_kind, open_view<PropertyClip>,
                        layer.playhead);
      archive(layer.weight);
    });
    archive.require(fade.layers.empty() ||
                    (fade.duration > 0 && fade.elapsed >= 0 && fade.elapsed <= fade.duration));
    archive.list(fade.held, [&](Held& held) {
      const bool is_known = archive.saves() && held.property < properties_.size();
      Name name = is_known ? Name(properties_.name(held.property)) : Name();
      archive(held.layer, name, held.value);
      const std::optional<std::uint32_t> index = properties_.find(name);
      held.property = index && properties_[*index].type == held.value.type ? *index : UINT32_MAX;
    });
    return true;
  });
}

void SceneSystem::exchange(Archive& archive) {
  archive.pool(instances_, [&](SceneInstance& instance) {
    SceneInstance::Progress& progress = instance.progress;
    archive(progress.time, progress.actions_done, progress.borrowed, progress.exact,
            progress.duration);
    archive.asset<Scene>(WorldCore::of(world_).assets, progress.scene);
    archive.list(instance.entries, [&](SceneEntry& entry) {
      archive(entry.name, entry.borrowed, entry.is_parent);
      exchange_target(archive, entry.tracked);
    });
    archive.list(instance.actions,
                 [&](CueAction& action) { exchange_action(archive, world_, action); });
    archive.list(instance.roles, [&](TakenRole& role) {
      archive(role.name, role.fade, role.takes_transform, role.takes_play);
      archive.unchecked(role.start);
    });
    archive.list(instance.goals, [&](LentGoal& goal) {
      archive(goal.entity, goal.joint, goal.fade, goal.index, goal.weight);
    });
    archive.require(progress.actions_done <= instance.actions.size() &&
                    std::ranges::is_sorted(instance.entries, {}, [](const SceneEntry& entry) {
                      return entry.name.hash;
                    }));
    return true;
  });
  archive.pool(members_, [&](SceneMember& member) {
    archive(member.scene, member.name, member.source, member.target);
    const SceneInstance* instance = instances_.find(member.scene);
    return instance != nullptr && instance->find(member.name) != nullptr;
  });
  if (archive.loads()) count_members();
}

// A scene destroys only what is its own member, and so no other scene.
void SceneSystem::count_members() {
  for (std::size_t row = 0; row < instances_.size(); ++row) {
    SceneInstance& instance = instances_.components()[row];
    instance.progress.living = 0;
    for (SceneEntry& entry : instance.entries) {
      if (entry.borrowed != 0 || !world_.alive(entry.tracked.entity)) continue;
      const SceneMember* member = members_.find(entry.tracked.entity);
      if (member != nullptr && member->scene == instances_.entities()[row] &&
          instances_.find(entry.tracked.entity) == nullptr) {
        ++instance.progress.living;
      } else {
        entry.tracked.entity = {};
      }
    }
  }
}

}  // namespace animkiln::detail
