#pragma once

#include <animkiln/properties.h>

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace animkiln::detail {

/// A world's properties. Each keeps its index for good, so playback state may hold one.
class PropertyTable {
 public:
  /// False if the name is taken.
  bool add(Name name, PropertyAccess access) {
    if (!indices_.emplace(name.hash, static_cast<std::uint32_t>(size())).second) return false;
    properties_.push_back(std::move(access));
    return true;
  }

  std::optional<std::uint32_t> find(Name name) const {
    const auto found = indices_.find(name.hash);
    return found != indices_.end() ? std::optional(found->second) : std::nullopt;
  }

  const PropertyAccess& operator[](std::uint32_t index) const { return properties_[index]; }
  std::size_t size() const { return properties_.size(); }

  std::optional<Value> get(std::uint32_t index, Entity entity) const {
    return properties_[index].get(properties_[index].context.get(), entity);
  }
  void set(std::uint32_t index, Entity entity, const Value& value) const {
    properties_[index].set(properties_[index].context.get(), entity, value);
  }

 private:
  std::vector<PropertyAccess> properties_;
  std::unordered_map<std::uint64_t, std::uint32_t> indices_;
};

/// Those of `Transform` and `Sprite`.
void register_built_in_properties(World& world);

}  // namespace animkiln::detail
