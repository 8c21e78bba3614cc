#include "runtime/src/particles/effect.h"

#include <animkiln/bundle.h>

#include <algorithm>

namespace animkiln::detail {
namespace {

Species prepare_species(const ParticleEffect& asset) {
  Species species{asset.describe()};
  const ParticleDesc& desc = species.desc;
  const LifeCurves curves = life_curves(asset);
  // A float counts frames exactly up to here.
  constexpr float most_frames = 1 << 24;
  const float frames = static_cast<float>(desc.columns) * static_cast<float>(desc.rows);
  species.look = look_table(curves, std::min(frames, most_frames));
  species.drift = drift_table(curves.velocity);
  species.cone_cosine = std::cos(desc.shape.angle);
  return species;
}

std::uint32_t offspring_count(const SubEmitter& link, const ParticleDesc& next) {
  if (link.count > 0) return link.count;
  std::uint64_t total = 0;
  for (const ParticleBurst& burst : next.bursts) total += burst.count;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(total, UINT32_MAX));
}

std::uint32_t expected_population(const ParticleDesc& desc, const Timetable& timetable) {
  const double life = desc.lifetime.max;
  double alive = desc.rate * std::min(life, timetable.flow_end) + 1;
  for (const BurstSeries& burst : timetable.bursts) {
    alive += static_cast<double>(burst.reached(burst.time + life)) * burst.count;
  }
  return static_cast<std::uint32_t>(std::min<double>(alive, desc.max_particles));
}

Result<std::vector<ParticleEffect>> find_chain(const ParticleEffect& first) {
  std::vector<ParticleEffect> chain{first};
  while (const std::optional<SubEmitter> link = chain.back().describe().on_death) {
    const Result<ParticleEffect> next = first.bundle().find<ParticleEffect>(link->effect);
    if (!next) return next.error();
    if (std::find(chain.begin(), chain.end(), *next) != chain.end()) {
      return first.error("has sub-emitters that form a cycle");
    }
    if (chain.size() == max_sub_emitter_chain)
      return first.error("has too many sub-emitters in a row");
    chain.push_back(*next);
  }
  return chain;
}

}  // namespace

Result<Effect> prepare_effect(const ParticleEffect& asset) {
  const Result<std::vector<ParticleEffect>> chain = find_chain(asset);
  if (!chain) return chain.error();
  Effect effect;
  for (const ParticleEffect& link : *chain) effect.species.push_back(prepare_species(link));

  // A steady pool holds rate * mean life, and the mean is at least half of the longest. The rest
  // is room for chance.
  effect.birth_limit = 256;
  const Species* next = nullptr;
  for (auto species = effect.species.rbegin(); species != effect.species.rend(); ++species) {
    species->horizon = species->desc.lifetime.max + (next != nullptr ? next->horizon : 0);
    if (next != nullptr) species->offspring = offspring_count(*species->desc.on_death, next->desc);
    effect.birth_limit += std::uint64_t{3} * species->desc.max_particles;
    next = &*species;
  }

  const ParticleDesc& desc = effect.desc();
  effect.running = running_timetable(desc);
  effect.one_shot = one_shot_timetable(desc);
  effect.events.assign(desc.on_events.begin(), desc.on_events.end());
  effect.species.front().expected =
      expected_population(desc, desc.on_events.empty() ? effect.running : effect.one_shot);
  return effect;
}

}  // namespace animkiln::detail
