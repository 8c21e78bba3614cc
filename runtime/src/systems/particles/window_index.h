#pragma once

#include <animkiln/hierarchy.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/sort.h"

namespace animkiln::detail {

/// This update's open windows by entity, for the effects that they switch.
class WindowIndex {
 public:
  explicit WindowIndex(World& world) : world_(world), core_(WorldCore::of(world)) {}

  /// Has the characters report their windows from now on.
  void enable() {
    core_.reports_windows = true;
    found_.reserve(16);
  }
  /// Call it once in an update, before `find`.
  void sort() const {
    detail::sort(core_.open_windows, [](const OpenWindow& a, const OpenWindow& b) {
      return index_of(a) < index_of(b);
    });
  }

  /// When the window was open on the entity, or one that it is attached below: in order, with a gap
  /// between each and the next. Valid until the next call.
  std::span<const OpenWindow> find(Entity entity, Name window) {
    found_.clear();
    for (; entity; entity = parent_of(world_, entity)) {
      for (const OpenWindow& open :
           std::ranges::equal_range(core_.open_windows, entity.index, {}, index_of)) {
        if (open.entity == entity && open.name == window) found_.push_back(open);
      }
    }
    detail::sort(found_,
                 [](const OpenWindow& a, const OpenWindow& b) { return a.begin < b.begin; });
    std::size_t count = 0;
    for (const OpenWindow& open : found_) {
      if (count > 0 && open.begin <= found_[count - 1].end + time_epsilon) {
        found_[count - 1].end = std::max(found_[count - 1].end, open.end);
      } else {
        found_[count++] = open;
      }
    }
    return std::span(found_).first(count);
  }

 private:
  static std::uint32_t index_of(const OpenWindow& open) { return open.entity.index; }

  const World& world_;
  WorldCore& core_;
  Vector<OpenWindow> found_;
};

}  // namespace animkiln::detail
