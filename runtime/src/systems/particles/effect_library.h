#pragma once

#include <animkiln/particle_output.h>

#include <memory>
#include <optional>
#include <span>
#include <vector>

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
  std::vector<std::unique_ptr<Effect>> reload();

  void release(std::span<const AssetId> ids);

  /// Without instances, in drawing order. `Species::batch` counts into it.
  const std::vector<ParticleBatch>& batches() const { return batches_; }

 private:
  struct Entry {
    std::optional<Asset> source;
    std::unique_ptr<Effect> effect;
  };

  Result<> load(AssetId id);
  void group_species();

  AssetTable& assets_;
  std::vector<Entry> entries_;  ///< By asset id.
  std::vector<ParticleBatch> batches_;
};

}  // namespace animkiln::detail
