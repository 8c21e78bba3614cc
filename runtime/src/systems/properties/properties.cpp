#include <animkiln/properties.h>
#include <animkiln/sprite.h>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/properties/property_system.h"

namespace animkiln {
namespace {

detail::PropertyTable& properties_of(const World& world) {
  return detail::find_system<detail::PropertySystem>(world)->table;
}

}  // namespace

void detail::register_built_in_properties(World& world) {
  register_property(world, "transform.position", &Transform::position);
  register_property(world, "transform.rotation", &Transform::rotation);
  register_property(world, "transform.scale", &Transform::scale);
  register_property(world, "sprite.position", &Sprite::position);
  register_property(world, "sprite.size", &Sprite::size);
  register_property(world, "sprite.rotation", &Sprite::rotation);
  register_property(world, "sprite.tint", &Sprite::tint);
}

Result<> register_property(World& world, std::string_view name, PropertyAccess access) {
  const auto refuse = [&](std::string_view why) {
    return Error{"cannot register the property \"" + std::string(name) + "\": " + std::string(why)};
  };
  if (name.empty()) return refuse("it needs a name");
  if (access.get == nullptr || access.set == nullptr || access.type > ValueType::color) {
    return refuse("it needs a type, a getter and a setter");
  }
  if (!properties_of(world).add(name, std::move(access))) {
    return refuse("the name is taken");
  }
  detail::WorldCore::of(world).for_each_system(
      [](detail::System& system) { system.on_property_added(); });
  return {};
}

std::optional<ValueType> property_type(const World& world, Name property) {
  const detail::PropertyTable& properties = properties_of(world);
  const std::optional<std::uint32_t> index = properties.find(property);
  return index ? std::optional(properties[*index].type) : std::nullopt;
}

std::optional<Value> get_property(const World& world, Entity entity, Name property) {
  const detail::PropertyTable& properties = properties_of(world);
  const std::optional<std::uint32_t> index = properties.find(property);
  return index && world.alive(entity) ? properties.get(*index, entity) : std::nullopt;
}

Result<> set_property(World& world, Entity entity, Name property, const Value& value) {
  const detail::PropertyTable& properties = properties_of(world);
  const std::optional<std::uint32_t> index = properties.find(property);
  if (!index) return Error{"no property " + detail::describe(property) + " is registered"};
  const ValueType type = properties[*index].type;
  if (value.type != type || !is_finite(value)) {
    return Error{"the property " + detail::describe(property) + " takes a finite " +
                 std::string(type_name(type))};
  }
  if (world.alive(entity)) properties.set(*index, entity, value);
  return {};
}

}  // namespace animkiln
