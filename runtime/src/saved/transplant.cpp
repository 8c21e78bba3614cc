#include "runtime/src/saved/transplant.h"

#include <animkiln/character.h>

#include "runtime/src/host/sort.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/saved/sections.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/players/flipbook_system.h"
#include "runtime/src/systems/players/property_clip_system.h"
#include "runtime/src/systems/sequences/sequence_run.h"
#include "runtime/src/systems/trails/trail_system.h"
#include "runtime/src/systems/tweens/tween_system.h"

namespace animkiln::detail {
namespace {

Vector<Bundle> bundles_of(const World& world) {
  Vector<Bundle> bundles;
  WorldCore::of(world).assets.for_each_bundle([&](const Bundle& each) { bundles.push_back(each); });
  return bundles;
}

}  // namespace

void clear_players(World& world, Entity entity) {
  world.remove<RunningTween>(entity);
  world.remove<TweenGroup>(entity);
  world.remove<TweenedAngles>(entity);
  world.remove<TweenRemainder>(entity);
  world.remove<Follower>(entity);
  world.remove<SequenceRun>(entity);
  if (auto* clips = find_system<PropertyClipSystem>(world)) clips->stop(entity);
  if (auto* flipbooks = find_system<FlipbookSystem>(world)) flipbooks->stop(entity);
}

void clear_effects(World& world, Entity entity) {
  if (auto* particles = find_system<ParticleSystem>(world)) particles->erase(entity);
  if (auto* trails = find_system<TrailSystem>(world)) {
    if (WorldTrail* trail = trails->find(entity)) {
      trail->state.attached = false;
      trail->points.clear();
    }
  }
}

void clear_pose_edits(World& world, Entity entity) {
  inertia_codec.remove(world, entity);
  morphs_codec.remove(world, entity);
}

void copy_playback(World& from, Entity source, World& to, Entity target) {
  const bool has_morphs = morphs_codec.has(from, source);
  const auto exchange = [&](Archive& archive, World& world, Entity entity) {
    const AssetId model = WorldCore::of(world).assets.find(*model_of(world, entity));
    exchange_character(archive, world, entity, model, CharacterScope::graph);
    if (has_morphs) morphs_codec.exchange(archive, world, entity);
  };
  Vector<std::byte> bytes;
  Archive out(bytes);
  exchange(out, from, source);
  Archive in(bytes, to, bundles_of(from), true);
  if (out.ok()) exchange(in, to, target);
}

void transplant(World& from, World& to, Vector<EntityPair> pairs) {
  Vector<std::byte> bytes;
  Archive out(bytes);
  exchange_systems(out, from);
  detail::sort(
      pairs, [](const EntityPair& a, const EntityPair& b) { return a.from.index < b.from.index; });
  Archive in(bytes, to, bundles_of(from), true);
  in.generations = RegistryAccess::generations(from);
  in.pairs = pairs;
  exchange_systems(in, to);
}

}  // namespace animkiln::detail
