#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

static_assert(sizeof(AkParticle) == sizeof(ParticleInstance) &&
              sizeof(AkTrailVertex) == sizeof(EffectVertex));

AkStatus ak_start_emitter(AkWorld world, AkEntity entity, AkBundle bundle, const char* effect,
                          const char* joint) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    return with_view<ParticleEffect>(bundle, effect, [&](const ParticleEffect& view) {
      return start_emitter(w, e, view, {text(joint)});
    });
  });
}

AkStatus ak_stop_emitter(AkWorld world, AkEntity entity) {
  return with_entity(world, entity, [](World& w, Entity e) { stop_emitter(w, e); });
}

AkStatus ak_burst(AkWorld world, AkEntity entity, AkBundle bundle, const char* effect,
                  const char* joint) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    return with_view<ParticleEffect>(bundle, effect, [&](const ParticleEffect& view) {
      return burst(w, e, view, {text(joint)});
    });
  });
}

AkStatus ak_fill_particles(AkWorld world, const AkVec3* eye, AkParticle* out, size_t capacity,
                           size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    held.batches.clear();
    return give_count(
        out, capacity, count, static_cast<size_t>(particle_counts(held.world).alive), [&] {
          auto* first = reinterpret_cast<ParticleInstance*>(out);
          const FillOptions options{eye != nullptr ? std::optional(from_c(*eye)) : std::nullopt};
          for (const ParticleBatch& batch : fill_particles(held.world, {first, *count}, options)) {
            held.batches.push_back({to_c(batch.material), to_c(batch.mesh), to_c(batch.image),
                                    static_cast<uint32_t>(batch.instances.data() - first),
                                    static_cast<uint32_t>(batch.instances.size()),
                                    static_cast<uint32_t>(batch.billboard), batch.stretch,
                                    batch.columns, batch.rows});
          }
        });
  });
}

AkStatus ak_particle_batches(AkWorld world, AkParticleBatch* out, size_t item_size, size_t capacity,
                             size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    return give_list(out, item_size, capacity, count, held.batches.size(),
                     [&](size_t i) { return held.batches[i]; });
  });
}

AkStatus ak_start_trail(AkWorld world, AkEntity entity, AkBundle bundle, const char* trail,
                        const char* joint, const char* to_joint) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    TrailOptions options{{text(joint)}};
    if (to_joint != nullptr) options.to = TrailAnchor{to_joint};
    return with_view<Trail>(bundle, trail,
                            [&](const Trail& view) { return start_trail(w, e, view, options); });
  });
}

AkStatus ak_stop_trail(AkWorld world, AkEntity entity) {
  return with_entity(world, entity, [](World& w, Entity e) { stop_trail(w, e); });
}

AkStatus ak_fill_trails(AkWorld world, const AkVec3* eye, AkTrailVertex* out, size_t capacity,
                        size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    if (eye == nullptr) return null_pointer();
    held.strips.clear();
    return give_count(out, capacity, count, trail_vertex_count(held.world), [&] {
      auto* first = reinterpret_cast<EffectVertex*>(out);
      for (const TrailStrip& strip : fill_trails(held.world, {first, *count}, from_c(*eye))) {
        held.strips.push_back({to_c(strip.entity), to_c(strip.material),
                               static_cast<uint32_t>(strip.vertices.data() - first),
                               static_cast<uint32_t>(strip.vertices.size())});
      }
    });
  });
}

AkStatus ak_trail_strips(AkWorld world, AkTrailStrip* out, size_t item_size, size_t capacity,
                         size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    return give_list(out, item_size, capacity, count, held.strips.size(),
                     [&](size_t i) { return held.strips[i]; });
  });
}
