#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

HeldWorld::HeldWorld(const AkWorldOptions& options)
    : threads(options.threads != 1 ? std::make_unique<ThreadPool>(options.threads) : nullptr),
      world({threads ? threads->parallel_for() : ParallelFor{}, options.release_after}) {}

namespace {

constexpr uint32_t most_threads = 256;

AkStatus give_bytes(void* out, size_t capacity, size_t* count, std::span<const std::byte> bytes) {
  return give_count(out, capacity, count, bytes.size(),
                    [&] { std::ranges::copy(bytes, static_cast<std::byte*>(out)); });
}

AkStatus give_state(void* out, size_t capacity, size_t* count,
                    const Result<std::vector<std::byte>>& state) {
  return state ? give_bytes(out, capacity, count, *state) : status_of(state);
}

template <class Body>
AkStatus with_bundles(const AkBundle* handles, size_t count, Body body) {
  if (handles == nullptr && count > 0) return null_pointer();
  std::vector<Bundle> found;
  for (const AkBundle handle : std::span(handles, count)) {
    const AkStatus status =
        with_bundle(handle, [&](const HeldBundle& held) { found.push_back(held.bundle); });
    if (status != ak_ok) return status;
  }
  return run(body, found);
}

}  // namespace

AkStatus ak_world_options_defaults(AkWorldOptions* options, size_t size) {
  return give_defaults(options, size,
                       {.threads = 1, .release_after = WorldOptions().release_after});
}

AkStatus ak_create_world(const AkWorldOptions* options, AkWorld* world) {
  if (world == nullptr) return null_pointer();
  *world = {};
  return with_options(
      options, ak_world_options_defaults, [&](const AkWorldOptions& chosen) -> AkStatus {
        if (chosen.threads > most_threads) return out_of_range("the count of threads");
        world->id = worlds.add(std::make_unique<HeldWorld>(chosen));
        return world->id != 0 ? ak_ok : fail(ak_failed, "there are too many worlds");
      });
}

AkStatus ak_destroy_world(AkWorld world) {
  return with_world(world, [&](HeldWorld&) { worlds.remove(world.id); });
}

AkStatus ak_update(AkWorld world, double dt) {
  return with_world(
      world, [&](HeldWorld& held) { return if_finite(dt, [&] { held.changed().update(dt); }); });
}

AkStatus ak_world_time(AkWorld world, double* time) {
  return with_world(world, [&](HeldWorld& held) { return give(time, held.world.time()); });
}

AkStatus ak_reload(AkWorld world, AkBundle old_bundle, AkBundle fresh) {
  const AkBundle both[] = {old_bundle, fresh};
  return with_world(world, [&](HeldWorld& held) {
    return with_bundles(both, 2, [&](const std::vector<Bundle>& found) {
      return held.changed().reload(found[0], found[1]);
    });
  });
}

AkStatus ak_release_bundle(AkWorld world, AkBundle bundle) {
  return with_world(world, [&](HeldWorld& held) {
    return with_bundle(bundle, [&](const HeldBundle& found) { held.world.release(found.bundle); });
  });
}

AkStatus ak_holds_bundle(AkWorld world, AkBundle bundle, int32_t* holds) {
  return with_world(world, [&](HeldWorld& held) {
    return with_bundle(bundle, [&](const HeldBundle& found) {
      return give(holds, held.world.holds(found.bundle) ? 1 : 0);
    });
  });
}

AkStatus ak_events(AkWorld world, AkEvent* out, size_t item_size, size_t capacity, size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    const std::span<const Event> events = held.world.events();
    return give_list(out, item_size, capacity, count, events.size(), [&](size_t i) {
      const Event& event = events[i];
      return AkEvent{event.time,
                     event.age,
                     to_c(event.entity),
                     to_c(event.name),
                     to_c(event.clip),
                     to_c(event.text),
                     static_cast<uint32_t>(event.type),
                     event.weight,
                     event.value.value_or(0),
                     event.value.has_value()};
    });
  });
}

AkStatus ak_voices(AkWorld world, AkVoice* out, size_t item_size, size_t capacity, size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    const std::span<const Voice> sounding = voices(held.world);
    return give_list(out, item_size, capacity, count, sounding.size(), [&](size_t i) {
      const Voice& voice = sounding[i];
      return AkVoice{voice.id,         voice.time, to_c(voice.entity), to_c(voice.sound),
                     to_c(voice.clip), voice.rate, voice.gain};
    });
  });
}

AkStatus ak_save_snapshot(AkWorld world, void* out, size_t capacity, size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    held.world.save(held.snapshot);
    return give_bytes(out, capacity, count, held.snapshot);
  });
}

AkStatus ak_restore_snapshot(AkWorld world, const void* bytes, size_t size) {
  return with_world(world,
                    [&](HeldWorld& held) { return held.changed().restore(bytes_at(bytes, size)); });
}

AkStatus ak_save_world(AkWorld world, void* out, size_t capacity, size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    return give_state(out, capacity, count, save_world(held.world));
  });
}

AkStatus ak_load_world(AkWorld world, const void* bytes, size_t size, const AkBundle* bundles,
                       size_t bundle_count) {
  return with_world(world, [&](HeldWorld& held) {
    return with_bundles(bundles, bundle_count, [&](const std::vector<Bundle>& found) {
      return load_world(held.changed(), bytes_at(bytes, size), found);
    });
  });
}

AkStatus ak_save_character(AkWorld world, AkEntity entity, void* out, size_t capacity,
                           size_t* count) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    return give_state(out, capacity, count, save_character(w, e));
  });
}

AkStatus ak_load_character(AkWorld world, AkEntity entity, const void* bytes, size_t size,
                           const AkBundle* bundles, size_t bundle_count) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    return with_bundles(bundles, bundle_count, [&](const std::vector<Bundle>& found) {
      return load_character(w, e, bytes_at(bytes, size), found);
    });
  });
}
