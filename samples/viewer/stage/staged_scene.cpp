#include "staged_scene.h"

#include <animkiln/properties.h>

#include <map>
#include <memory>
#include <string>

namespace animkiln::preview {
namespace {

/// One property's value on each entity that lists it.
struct StandIn {
  std::map<std::pair<std::uint32_t, std::uint32_t>, Value> values;

  static std::pair<std::uint32_t, std::uint32_t> key(Entity entity) {
    return {entity.index, entity.generation};
  }
  static Value* find(void* context, Entity entity) {
    auto& values = static_cast<StandIn*>(context)->values;
    const auto found = values.find(key(entity));
    return found != values.end() ? &found->second : nullptr;
  }
};

Result<std::shared_ptr<StandIn>> register_stand_in(World& world, const NamedValue& property) {
  auto stand_in = std::make_shared<StandIn>();
  PropertyAccess access{.type = property.value.type, .context = stand_in};
  access.get = [](void* context, Entity entity) -> std::optional<Value> {
    const Value* value = StandIn::find(context, entity);
    return value != nullptr ? std::optional(*value) : std::nullopt;
  };
  access.set = [](void* context, Entity entity, const Value& fresh) {
    if (Value* value = StandIn::find(context, entity)) *value = fresh;
  };
  const Result<> registered = register_property(world, property.name, std::move(access));
  if (!registered) return registered.error();
  return stand_in;
}

}  // namespace

Result<StagedScene> stage_scene(World& world, const Bundle& bundle, std::string_view name) {
  const Result<Scene> scene = bundle.find<Scene>(name);
  if (!scene) return scene.error();
  StagedScene staged{scene->describe()};

  std::map<std::string, std::shared_ptr<StandIn>> stand_ins;
  for (const SceneEntity& entity : staged.desc.entities) {
    for (const NamedValue& property : entity.properties) {
      if (property_type(world, property.name)) continue;
      const Result<std::shared_ptr<StandIn>> stand_in = register_stand_in(world, property);
      if (!stand_in) return stand_in.error();
      stand_ins[property.name] = *stand_in;
    }
  }

  const Result<Entity> spawned = spawn_scene(world, *scene);
  if (!spawned) return spawned.error();
  staged.scene = *spawned;
  for (const SceneEntity& desc : staged.desc.entities) {
    const Entity entity = staged.entities.emplace_back(find_entity(world, staged.scene, desc.name));
    for (const NamedValue& property : desc.properties) {
      const auto stand_in = stand_ins.find(property.name);
      if (stand_in == stand_ins.end()) continue;
      stand_in->second->values[StandIn::key(entity)] = property.value;
    }
  }
  return staged;
}

}  // namespace animkiln::preview
