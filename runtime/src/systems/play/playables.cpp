#include "runtime/src/systems/play/playables.h"

#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/character.h>
#include <animkiln/controller.h>
#include <animkiln/matcher.h>
#include <animkiln/play.h>
#include <animkiln/player.h>
#include <animkiln/sequence.h>

#include "runtime/src/bundle/nearest_names.h"
#include "runtime/src/ecs/intern.h"

namespace animkiln {
namespace {

using detail::intern_as;

Result<> on_animator(World& world, Entity entity, const Asset& view, const PlayOptions& options) {
  if (model_of(world, entity) == nullptr) return view.error("needs an entity that has a model");
  return world.get<Animator>(entity).play(view, options);
}

template <class View>
Result<> on_player(World& world, Entity entity, const Asset& view, const PlayOptions& options) {
  return play(world, entity, static_cast<const View&>(view), options);
}

Result<> as_sequence(World& world, Entity entity, const Asset& view, const PlayOptions& options) {
  if (options.loop.value_or(LoopMode::once) != LoopMode::once || options.time.value_or(0) != 0) {
    return view.error("runs once from its start, so it takes neither a loop nor a time");
  }
  return run_sequence(world, entity, static_cast<const Sequence&>(view),
                      {.speed = options.speed, .delay = options.delay});
}

template <class View>
detail::Timeline timeline_of(const Asset& view) {
  return {static_cast<const View&>(view).duration(), static_cast<const View&>(view).loop()};
}

struct Row {
  AssetKind kind;
  detail::Playable playable;
};

constexpr Row rows[] = {
    {Clip::asset_kind, {true, intern_as<Clip>, on_animator, timeline_of<Clip>}},
    {Blend::asset_kind, {true, intern_as<Blend>, on_animator}},
    {Matcher::asset_kind, {true, intern_as<Matcher>, on_animator}},
    {Controller::asset_kind, {true, intern_as<Controller>, on_animator}},
    {PropertyClip::asset_kind,
     {false, intern_as<PropertyClip>, on_player<PropertyClip>, timeline_of<PropertyClip>}},
    {Flipbook::asset_kind,
     {false, intern_as<Flipbook>, on_player<Flipbook>, timeline_of<Flipbook>}},
    {Sequence::asset_kind, {false, intern_as<Sequence>, as_sequence}},
};

Error nothing_to_play(const Bundle& bundle, std::string_view name, const Model* model) {
  std::vector<std::string_view> known;
  for (const Asset& asset : bundle.assets()) {
    if (detail::playable(asset) != nullptr) known.push_back(asset.name());
  }
  if (model != nullptr && model->bundle() != bundle) {
    for (const Asset& clip : model->bundle().assets(Clip::asset_kind, model)) {
      known.push_back(clip.name());
    }
  }
  std::string message = bundle.label() + ": has nothing to play named \"";
  message.append(name).append("\"");
  if (!known.empty()) message += "; " + detail::suggest_names(name, known);
  return {message};
}

}  // namespace

const detail::Playable* detail::playable(const Asset& asset) {
  for (const Row& row : rows) {
    if (row.kind == asset.kind()) return &row.playable;
  }
  return nullptr;
}

Result<detail::AssetId> detail::intern_playable(World& world, const Asset& asset) {
  const Playable* kind = playable(asset);
  return kind != nullptr ? kind->intern(world, asset) : asset.error("cannot be played");
}

Result<> detail::play_interned(World& world, Entity entity, AssetId asset,
                               const PlayOptions& options) {
  const Asset* view = detail::WorldCore::of(world).assets.get(asset);
  if (view == nullptr) return detail::WorldCore::of(world).assets.lost(asset);
  return playable(*view)->play(world, entity, *view, options);
}

Result<Asset> find_playable(const Bundle& bundle, std::string_view name, const Model* model) {
  if (model != nullptr) {
    if (const auto own = model->bundle().entry(Clip::asset_kind, name, model)) return *own;
  }
  for (const Row& row : rows) {
    if (const std::optional<Asset> global = bundle.entry(row.kind, name)) return *global;
  }
  // Another model's clip will do for a model with the same skeleton.
  for (auto other = detail::BundleAccess::next_global(bundle, Model::asset_kind); other;
       other = detail::BundleAccess::next_global(bundle, Model::asset_kind, other->index() + 1)) {
    const std::optional<Asset> entry = bundle.entry(Clip::asset_kind, name, &*other);
    if (!entry) continue;
    const Result<Clip> clip = Clip::from(*entry);
    if (model != nullptr && clip && clip->fits(*model)) return *entry;
    if (model == nullptr) return bundle.find(Clip::asset_kind, name);
  }
  const Result<Asset> mismatch = bundle.find(Clip::asset_kind, name);
  return mismatch ? mismatch : nothing_to_play(bundle, name, model);
}

Result<> play(World& world, Entity entity, const Asset& asset, const PlayOptions& options) {
  const Result<detail::AssetId> id = detail::intern_playable(world, asset);
  return id ? detail::play_interned(world, entity, *id, options) : id.error();
}

Result<> play(World& world, Entity entity, const Bundle& bundle, std::string_view name,
              const PlayOptions& options) {
  const Result<Asset> asset = find_playable(bundle, name, model_of(world, entity));
  return asset ? play(world, entity, *asset, options) : asset.error();
}

}  // namespace animkiln
