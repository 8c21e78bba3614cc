#pragma once

#include <animkiln/properties.h>
#include <animkiln/sprite.h>

#include <cstdint>
#include <optional>

#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/host/containers.h"

namespace animkiln::detail {

/// A world's properties. Each keeps its index for good, so playback state may hold one.
class PropertyTable {
 public:
  /// False if the name is taken.
  bool add(std::string_view name, PropertyAccess access) {
    if (!indices_.emplace(Name(name).hash, static_cast<std::uint32_t>(size())).second) return false;
    properties_.push_back(std::move(access));
    names_.emplace_back(name);
    return true;
  }

  std::optional<std::uint32_t> find(Name name) const {
    const auto found = indices_.find(name.hash);
    return found != indices_.end() ? std::optional(found->second) : std::nullopt;
  }

  const PropertyAccess& operator[](std::uint32_t index) const { return properties_[index]; }
  std::string_view name(std::uint32_t index) const { return names_[index]; }
  std::size_t size() const { return properties_.size(); }

  std::optional<Value> get(std::uint32_t index, Entity entity) const {
    return properties_[index].get(properties_[index].context.get(), entity);
  }
  void set(std::uint32_t index, Entity entity, const Value& value) const {
    properties_[index].set(properties_[index].context.get(), entity, value);
  }

 private:
  Vector<PropertyAccess> properties_;
  Vector<String> names_;
  Map<std::uint64_t, std::uint32_t> indices_;
};

/// Holds the world's properties, which start with those of `Transform` and `Sprite`, and keeps
/// every `Sprite` in snapshots.
class PropertySystem final : public System {
 public:
  static constexpr SystemId id = SystemId::properties;

  explicit PropertySystem(World& world) : sprites_(world.pool<Sprite>()) {}

  void save(SnapshotWriter& out) const override { out.write(sprites_); }
  void restore(SnapshotReader& in) override { in.read(sprites_); }

  PropertyTable table;

 private:
  Pool<Sprite>& sprites_;
};

void register_built_in_properties(World& world);

}  // namespace animkiln::detail
