#include "runtime/src/particles/effect.h"

#include <animkiln/bundle.h>

#include <algorithm>

#include "runtime/src/math/portable.h"

namespace animkiln::detail {
namespace {

SubEffect prepare_sub_effect(const ParticleEffect& asset) {
  SubEffect sub_effect{read_settings(asset)};
  const EffectSettings& desc = sub_effect.desc;
  const LifeCurves curves = life_curves(asset);
  // A float counts frames exactly up to here.
  constexpr float most_frames = 1 << 24;
  const float frames = static_cast<float>(desc.columns) * static_cast<float>(desc.rows);
  sub_effect.look = look_table(curves, std::min(frames, most_frames));
  sub_effect.drift = drift_table(curves.velocity);
  sub_effect.cone_cosine = portable::cos(desc.shape.angle);
  return sub_effect;
}

std::uint32_t offspring_count(const EffectSettings::Link& link, const EffectSettings& next) {
  if (link.count > 0) return link.count;
  std::uint64_t total = 0;
  for (const ParticleBurst& burst : next.bursts) total += burst.count;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(total, UINT32_MAX));
}

std::uint32_t expected_population(const EffectSettings& desc, const Timetable& timetable) {
  const double life = desc.lifetime.max;
  double alive = desc.rate * std::min(life, timetable.flow_end) + 1;
  for (const BurstSeries& burst : timetable.bursts) {
    alive += static_cast<double>(burst.reached(burst.time + life)) * burst.count;
  }
  return static_cast<std::uint32_t>(std::min<double>(alive, desc.max_particles));
}

Result<Vector<ParticleEffect>> find_chain(const ParticleEffect& first) {
  Vector<ParticleEffect> chain{first};
  while (const auto link = read_settings(chain.back()).on_death) {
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
  const Result<Vector<ParticleEffect>> chain = find_chain(asset);
  if (!chain) return chain.error();
  Effect effect;
  for (const ParticleEffect& link : *chain) effect.sub_effects.push_back(prepare_sub_effect(link));

  // A steady pool holds rate * mean life, and the mean is at least half of the longest. The rest
  // is room for chance.
  effect.birth_limit = 256;
  const SubEffect* next = nullptr;
  for (auto sub_effect = effect.sub_effects.rbegin(); sub_effect != effect.sub_effects.rend();
       ++sub_effect) {
    sub_effect->horizon = sub_effect->desc.lifetime.max + (next != nullptr ? next->horizon : 0);
    if (next != nullptr)
      sub_effect->offspring = offspring_count(*sub_effect->desc.on_death, next->desc);
    effect.birth_limit += std::uint64_t{3} * sub_effect->desc.max_particles;
    next = &*sub_effect;
  }

  const EffectSettings& desc = effect.desc();
  effect.running = running_timetable(desc);
  effect.one_shot = one_shot_timetable(desc);
  effect.events.assign(desc.on_events.begin(), desc.on_events.end());
  effect.during = desc.during;
  effect.sub_effects.front().expected =
      expected_population(desc, desc.on_events.empty() ? effect.running : effect.one_shot);
  return effect;
}

}  // namespace animkiln::detail
