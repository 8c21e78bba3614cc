#include "runtime/src/c_api/calls.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

namespace {

/// Where a property of the game's lives, since C has no components to register.
struct StoredProperty {
  Value initial;
  std::vector<std::pair<Entity, Value>> values;  ///< By the entity's index.

  static std::optional<Value> get(void* context, Entity entity) {
    const auto& [initial, values] = *static_cast<StoredProperty*>(context);
    return entity.index < values.size() && values[entity.index].first == entity
               ? values[entity.index].second
               : initial;
  }
  static void set(void* context, Entity entity, const Value& value) {
    auto& values = static_cast<StoredProperty*>(context)->values;
    values.resize(std::max<std::size_t>(values.size(), entity.index + 1));
    values[entity.index] = {entity, value};
  }
};

template <class Body>
AkStatus with_value(const char* name, const AkValue* given, Body body) {
  if (name == nullptr || given == nullptr) return null_pointer();
  if (given->type > ak_value_color) return out_of_range("the value's type");
  auto value = std::bit_cast<Value>(*given);
  std::ranges::fill(std::span(value.numbers).subspan(number_count(value.type)), 0.0F);
  return run(body, value);
}

}  // namespace

AkStatus ak_create_entity(AkWorld world, const AkTransform* transform, AkEntity* entity) {
  return with_world(world, [&](HeldWorld& held) {
    if (entity == nullptr) return null_pointer();
    const Entity made = held.world.create();
    held.world.add(made, from_c(transform));
    return give(entity, to_c(made));
  });
}

AkStatus ak_destroy_entity(AkWorld world, AkEntity entity) {
  return with_entity(world, entity, [](World& w, Entity e) { w.destroy(e); });
}

int32_t ak_is_alive(AkWorld world, AkEntity entity) {
  const HeldWorld* held = worlds.find(world.id);
  return held != nullptr && held->world.alive(from_c(entity)) ? 1 : 0;
}

AkStatus ak_entities(AkWorld world, AkEntity* out, size_t capacity, size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    const auto entities = held.world.pool<Transform>().entities();
    return give_list(out, sizeof *out, capacity, count, entities.size(),
                     [&](size_t i) { return to_c(entities[i]); });
  });
}

AkStatus ak_transform(AkWorld world, AkEntity entity, AkTransform* transform) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    const Transform* own = w.find<Transform>(e);
    return give(transform, to_c(own != nullptr ? *own : Transform{}));
  });
}

AkStatus ak_set_transform(AkWorld world, AkEntity entity, const AkTransform* transform) {
  return with_entity(world, entity, [&](World& w, Entity e) { w.add(e, from_c(transform)); });
}

AkStatus ak_attach(AkWorld world, AkEntity child, AkEntity parent, const char* joint) {
  return with_entity(world, child, [&](World& w, Entity e) {
    return w.alive(from_c(parent)) ? status_of(attach(w, e, from_c(parent), text(joint)))
                                   : stale_entity();
  });
}

AkStatus ak_detach(AkWorld world, AkEntity child) {
  return with_entity(world, child, [](World& w, Entity e) { detach(w, e); });
}

AkStatus ak_add_sprite(AkWorld world, AkEntity entity) {
  return with_entity(world, entity, [](World& w, Entity e) {
    if (!w.has<Sprite>(e)) w.add<Sprite>(e);
  });
}

AkStatus ak_sprite(AkWorld world, AkEntity entity, AkSprite* out, size_t size) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    const Sprite* sprite = w.find<Sprite>(e);
    if (sprite == nullptr) return fail(ak_failed, "the entity has no sprite");
    return give(
        out, size,
        AkSprite{sprite->image.hash, to_c(sprite->position), to_c(sprite->size), sprite->rotation,
                 to_c(sprite->tint), sprite->frame, to_c(sprite->uv.min), to_c(sprite->uv.max)});
  });
}

AkStatus ak_register_property(AkWorld world, const char* name, const AkValue* initial) {
  return with_world(world, [&](HeldWorld& held) {
    return with_value(name, initial, [&](const Value& value) {
      return register_property(held.world, name,
                               {value.type, StoredProperty::get, StoredProperty::set,
                                std::make_shared<StoredProperty>(StoredProperty{value})});
    });
  });
}

AkStatus ak_property(AkWorld world, AkEntity entity, const char* name, AkValue* value) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    if (name == nullptr) return null_pointer();
    const std::optional<Value> found = get_property(w, e, name);
    return found ? give(value, to_c(*found))
                 : fail(ak_failed, std::string("the entity has no property \"") + name + '"');
  });
}

AkStatus ak_set_property(AkWorld world, AkEntity entity, const char* name, const AkValue* value) {
  return with_entity(world, entity, [&](World& w, Entity e) {
    return with_value(name, value,
                      [&](const Value& fresh) { return set_property(w, e, name, fresh); });
  });
}
