#pragma once

#include <animkiln/value.h>

#include <cstdint>
#include <optional>

#include "runtime/src/curve/sample.h"
#include "runtime/src/systems/properties/property_system.h"

namespace animkiln::detail {

/// Mixes the layers of one entity's fade, from the oldest up. For each layer, give its values and
/// those from when its fade began, then `blend`.
class PropertyMixer {
 public:
  void resize(std::size_t property_count) {
    slots_.resize(property_count);
    touched_.reserve(property_count);
  }

  void set_animated(std::uint32_t property, const Value& value) { touch(property).own = value; }
  /// Stands in for whichever side does not animate the property.
  void set_held(std::uint32_t property, const Value& value) { touch(property).held = value; }

  void blend(float weight) {
    for (const std::uint32_t property : touched_) {
      Slot& slot = slots_[property];
      const std::optional<Value>& from = slot.below ? slot.below : slot.held;
      const std::optional<Value>& to = slot.own ? slot.own : slot.held;
      if (!from || !to) {
        slot.below = from ? from : to;
      } else {
        slot.below = weight < 1 ? mix_values(*from, *to, weight) : *to;
      }
      slot.own = slot.held = std::nullopt;
    }
  }

  /// Writes the mix, and starts over.
  void write(const PropertyTable& properties, Entity entity) {
    for (const std::uint32_t property : touched_) {
      properties.set(property, entity, *slots_[property].below);
      slots_[property] = {};
    }
    touched_.clear();
  }

 private:
  struct Slot {
    std::optional<Value> below;
    std::optional<Value> own;
    std::optional<Value> held;
  };

  Slot& touch(std::uint32_t property) {
    Slot& slot = slots_[property];
    if (!slot.below && !slot.own && !slot.held) touched_.push_back(property);
    return slot;
  }

  Vector<Slot> slots_;
  Vector<std::uint32_t> touched_;
};

}  // namespace animkiln::detail
