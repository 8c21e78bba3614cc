#pragma once

#include <animkiln/hierarchy.h>
#include <animkiln/name.h>
#include <animkiln/world.h>

#include <algorithm>
#include <bit>

#include "runtime/src/host/sort.h"

namespace animkiln::detail {

/// This update's events by entity, for the effects that they fire.
class EventIndex {
 public:
  void rebuild(std::span<const Event> events) {
    // With room to spare, so that a steady update does not grow it.
    entries_.reserve(std::max<std::size_t>(std::bit_ceil(events.size()), 256));
    found_.reserve(entries_.capacity());
    entries_.clear();
    for (const Event& event : events) {
      if (event.type != EventType::event) continue;
      entries_.push_back({event.entity, event.name, event.age, entries_.size(), event.weight});
    }
    detail::sort(entries_, [](const Entry& a, const Entry& b) {
      return a.entity.index != b.entity.index ? a.entity.index < b.entity.index : a.order < b.order;
    });
  }

  bool empty() const { return entries_.empty(); }

  /// Calls `visit(name, age, weight)`, oldest first, for each event of the entity and of those that
  /// it is attached below. Their order in the world's list depends on where updates end.
  template <class Visit>
  void for_each(const World& world, Entity entity, Visit visit) {
    found_.clear();
    for (; entity && !empty(); entity = parent_of(world, entity)) {
      auto entry = std::partition_point(
          entries_.begin(), entries_.end(),
          [entity](const Entry& other) { return other.entity.index < entity.index; });
      for (; entry != entries_.end() && entry->entity.index == entity.index; ++entry) {
        if (entry->entity == entity)
          found_.push_back({entity, entry->name, entry->age, found_.size(), entry->weight});
      }
    }
    const auto earlier = [](const Entry& a, const Entry& b) {
      return a.age != b.age ? a.age > b.age : a.order < b.order;
    };
    if (!std::is_sorted(found_.begin(), found_.end(), earlier)) {
      detail::sort(found_, earlier);
    }
    for (const Entry& entry : found_) visit(entry.name, entry.age, entry.weight);
  }

 private:
  struct Entry {
    Entity entity;
    Name name;
    double age;
    std::size_t order;
    float weight;
  };
  Vector<Entry> entries_;
  Vector<Entry> found_;
};

inline bool contains(std::span<const Name> names, Name name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace animkiln::detail
