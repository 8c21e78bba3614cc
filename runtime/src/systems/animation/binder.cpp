#include "runtime/src/systems/animation/binder.h"

#include <algorithm>
#include <string>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/bundle/nearest_names.h"
#include "runtime/src/graph/blend_mix.h"

namespace animkiln::detail {
namespace {

std::string in_quotes(std::string_view name) { return std::string("\"").append(name).append("\""); }

/// Appends the item if it is new.
template <class Item>
std::size_t index_in(std::vector<Item>& items, const Item& item) {
  const auto index = std::find(items.begin(), items.end(), item) - items.begin();
  if (index == std::ssize(items)) items.push_back(item);
  return index;
}

/// A new key takes the first free entry from `first` on, or else is appended.
template <class Key>
std::size_t entry_of(std::vector<Key>& keys, const Key& key, std::size_t first = 0) {
  auto found = std::find(keys.begin(), keys.end(), key);
  if (found == keys.end()) found = std::find(keys.begin() + first, keys.end(), Key{});
  if (found == keys.end()) found = keys.emplace(found);
  *found = key;
  return found - keys.begin();
}

/// A clip of any model of the bundle, and if there is a choice, one that fits.
std::optional<Asset> any_clip(const Bundle& bundle, std::string_view name, const Model& model) {
  std::optional<Asset> found;
  for (const Asset& owner : bundle.assets(Model::asset_kind)) {
    const std::optional<Asset> asset = bundle.entry(Clip::asset_kind, name, &owner);
    if (!asset) continue;
    found = asset;
    if (const Result<Clip> clip = Clip::from(*asset); clip && clip->fits(model)) break;
  }
  return found;
}

/// The clip or blend that a name means in a bundle. A model's own clip hides any other.
std::optional<Asset> find_named(const Bundle& bundle, std::string_view name, std::string_view owner,
                                const Model& model) {
  std::optional<Asset> found;
  if (bundle == model.bundle()) found = bundle.entry(Clip::asset_kind, name, &model);
  const std::optional<Asset> named_owner = bundle.entry(Model::asset_kind, owner);
  if (!found && named_owner) found = bundle.entry(Clip::asset_kind, name, &*named_owner);
  if (!found) found = bundle.entry(Blend::asset_kind, name);
  return found ? found : any_clip(bundle, name, model);
}

std::string suggest_clips(std::string_view name, const Model& model) {
  std::vector<std::string_view> known;
  for (const Asset& clip : model.bundle().assets(Clip::asset_kind, &model)) {
    known.push_back(clip.name());
  }
  const std::string advice = suggest_names(name, known);
  return advice.empty() ? advice : "; " + advice;
}

/// The last joint that carries the whole body: the largest root, followed down to its first fork.
std::size_t trunk_joint(const Model& model) {
  const std::span<const std::uint16_t> ends = model.subtree_ends();
  std::size_t trunk = 0;
  for (std::size_t root = 0; root < ends.size(); root = ends[root]) {
    if (ends[root] - root > ends[trunk] - trunk) trunk = root;
  }
  while (trunk + 1 < ends[trunk] && ends[trunk + 1] == ends[trunk]) ++trunk;
  return trunk;
}

std::uint16_t state_index(std::vector<BoundController::State>& states, const std::string& name) {
  const auto named = [&](const BoundController::State& state) { return state.name == name; };
  const auto index = std::find_if(states.begin(), states.end(), named) - states.begin();
  if (index == std::ssize(states)) states.push_back({name});
  return static_cast<std::uint16_t>(index);
}

BoundController::Edge edge_of(const Transition& transition, BoundController& bound) {
  BoundController::Edge edge{.to = state_index(bound.states, transition.to),
                             .exit_time = transition.exit_time,
                             .fade = transition.fade};
  if (transition.from != "*") edge.from = state_index(bound.states, transition.from);
  for (const Condition& condition : transition.when) {
    edge.when.push_back({condition.parameter, condition.test, condition.value});
  }
  return edge;
}

}  // namespace

template <class View>
Result<AssetId> Binder::intern(const Asset& asset) {
  if (const AssetId known = assets_.find(asset); known != AssetId::none) return known;
  const Result<View> view = View::from(asset);
  if (!view) return view.error();
  return assets_.intern(*view);
}

template <class View, class Bound>
Result<std::uint32_t> Binder::bind_as(const Asset& asset, AssetId model, std::vector<Key>& keys,
                                      std::vector<Bound>& entries) {
  const Result<AssetId> id = intern<View>(asset);
  if (!id) return id.error();
  const std::size_t index = entry_of(keys, {*id, model});
  entries.resize(keys.size());
  if (entries[index].view == nullptr) {
    if (const Result<> resolved = resolve(keys[index], entries[index]); !resolved) {
      return resolved.error();
    }
  }
  return static_cast<std::uint32_t>(index);
}

Result<Playable> Binder::bind(const Asset& asset, AssetId model) {
  const auto as = [](CellKind kind, const Result<std::uint32_t>& index) -> Result<Playable> {
    if (!index) return index.error();
    return Playable{kind, *index};
  };
  const AssetKind kind = asset.kind();
  if (kind == Clip::asset_kind) return as(CellKind::clip, bind_clip(asset, model));
  if (kind == Blend::asset_kind) {
    return as(CellKind::blend, bind_as<Blend>(asset, model, blend_keys_, library_.blends));
  }
  if (kind == Controller::asset_kind) {
    return as(CellKind::controller,
              bind_as<Controller>(asset, model, controller_keys_, library_.controllers));
  }
  return asset.error("cannot pose a skeleton: play a model's clip, a blend or a controller");
}

Result<std::uint32_t> Binder::bind_clip(const Asset& asset, AssetId model) {
  const Result<AssetId> id = intern<Clip>(asset);
  if (!id) return id.error();
  const Model& skeleton = *assets_.get<Model>(model);
  if (!assets_.get<Clip>(*id)->fits(skeleton)) {
    return asset.error("was baked for a different skeleton than that of the model " +
                       in_quotes(skeleton.name()) +
                       "; bake it with the same model file and settings");
  }
  const auto index = static_cast<std::uint32_t>(*id);
  if (index >= library_.clips.size()) library_.clips.resize(index + 1);
  if (library_.clips[index].view == nullptr) resolve(*id);
  return index;
}

Result<Playable> Binder::bind_named(std::string_view name, const Asset& user,
                                    std::string_view owner, AssetId model) {
  // What a second bundle brings comes first, so that a weapon may have an "idle" of its own.
  const Model& skeleton = *assets_.get<Model>(model);
  std::optional<Asset> found = find_named(user.bundle(), name, owner, skeleton);
  if (!found) found = find_named(skeleton.bundle(), name, {}, skeleton);
  if (!found || (found->kind() == Blend::asset_kind && user.kind() == Blend::asset_kind)) {
    return user.error("needs a clip " + in_quotes(name) + ", which the model " +
                      in_quotes(skeleton.name()) + " lacks" + suggest_clips(name, skeleton));
  }
  return bind(*found, model);
}

void Binder::resolve(AssetId clip) {
  BoundClip& bound = library_.clips[static_cast<std::size_t>(clip)];
  const Clip* view = assets_.get<Clip>(clip);
  bound = {};
  if (view == nullptr) return;
  bound = {view, {view->duration(), view->loop()}, view->additive(), RootTrack(*view)};
  for (std::size_t i = 0; i < view->event_count(); ++i) {
    const ClipEvent event = view->event(i);
    bound.events.push_back({event.time, event.name});
  }
  if (view->sound_count() > 0) library_.has_sounds = true;
}

Result<> Binder::resolve(Key key, BoundBlend& bound) {
  bound = {};
  const Blend* view = assets_.get<Blend>(key.asset);
  if (view == nullptr || assets_.get<Model>(key.model) == nullptr) return {};
  for (std::size_t i = 0; i < view->parameter_count(); ++i) {
    bound.parameters.emplace_back(view->parameter(i));
  }
  for (std::size_t i = 0; i < view->node_count(); ++i) {
    const BlendNode node = view->node(i);
    if (node.x) continue;
    const Result<Playable> clip = bind_named(node.clip, *view, view->model(), key.model);
    if (!clip) return clip.error();
    const BlendInput input{clip->index, static_cast<float>(fraction(node.offset)), node.sync};
    const std::size_t known = bound.inputs.size();
    const std::size_t index = index_in(bound.inputs, input);
    bound.leaves.push_back(
        {static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(index), index < known});
  }
  bound.view = view;
  return {};
}

Result<> Binder::resolve(Key key, BoundController& bound) {
  bound = {.states = std::move(bound.states)};
  for (BoundController::State& state : bound.states) state.play = {};
  const Controller* view = assets_.get<Controller>(key.asset);
  if (view == nullptr || assets_.get<Model>(key.model) == nullptr) return {};
  const ControllerDesc desc = view->describe();
  for (const ControllerParameter& parameter : desc.parameters) {
    bound.parameters.push_back({parameter.name, parameter.value});
  }
  for (const ControllerState& state : desc.states) {
    const Result<Playable> play = bind_named(state.play, *view, desc.model, key.model);
    if (!play) return play.error();
    const std::uint16_t index = state_index(bound.states, state.name);
    bound.states[index].play = *play;
    bound.states[index].options = {.speed = state.speed, .loop = state.loop};
  }
  for (const Transition& transition : desc.transitions) {
    bound.transitions.push_back(edge_of(transition, bound));
  }
  bound.start = state_index(bound.states, desc.start);
  bound.view = view;
  return {};
}

BoundMask Binder::resolve(MaskKey key) const {
  const Model* model = assets_.get<Model>(key.model);
  const std::optional<std::size_t> index = model ? model->find_mask(key.mask) : std::nullopt;
  if (!index) return {.lost = true};
  const Mask mask = model->mask(*index);
  return {mask.name, mask.weights, mask.weights.empty() ? 0 : mask.weights[trunk_joint(*model)]};
}

Result<std::uint32_t> Binder::bind_mask(Name mask, AssetId model) {
  if (mask.empty()) return 0U;
  const BoundMask bound = resolve(MaskKey{mask, model});
  if (bound.lost) {
    const Model& skeleton = *assets_.get<Model>(model);
    std::vector<std::string_view> known(skeleton.mask_count());
    for (std::size_t i = 0; i < known.size(); ++i) known[i] = skeleton.mask(i).name;
    return skeleton.error("has no " + describe_unknown("mask", mask, known));
  }
  const std::size_t index = entry_of(mask_keys_, {mask, model}, 1);
  library_.masks.resize(mask_keys_.size());
  library_.masks[index] = bound;
  return static_cast<std::uint32_t>(index);
}

void Binder::register_type(std::string_view name, const NodeType& type) {
  if (find_type(type.tag)) return;
  if (type.holds_views) assets_.keep_replaced();
  library_.types.push_back(std::make_unique<CustomType>(CustomType{type, std::string(name)}));
}

std::optional<std::uint32_t> Binder::find_type(const void* tag) const {
  for (std::uint32_t i = 0; i < library_.types.size(); ++i) {
    if (library_.types[i]->hooks.tag == tag) return i;
  }
  return std::nullopt;
}

AssetId Binder::asset_of(const Cell& cell) const {
  if (cell.kind == CellKind::clip) return AssetId{cell.asset};
  if (cell.kind == CellKind::blend) return blend_keys_[cell.asset].asset;
  return cell.kind == CellKind::controller ? controller_keys_[cell.asset].asset : AssetId::none;
}

bool Binder::has_sought_asset(const AssetMarker& marker) const {
  for (std::uint32_t id = 0; id < library_.clips.size(); ++id) {
    if (library_.clips[id].view != nullptr && marker.seeks(AssetId{id})) return true;
  }
  const auto is_sought = [&](const Key& key) { return marker.seeks(key.asset); };
  return std::any_of(blend_keys_.begin(), blend_keys_.end(), is_sought) ||
         std::any_of(controller_keys_.begin(), controller_keys_.end(), is_sought);
}

void Binder::release(std::span<const AssetId> ids) {
  for (const AssetId id : ids) {
    if (const auto index = static_cast<std::size_t>(id); index < library_.clips.size())
      library_.clips[index] = {};
  }
  const auto free_entries = [&](std::vector<Key>& keys, auto& entries) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!assets_.is_free(keys[i].asset) && !assets_.is_free(keys[i].model)) continue;
      keys[i] = {};
      entries[i] = {};
    }
  };
  free_entries(blend_keys_, library_.blends);
  free_entries(controller_keys_, library_.controllers);
  for (std::size_t i = 1; i < mask_keys_.size(); ++i) {
    if (!assets_.is_free(mask_keys_[i].model)) continue;
    mask_keys_[i] = {};
    library_.masks[i] = {};
  }
}

void Binder::rebind() {
  std::vector<double>& durations = past_durations_[epoch_++ % kept_epochs];
  durations.clear();
  for (std::uint32_t id = 0; id < library_.clips.size(); ++id) {
    durations.push_back(library_.clips[id].timeline.duration);
    resolve(AssetId{id});
  }
  // What fails here stays without a view, and reports its error if it is played again.
  for (std::size_t i = 0; i < blend_keys_.size(); ++i) resolve(blend_keys_[i], library_.blends[i]);
  for (std::size_t i = 0; i < controller_keys_.size(); ++i) {
    resolve(controller_keys_[i], library_.controllers[i]);
  }
  for (std::size_t i = 1; i < mask_keys_.size(); ++i) library_.masks[i] = resolve(mask_keys_[i]);
}

}  // namespace animkiln::detail
