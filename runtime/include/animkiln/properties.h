#pragma once

#include <animkiln/name.h>
#include <animkiln/result.h>
#include <animkiln/value.h>
#include <animkiln/world.h>

#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

// A property is a named field that clips can animate. Every world has `transform.position`,
// `.rotation` and `.scale`, and `sprite.position`, `.size`, `.rotation` and `.tint`.
namespace animkiln {

/// How to reach a property, wherever the game keeps it. Both functions are called from the thread
/// that updates, and must neither start nor stop playback, nor create or destroy entities.
struct PropertyAccess {
  ValueType type = ValueType::scalar;
  /// Nothing if the entity lacks the property.
  std::optional<Value> (*get)(void* context, Entity entity) = nullptr;
  /// Does nothing if the entity lacks the property.
  void (*set)(void* context, Entity entity, const Value& value) = nullptr;
  std::shared_ptr<void> context{};
};

/// Fails if the name is empty or taken, or a function is missing.
ANIMKILN_API Result<> register_property(World& world, std::string_view name, PropertyAccess access);

/// By getter and setter, which are member functions, or take the component first:
///
///     register_property<Light>(world, "light.range", &Light::range, &Light::set_range);
///
/// The value is a `Vec2`, `Vec3`, `Quat`, `Color` or any number. Whole numbers, enums and `bool`
/// take the nearest value that they can hold.
template <class Component, class Get, class Set>
Result<> register_property(World& world, std::string_view name, Get get, Set set);

/// By member pointer: `register_property(world, "light.intensity", &Light::intensity)`.
template <class Component, class Field>
Result<> register_property(World& world, std::string_view name, Field Component::* member) {
  return register_property<Component>(
      world, name, [member](const Component& component) { return component.*member; },
      [member](Component& component, Field value) { component.*member = value; });
}

/// Nothing if no such property is registered.
ANIMKILN_API std::optional<ValueType> property_type(const World& world, Name property);
/// Nothing if no such property is registered, or the entity lacks it.
ANIMKILN_API std::optional<Value> get_property(const World& world, Entity entity, Name property);
/// Fails if no such property is registered, or the value is of another type or not finite.
ANIMKILN_API Result<> set_property(World& world, Entity entity, Name property, const Value& value);

namespace detail {

template <class Field>
constexpr Value to_value(Field field) {
  if constexpr (std::is_enum_v<Field>) {
    return static_cast<std::underlying_type_t<Field>>(field);
  } else {
    return field;
  }
}

template <class Field>
Field from_value(const Value& value) {
  if constexpr (std::is_enum_v<Field>) {
    return static_cast<Field>(from_value<std::underlying_type_t<Field>>(value));
  } else if constexpr (std::is_integral_v<Field>) {
    using Limits = std::numeric_limits<Field>;
    const float nearest = std::round(value.as<float>());
    if (nearest >= static_cast<float>((Limits::max)())) return (Limits::max)();
    return nearest > static_cast<float>((Limits::min)()) ? static_cast<Field>(nearest)
                                                         : (Limits::min)();
  } else if constexpr (std::is_floating_point_v<Field>) {
    return value.as<float>();
  } else {
    return value.as<Field>();
  }
}

template <class Function, class Component, class... Arguments>
auto call_on(Function& function, Component& component, Arguments... arguments) {
  if constexpr (std::is_member_function_pointer_v<Function>) {
    return (component.*function)(arguments...);
  } else {
    return function(component, arguments...);
  }
}

}  // namespace detail

template <class Component, class Get, class Set>
Result<> register_property(World& world, std::string_view name, Get get, Set set) {
  using Field = decltype(detail::call_on(get, std::declval<Component&>()));
  struct Context {
    Pool<Component>& pool;
    Get get;
    Set set;
  };
  PropertyAccess access{.type = detail::to_value(Field{}).type};
  access.context = detail::make_counted<Context>(
      Context{world.pool<Component>(), std::move(get), std::move(set)});
  access.get = [](void* context, Entity entity) -> std::optional<Value> {
    auto& self = *static_cast<Context*>(context);
    Component* component = self.pool.find(entity);
    if (component == nullptr) return std::nullopt;
    return detail::to_value(detail::call_on(self.get, *component));
  };
  access.set = [](void* context, Entity entity, const Value& value) {
    auto& self = *static_cast<Context*>(context);
    Component* component = self.pool.find(entity);
    if (component != nullptr)
      detail::call_on(self.set, *component, detail::from_value<Field>(value));
  };
  return register_property(world, name, std::move(access));
}

}  // namespace animkiln
