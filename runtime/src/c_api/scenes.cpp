#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

AkStatus ak_role_defaults(AkRole* role, size_t size) { return give_defaults(role, size, {}); }

AkStatus ak_spawn_scene(AkWorld world, AkBundle bundle, const char* name,
                        const AkTransform* transform, const AkRole* roles, size_t role_count,
                        AkEntity* scene) {
  return with_world(world, [&](HeldWorld& held) {
    if (scene == nullptr || (roles == nullptr && role_count > 0)) return null_pointer();
    SpawnOptions options;
    if (transform != nullptr) options.transform = from_c(transform);
    for (size_t i = 0; i < role_count; ++i) {
      const auto* given = reinterpret_cast<const AkRole*>(
          reinterpret_cast<const std::byte*>(roles) + i * roles->size);
      const AkStatus status = with_options(given, ak_role_defaults, [&](const AkRole& c) {
        options.roles.push_back({text(c.name), from_c(c.entity), c.takes_transform != 0,
                                 c.takes_play != 0, c.takes_ik != 0, c.fade});
      });
      if (status != ak_ok) return status;
    }
    return with_view<Scene>(bundle, name, [&](const Scene& view) {
      const Result<Entity> spawned = spawn_scene(held.world, view, options);
      return spawned ? give(scene, to_c(*spawned)) : status_of(spawned);
    });
  });
}

AkStatus ak_find_entity(AkWorld world, AkEntity scene, const char* name, AkEntity* entity) {
  return with_entity(world, scene, [&](World& w, Entity e) {
    const Entity found = find_entity(w, e, text(name));
    return found ? give(entity, to_c(found))
                 : fail(ak_failed,
                        "the scene has no living entity \"" + std::string(text(name)) + '"');
  });
}

AkStatus ak_scene_time(AkWorld world, AkEntity scene, double* time) {
  return with_entity(world, scene, [&](World& w, Entity e) {
    const std::optional<double> played = scene_time(w, e);
    return played ? give(time, *played) : fail(ak_failed, "the entity is no scene");
  });
}

AkStatus ak_seek_scene(AkWorld world, AkEntity scene, double time) {
  with_world(world, [](HeldWorld& held) { held.changed(); });
  return with_entity(world, scene, [&](World& w, Entity e) { return seek_scene(w, e, time); });
}

AkStatus ak_skip_scene(AkWorld world, AkEntity scene) {
  with_world(world, [](HeldWorld& held) { held.changed(); });
  return with_entity(world, scene, [](World& w, Entity e) { return skip_scene(w, e); });
}
