#include "runtime/src/systems/particles/effect_library.h"

#include <algorithm>
#include <tuple>

#include "runtime/src/host/sort.h"

namespace animkiln::detail {
namespace {

ParticleBatch batch_of(const SubEffect& sub_effect) {
  const EffectSettings& desc = sub_effect.desc;
  const float stretch = desc.billboard == Billboard::velocity ? desc.stretch : 0;
  return {desc.material, desc.mesh, desc.billboard, stretch, desc.columns,
          desc.rows,     {},        desc.image};
}

bool draws_before(const ParticleBatch& a, const ParticleBatch& b) {
  return std::tie(a.material, a.mesh, a.billboard, a.stretch, a.columns, a.rows, a.image) <
         std::tie(b.material, b.mesh, b.billboard, b.stretch, b.columns, b.rows, b.image);
}

}  // namespace

Result<AssetId> EffectLibrary::prepare(const ParticleEffect& asset) {
  const AssetId id = assets_.intern(asset);
  if (find(id) != nullptr) return id;
  if (const Result<> loaded = load(id); !loaded) return loaded.error();
  group_into_batches();
  return id;
}

Result<> EffectLibrary::load(AssetId id) {
  entries_.resize(std::max(entries_.size(), static_cast<std::size_t>(id) + 1));
  Entry& entry = entries_[static_cast<std::size_t>(id)];
  entry = {};
  const ParticleEffect* asset = assets_.get<ParticleEffect>(id);
  if (asset == nullptr) return assets_.lost(id);
  Result<Effect> effect = prepare_effect(*asset);
  if (!effect) return effect.error();
  entry = {*asset, make_owned<Effect>(*std::move(effect))};
  return {};
}

Vector<Owned<Effect>> EffectLibrary::reload() {
  Vector<Owned<Effect>> replaced;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const AssetId id{static_cast<std::uint32_t>(index)};
    const Asset* asset = assets_.get<ParticleEffect>(id);
    Entry& entry = entries_[index];
    if (asset != nullptr ? entry.source == *asset : !entry.source) continue;
    replaced.push_back(std::move(entry.effect));
    // One that no longer loads stays null, and its emitters go.
    static_cast<void>(load(id));
  }
  if (!replaced.empty()) group_into_batches();
  return replaced;
}

void EffectLibrary::release(std::span<const AssetId> ids) {
  bool any = false;
  for (const AssetId id : ids) {
    if (find(id) == nullptr) continue;
    entries_[static_cast<std::size_t>(id)] = {};
    any = true;
  }
  if (any) group_into_batches();
}

void EffectLibrary::group_into_batches() {
  Vector<SubEffect*> all;
  for (const Entry& entry : entries_) {
    if (entry.effect == nullptr) continue;
    for (SubEffect& sub_effect : entry.effect->sub_effects) all.push_back(&sub_effect);
  }
  detail::sort(all, [](const SubEffect* a, const SubEffect* b) {
    return draws_before(batch_of(*a), batch_of(*b));
  });
  batches_.clear();
  for (SubEffect* sub_effect : all) {
    const ParticleBatch batch = batch_of(*sub_effect);
    if (batches_.empty() || draws_before(batches_.back(), batch)) batches_.push_back(batch);
    sub_effect->batch = static_cast<std::uint32_t>(batches_.size() - 1);
  }
}

}  // namespace animkiln::detail
