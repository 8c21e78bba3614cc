#include "runtime/src/systems/character/binder.h"

#include <algorithm>
#include <string>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/bundle/nearest_names.h"
#include "runtime/src/bundle/recent_names.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/pose/pose_access.h"

namespace animkiln::detail {
namespace {

std::string in_quotes(std::string_view name) { return std::string("\"").append(name).append("\""); }

/// A new key takes the first free entry from `first` on, or else is appended.
template <class Key>
std::size_t entry_of(Vector<Key>& keys, const Key& key, std::size_t first = 0) {
  auto found = std::find(keys.begin(), keys.end(), key);
  if (found == keys.end()) found = std::find(keys.begin() + first, keys.end(), Key{});
  if (found == keys.end()) found = keys.emplace(found);
  *found = key;
  return found - keys.begin();
}

/// A clip of any model of the bundle, and if there is a choice, one that fits.
std::optional<Asset> any_clip(const Bundle& bundle, std::string_view name, const Model& model) {
  std::optional<Asset> found;
  bool fits = false;
  for_each_global(bundle, Model::asset_kind, [&](const Asset& owner) {
    const std::optional<Asset> asset =
        fits ? std::nullopt : bundle.entry(Clip::asset_kind, name, &owner);
    if (!asset) return;
    found = asset;
    const Result<Clip> clip = Clip::from(*asset);
    fits = clip && clip->fits(model);
  });
  return found;
}

/// What a name means in a bundle: a clip, or an asset whose node samples clips. A model's own clip
/// hides any other.
std::optional<Asset> find_named(const Bundle& bundle, std::string_view name, std::string_view owner,
                                const Model& model) {
  std::optional<Asset> found;
  if (bundle == model.bundle()) found = bundle.entry(Clip::asset_kind, name, &model);
  const std::optional<Asset> named_owner = bundle.entry(Model::asset_kind, owner);
  if (!found && named_owner) found = bundle.entry(Clip::asset_kind, name, &*named_owner);
  for (const NodeOps* ops : node_table) {
    if (!found && ops->make_bound != nullptr && ops->visit_clips != nullptr)
      found = bundle.entry(ops->asset_kind, name);
  }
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

}  // namespace

class Binder::Resolver final : public AssetResolver {
 public:
  Resolver(Binder& binder, const Asset& user, Key key)
      : binder_(binder), user_(user), key_(key), model_(*binder.assets_.get<Model>(key.model)) {}

  Result<NodeSource> find(std::string_view name, std::string_view owner) override {
    // What a second bundle brings comes first, so that a weapon may have an "idle" of its own.
    std::optional<Asset> found = find_named(user_.bundle(), name, owner, model_);
    if (!found) found = find_named(model_.bundle(), name, {}, model_);
    if (!found || (found->kind() != Clip::asset_kind && ops_of(key_.kind).visit_clips != nullptr)) {
      return user_.error("needs a clip " + in_quotes(name) + ", which the model " +
                         in_quotes(model_.name()) + " lacks" + suggest_clips(name, model_));
    }
    Result<NodeSource> source = binder_.bind(*found, key_.model);
    if (source) has_root_motion |= binder_.library_.has_root_motion(*source);
    return source;
  }
  const Model& model() const override { return model_; }
  const BoundClip& clip(std::uint32_t index) const override {
    return binder_.library_.clips[index];
  }

  bool has_root_motion = false;

 private:
  Binder& binder_;
  const Asset& user_;
  Key key_;
  const Model& model_;
};

Result<std::uint32_t> Binder::bind_asset(const Asset& asset, AssetId model, RecordKind kind) {
  const Result<AssetId> id = assets_.intern(asset, ops_of(kind).open);
  if (!id) return id.error();
  const std::size_t index = entry_of(keys_, {*id, model, kind});
  library_.assets.resize(keys_.size());
  if (library_.assets[index] == nullptr) library_.assets[index] = ops_of(kind).make_bound();
  if (library_.assets[index]->view == nullptr) {
    if (const Result<> resolved = resolve_asset(index); !resolved) return resolved.error();
  }
  return static_cast<std::uint32_t>(index);
}

Result<NodeSource> Binder::bind(const Asset& asset, AssetId model) {
  const auto as = [](RecordKind kind, const Result<std::uint32_t>& index) -> Result<NodeSource> {
    if (!index) return index.error();
    return NodeSource{kind, *index};
  };
  const AssetKind kind = asset.kind();
  if (kind == Clip::asset_kind) return as(RecordKind::clip, bind_clip(asset, model));
  for (std::size_t row = 0; row < std::size(node_table); ++row) {
    if (node_table[row]->make_bound == nullptr || node_table[row]->asset_kind != kind) continue;
    const auto node = static_cast<RecordKind>(row);
    return as(node, bind_asset(asset, model, node));
  }
  return asset.error(
      "cannot pose a skeleton: play a model's clip, a blend, a matcher or a controller");
}

Result<std::uint32_t> Binder::bind_clip(const Asset& asset, AssetId model) {
  const Result<AssetId> id = assets_.intern(asset, open_view<Clip>);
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

void Binder::resolve(AssetId clip) {
  BoundClip& bound = library_.clips[static_cast<std::size_t>(clip)];
  const Clip* view = assets_.get<Clip>(clip);
  bound = {};
  if (view == nullptr) return;
  bound = {view,
           {view->duration(), view->loop()},
           view->additive(),
           !view->additive() && view->window_count() == 0,
           RootTrack(*view)};
  for (std::size_t i = 0; i < view->event_count(); ++i) {
    const ClipEvent event = view->event(i);
    bound.events.push_back({event.time, event.name});
  }
  for (std::size_t i = 0; i < view->window_count(); ++i) {
    const ClipWindow window = view->window(i);
    bound.windows.push_back({window.name, window.start, window.end});
  }
  for (std::size_t i = 0; view->duration() > 0 && i < view->marker_count(); ++i)
    bound.sync_markers.push_back({view->marker(i).time, view->marker(i).name});
  if (view->sound_count() > 0) library_.has_sounds = true;
}

Result<> Binder::resolve_asset(std::size_t index) {
  const Key key = keys_[index];
  BoundAsset& bound = *library_.assets[index];
  const Asset* view = assets_.get(key.asset);
  bound.unbind();
  if (view == nullptr || assets_.get<Model>(key.model) == nullptr) return {};
  Resolver resolver(*this, *view, key);
  if (Result<> done = bound.bind(*view, resolver); !done) return done;
  bound.view = view;
  bound.has_root_motion = resolver.has_root_motion;
  return {};
}

BoundMask Binder::resolve(MaskKey key) const {
  const Model* model = assets_.get<Model>(key.model);
  const std::optional<std::size_t> index = model ? model->find_mask(key.mask) : std::nullopt;
  if (!index) return {.lost = true};
  const Mask mask = model->mask(*index);
  return {mask.name, PoseAccess::mask_weights(*model, *index),
          mask.weights.empty() ? 0 : mask.weights[trunk_joint(*model)]};
}

Result<std::uint32_t> Binder::bind_mask(Name mask, AssetId model) {
  if (mask.empty()) return 0U;
  if (resolve(MaskKey{mask, model}).lost) {
    const Model& skeleton = *assets_.get<Model>(model);
    std::vector<std::string_view> known(skeleton.mask_count());
    for (std::size_t i = 0; i < known.size(); ++i) known[i] = skeleton.mask(i).name;
    return skeleton.error("has no " + describe_unknown("mask", mask, known));
  }
  return mask_entry(mask, model);
}

std::uint32_t Binder::mask_entry(Name mask, AssetId model) {
  if (mask.empty()) return 0;
  const std::size_t index = entry_of(mask_keys_, {mask, model}, 1);
  library_.masks.resize(mask_keys_.size());
  library_.masks[index] = resolve(MaskKey{mask, model});
  return static_cast<std::uint32_t>(index);
}

void Binder::register_type(std::string_view name, const NodeType& type) {
  if (find_type(*type.tag)) return;
  if (type.holds_views) assets_.keep_replaced();
  library_.types.push_back(make_owned<CustomType>(CustomType{type, String(name)}));
}

std::optional<std::uint32_t> Binder::find_type(const TypeId& tag) const {
  for (std::uint32_t i = 0; i < library_.types.size(); ++i) {
    if (is_same_type(*library_.types[i]->hooks.tag, tag)) return i;
  }
  return std::nullopt;
}

void Binder::expect_parameter(Name parameter, std::string_view call) {
  if (std::ranges::find(known_parameters_, parameter) != known_parameters_.end()) return;
  // Reading the names below would push this one's spelling out of the recent ones.
  const String spelling(spelling_of(parameter));
  Vector<std::string_view> names;
  assets_.for_each_bundle([&](const Bundle& bundle) {
    for (const NodeOps* ops : node_table) {
      if (ops->list_parameters == nullptr) continue;
      for_each_global(bundle, ops->asset_kind, [&](const Asset& asset) {
        if (const auto view = ops->open(asset)) ops->list_parameters(**view, names);
      });
    }
  });
  if (std::ranges::any_of(names, [&](std::string_view name) { return Name(name) == parameter; })) {
    return known_parameters_.push_back(parameter);
  }
  remember_name(parameter.hash, spelling);
  report_misuse(
      Misuse::unknown_parameter, call,
      "no blend, matcher or controller has the " + describe_unknown("parameter", parameter, names));
}

AssetId Binder::asset_of(const NodeRecord& record) const {
  if (record.kind == RecordKind::clip) return AssetId{record.asset};
  const bool plays_asset = record.is_node() && ops_of(record.kind).make_bound != nullptr;
  return plays_asset ? keys_[record.asset].asset : AssetId::none;
}

bool Binder::has_sought_asset(const AssetMarker& marker) const {
  for (std::uint32_t id = 0; id < library_.clips.size(); ++id) {
    if (library_.clips[id].view != nullptr && marker.seeks(AssetId{id})) return true;
  }
  return std::ranges::any_of(keys_, [&](const Key& key) { return marker.seeks(key.asset); });
}

void Binder::release(std::span<const AssetId> ids) {
  for (const AssetId id : ids) {
    if (const auto index = static_cast<std::size_t>(id); index < library_.clips.size())
      library_.clips[index] = {};
  }
  known_parameters_.clear();
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (!assets_.is_free(keys_[i].asset) && !assets_.is_free(keys_[i].model)) continue;
    keys_[i] = {};
    library_.assets[i].reset();
  }
  for (std::size_t i = 1; i < mask_keys_.size(); ++i) {
    if (!assets_.is_free(mask_keys_[i].model)) continue;
    mask_keys_[i] = {};
    library_.masks[i] = {};
  }
}

void Binder::rebind() {
  Vector<double>& durations = past_durations_[epoch_++ % kept_epochs];
  durations.clear();
  for (std::uint32_t id = 0; id < library_.clips.size(); ++id) {
    durations.push_back(library_.clips[id].timeline.duration);
    resolve(AssetId{id});
  }
  known_parameters_.clear();
  // One asset may bind another, so none keeps its old view meanwhile.
  for (const Owned<BoundAsset>& bound : library_.assets) {
    if (bound != nullptr) bound->view = nullptr;
  }
  // What fails here stays without a view, and reports its error if it is played again.
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (library_.assets[i] != nullptr && library_.assets[i]->view == nullptr) resolve_asset(i);
  }
  for (std::size_t i = 1; i < mask_keys_.size(); ++i) library_.masks[i] = resolve(mask_keys_[i]);
}

}  // namespace animkiln::detail
