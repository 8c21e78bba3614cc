#pragma once

#include <animkiln/particle_output.h>

#include <memory>
#include <optional>
#include <span>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/particles/effect.h"

namespace animkiln::detail {

/// The effects that a world has used, made ready to run, and the batches that they are drawn in.
class EffectLibrary {
 public:
  explicit EffectLibrary(AssetTable& assets) : assets_(assets) {}

  /// Allocates only the first time.
  Result<AssetId> prepare(const ParticleEffect& asset);
  /// Null if a reload took it away, or broke its sub-emitters.
  const Effect* find(AssetId id) const {
    const auto index = static_cast<std::size_t>(id);
    return index < entries_.size() ? entries_[index].effect.get() : nullptr;
  }

  /// Prepares anew each effect whose asset has changed, and hands over the old ones.
  Vector<Owned<Effect>> reload();

  void release(std::span<const AssetId> ids);

  /// Without instances, in drawing order. `SubEffect::batch` counts into it.
  const Vector<ParticleBatch>& batches() const { return batches_; }

 private:
  struct Entry {
    std::optional<Asset> source;
    Owned<Effect> effect;
  };

  Result<> load(AssetId id);
  void group_into_batches();

  AssetTable& assets_;
  Vector<Entry> entries_;  ///< By asset id.
  Vector<ParticleBatch> batches_;
};

}  // namespace animkiln::detail
